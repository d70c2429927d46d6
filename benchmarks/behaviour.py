"""How many behaviour cases the bundled model passes. Cases that need topics are left out."""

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
    if not (wanted := expected.get("target")):
        return True
    found = opinion.target
    covers = found is not None and found.start <= wanted["start"] and wanted["end"] <= found.end
    return covers and len(found.text.split()) <= len(wanted["text"].split()) + _EXTRA_WORDS


def passes(case: dict[str, Any], review: Review) -> bool:
    if case.get("no_polar_opinion") and any(o.polarity != "neutral" for o in review.opinions):
        return False
    return all(
        any(meets(opinion, expected) for opinion in review.opinions)
        for expected in case.get("expect", [])
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="behaviour.jsonl")
    lines = parser.parse_args().cases.read_text("utf-8").splitlines()
    cases = [case for case in map(json.loads, lines) if not case.get("topics")]
    reviews = aspectlens.load().pipe(case["text"] for case in cases)
    failed = [case for case, review in zip(cases, reviews, strict=True) if not passes(case, review)]
    for case in failed:
        print(f"failed ({case['kind']}): {case['text'][:100]!r}")
    print(f"{len(cases) - len(failed)} of {len(cases)} passed")


if __name__ == "__main__":
    main()
