"""On real PySpark, with two executors that are processes of their own."""

import os
import shutil
import sys
from datetime import date
from importlib.util import find_spec

import pytest

import aspectlens
from aspectlens import AspectlensError

TEXTS = [
    "Great screen 😀, awful speakers.",
    None,
    "La comida estaba muy fría y sosa.",
    "Stopped working after two days",
    "a" * 100_001,
    "The price is fair.",
]


@pytest.fixture(scope="module")
def spark():
    if not (shutil.which("java") and find_spec("pyspark")):
        assert not os.environ.get("ASPECTLENS_REQUIRE_SPARK"), "Java or PySpark is not installed"
        pytest.skip("needs Java and the spark extra")
    import pyspark
    from pyspark.sql import SparkSession

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("SPARK_HOME", pyspark.__path__[0])
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        builder = SparkSession.builder.master("local-cluster[2,1,1024]")
        with builder.config("spark.ui.enabled", "false").getOrCreate() as session:
            yield session


@pytest.fixture(scope="module")
def reviews(spark):
    rows = [(row, text, date(2025, 3, 1), {"tags": [row]}) for row, text in enumerate(TEXTS)]
    schema = "row int, `Review.Text` string, day date, more map<string, array<int>>"
    return spark.createDataFrame(rows, schema).repartition(8)


def test_rows_keep_their_columns_and_get_the_records_opinions(reviews, analyzer):
    topics = ["price", {"name": "sound", "examples": ["tinny speakers"]}]
    found = aspectlens.spark.analyze(reviews, "review.text", topics=topics, status_column="status")
    rows = sorted((row.asDict(recursive=True) for row in found.collect()), key=lambda r: r["row"])
    records = [review.to_dict() for review in analyzer.pipe(TEXTS, topics=topics)]
    assert [(row.pop("opinions"), row.pop("status")) for row in rows] == [
        (record["opinions"], record["status"]) for record in records
    ]
    assert rows == [row.asDict() for row in sorted(reviews.collect())]


def test_a_model_folder_travels_with_the_job(spark, fixtures, tmp_path):
    folder = shutil.copytree(fixtures / "format-1" / "aarcnn", tmp_path / "model")
    text = "The pasta was great."
    wanted = aspectlens.load(folder).analyze(text).to_dict()["opinions"]
    found = aspectlens.spark.analyze(spark.createDataFrame([(text,)], ["r"]), "r", model=folder)
    shutil.rmtree(folder)
    assert wanted and found.collect()[0].asDict(recursive=True) == {"r": text, "opinions": wanted}


def test_bytes_that_are_no_utf8_do_not_end_the_job(spark):
    frame = spark.sql("select concat('Great screen ', cast(X'ff' as string)) as review")
    [row] = aspectlens.spark.analyze(frame, "review").select("opinions").collect()
    assert row.opinions[0].target.text == "screen"


def test_faults_are_found_before_the_job_starts(reviews):
    for frame, column, options, cause in [
        (reviews, "body", {}, "no column 'body'"),
        (reviews, "day", {}, "holds date"),
        (reviews.withColumnRenamed("row", "Opinions"), "Review.Text", {}, "already"),
        (reviews, "Review.Text", {"topics": ["a", "A"]}, "a topic already"),
    ]:
        with pytest.raises(AspectlensError, match=cause):
            aspectlens.spark.analyze(frame, column, **options)


def test_each_row_is_read_in_its_language_unless_one_is_given(spark):
    frame = spark.createDataFrame([("La comida es deliciosa.",), ("Bahut acha app hai",)], ["r"])
    found = aspectlens.spark.analyze(frame, "r", status_column="status").collect()
    assert [row.status for row in found] == ["ok", "other_language"]
    assert found[0].opinions[0].target.text == "comida"
    given = aspectlens.spark.analyze(frame, "r", language="hi", status_column="status").collect()
    assert [row.status for row in given] == ["ok", "ok"]


def test_a_question_reaches_the_model(spark):
    frame = spark.createDataFrame([("Awful speakers",)], ["r"])
    [row] = aspectlens.spark.analyze(frame, "r", question="Cons").collect()
    assert row.opinions[0].question == "Cons"
