"""How many behaviour cases the bundled model passes."""

import argparse
import json
from pathlib import Path
from typing import Any

import aspectlens
from aspectlens import Opinion, Review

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="behaviour.jsonl")
    lines = parser.parse_args().cases.read_text("utf-8").splitlines()
    analyzer, cases = aspectlens.load(), list(map(json.loads, lines))
    for title, with_topics in (("without topics", False), ("with topics", True)):
        chosen = [case for case in cases if bool(case.get("topics")) == with_topics]
        passed = 0
        for case in chosen:
            if passes(case, analyzer.analyze(case["text"], topics=case.get("topics"))):
                passed += 1
            else:
                print(f"failed ({case['kind']}): {case['text'][:100]!r}")
        print(f"{passed} of {len(chosen)} passed {title}")


if __name__ == "__main__":
    main()
