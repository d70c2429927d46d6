"""Chooses each architecture's `tuned` setting: the best of four on dev, with the first seed."""

import argparse
import json
from pathlib import Path
from statistics import fmean

from aspectlens.cli.options import usable_cores
from aspectlens.papers.experiments.ledger import Ledger
from aspectlens.papers.experiments.material import read_material
from aspectlens.papers.experiments.studies import STUDIES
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
    materials = [
        read_material(arguments.data / data_set.name, study.subject, arguments.vectors, print)
        for data_set in study.data_sets
    ]
    trials = {
        name: [[Trial(m, name, setting, seed=1) for m in materials] for setting in CANDIDATES]
        for name in arguments.models or [entrant.architecture for entrant in study.entrants]
    }
    ledger = Ledger(arguments.output)
    every = [trial for groups in trials.values() for group in groups for trial in group]
    for outcome in ledger.complete(every, usable_cores()):
        print(outcome.architecture, outcome.data_set, outcome.dev_merit)
    chosen = json.loads(TUNED.read_bytes())
    for name, groups in trials.items():
        merits = [fmean(ledger[trial].dev_merit for trial in group) for group in groups]
        print(f"{name}:", *(f"{merit:.1f}" for merit in merits))
        chosen.setdefault(name, {})[study.subject] = merits.index(max(merits))
    TUNED.write_text(json.dumps(chosen, indent=2, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
