"""Chooses each architecture's `tuned` setting: the best of four on dev, with the first seed."""

import argparse
import json
from pathlib import Path
from statistics import fmean

from aspectlens.cli.options import usable_cores
from aspectlens.papers.experiments.run_log import RunLog
from aspectlens.papers.experiments.studies import STUDIES
from aspectlens.papers.experiments.study_data import read_study_data
from aspectlens.papers.experiments.trials import Trial
from aspectlens.papers.training.settings import CANDIDATES, TUNED


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=STUDIES)
    parser.add_argument("--data", type=Path, required=True, help="holds a folder per data set")
    parser.add_argument("--vectors", type=Path, action="append", required=True)
    parser.add_argument("--models", nargs="+")
    parser.add_argument("-o", "--output", type=Path, required=True, help="as for reproduce")
    arguments = parser.parse_args()
    study = STUDIES[arguments.study]
    loaded = [
        read_study_data(arguments.data / data_set.name, study.subject, arguments.vectors, print)
        for data_set in study.data_sets
    ]
    trials = {
        name: [[Trial(m, name, setting, seed=1) for m in loaded] for setting in CANDIDATES]
        for name in arguments.models or [system.architecture for system in study.systems]
    }
    run_log = RunLog(arguments.output)
    every = [trial for groups in trials.values() for group in groups for trial in group]
    for outcome in run_log.complete(every, usable_cores()):
        print(outcome.architecture, outcome.data_set, outcome.dev_merit)
    chosen = json.loads(TUNED.read_bytes())
    for name, groups in trials.items():
        scores = [fmean(run_log[trial].dev_merit for trial in group) for group in groups]
        print(f"{name}:", *(f"{score:.1f}" for score in scores))
        chosen.setdefault(name, {})[study.subject] = scores.index(max(scores))
    TUNED.write_text(json.dumps(chosen, indent=2, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
