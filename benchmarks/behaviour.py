"""How many behaviour cases a model passes: our own, and those of a file."""

import argparse
import json
from pathlib import Path
from random import Random
from typing import Any

import aspectlens
from aspectlens import Analyzer, Opinion, Review
from recipes.behaviour_cases import CHANGES, as_review, marked_cases

_EXTRA_WORDS = 2


def meets(opinion: Opinion, expected: dict[str, Any]) -> bool:
    if opinion.polarity != expected["polarity"]:
        return False
    if expected.get("topic") and opinion.topic != expected["topic"]:
        return False
    if not (wanted := expected.get("target")):
        return True
    found = opinion.target
    covers = found is not None and found.start <= wanted["start"] and wanted["end"] <= found.end
    return covers and len(found.text.split()) <= len(wanted["text"].split()) + _EXTRA_WORDS


def passes(case: dict[str, Any], review: Review) -> bool:
    if case.get("no_polar_opinion") and any(o.polarity != "neutral" for o in review.opinions):
        return False
    if any(opinion.topic in case.get("absent_topics", []) for opinion in review.opinions):
        return False
    return all(
        any(meets(opinion, expected) for opinion in review.opinions)
        for expected in case.get("expect", [])
    )


def is_classified(analyzer: Analyzer, case: Review) -> bool:
    """Given its targets."""
    found = analyzer.classify(case.text, targets=[opinion.target for opinion in case.opinions])
    return [o.polarity for o in found.opinions] == [o.polarity for o in case.opinions]


def is_analysed(analyzer: Analyzer, case: Review) -> bool:
    return is_right(analyzer.analyze(case.text), case)


def is_right(analysed: Review, case: Review) -> bool:
    """It has the polarities that it should, each on its target or on none."""
    found = [o for o in analysed.opinions if o.polarity != "neutral"]
    wanted = [o for o in case.opinions if o.polarity != "neutral"]
    crossed = any(
        o.target and o.target.start < w.target.end and w.target.start < o.target.end
        for w in wanted
        for o in found
        if o.polarity != w.polarity
    )
    return not crossed and {o.polarity for o in found} == {o.polarity for o in wanted}


def own_cases(analyzer: Analyzer) -> None:
    """A change is tried on the cases that pass without it."""

    def rate(check: Any, cases: list[str]) -> str:
        passed = sum(check(analyzer, as_review(case)) for case in cases)
        return f"{passed / len(cases):.0%} of {len(cases)}"

    kinds, checks = marked_cases(), (is_classified, is_analysed)
    print("kind | classify | analyze")
    for kind, cases in kinds.items():
        print(kind, *(rate(check, cases) for check in checks), sep=" | ")
    every = [case for cases in kinds.values() for case in cases]
    passing = {check: [c for c in every if check(analyzer, as_review(c))] for check in checks}
    for name, change in CHANGES.items():
        changed = {c: change(c, Random(c)) for c in every}
        rates = (rate(check, [v for c in passing[check] for v in changed[c]]) for check in checks)
        print(name, *rates, sep=" | ")


def cases_of_a_file(analyzer: Analyzer, path: Path) -> None:
    cases = list(map(json.loads, path.read_text("utf-8").splitlines()))
    for title, with_topics in (("without topics", False), ("with topics", True)):
        chosen = [case for case in cases if bool(case.get("topics")) == with_topics]
        passed = 0
        for case in chosen:
            if passes(case, analyzer.analyze(case["text"], topics=case.get("topics"))):
                passed += 1
            else:
                print(f"failed ({case['kind']}): {case['text'][:100]!r}")
        print(f"{passed} of {len(chosen)} passed {title}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, nargs="?", help="a .jsonl file, instead of our own")
    parser.add_argument("--model", type=Path, help="a model folder")
    arguments = parser.parse_args()
    analyzer = aspectlens.load(arguments.model)
    if arguments.cases:
        cases_of_a_file(analyzer, arguments.cases)
    else:
        own_cases(analyzer)


if __name__ == "__main__":
    main()
