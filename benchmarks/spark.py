"""Spark with an executor on each core, beside the command line on the same cores."""

import argparse
import os
import sys
import time
from itertools import islice
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import pyarrow.parquet
import pyspark
from pyspark.sql import SparkSession

import aspectlens
from aspectlens.cli.options import usable_cores
from benchmarks import corpus
from benchmarks.process import measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds unlabelled/")
    parser.add_argument("--reviews", type=int, default=6_000)
    arguments = parser.parse_args()
    texts = list(islice(dict.fromkeys(corpus.reviews(arguments.data)), arguments.reviews))
    cores = usable_cores()
    os.environ.update(
        SPARK_LOCAL_IP="127.0.0.1", SPARK_HOME=pyspark.__path__[0], PYSPARK_PYTHON=sys.executable
    )
    with TemporaryDirectory() as folder:
        reviews = f"{folder}/reviews.parquet"
        pyarrow.parquet.write_table(pyarrow.table({"review": texts}), reviews)
        alone = measure("analyze", reviews, "-o", f"{folder}/out.parquet").seconds
        started = time.perf_counter()
        builder = SparkSession.builder.master(f"local-cluster[{cores},1,1024]")
        with builder.config("spark.ui.enabled", "false").getOrCreate() as spark:
            frame = spark.read.parquet(reviews).repartition(2 * cores)
            job_started = time.perf_counter()
            aspectlens.spark.analyze(frame, "review").write.parquet(f"{folder}/out")
            ended = time.perf_counter()
    print(f"{len(texts):,} reviews of {fmean(map(len, texts)):.0f} characters, {cores} cores")
    print(f"The command line: {len(texts) / alone:.1f} a second")
    for title, seconds in (("The job", ended - job_started), ("With its start", ended - started)):
        print(f"{title}: {len(texts) / seconds:.1f} a second, {alone / seconds:.0%}")


if __name__ == "__main__":
    main()
