"""How many cases of problems, requests and answers a model passes."""

import argparse
import json
from pathlib import Path
from typing import Any

import aspectlens
from aspectlens import Analyzer, Opinion, Review


def meets(opinion: Opinion, expected: dict[str, Any]) -> bool:
    words = (span.text for span in (opinion.quote, opinion.target, opinion.evidence) if span)
    return (
        opinion.polarity == expected["polarity"]
        and opinion.kind == expected.get("kind", opinion.kind)
        and any(expected.get("about", "").lower() in text.lower() for text in words)
    )


def passes(case: dict[str, Any], review: Review) -> bool:
    never = {"positive", "negative"} if case.get("never") == "any" else {case.get("never")}
    return not any(opinion.polarity in never for opinion in review.opinions) and all(
        any(meets(opinion, expected) for opinion in review.opinions) for expected in case["expect"]
    )


def cases_of_a_file(analyzer: Analyzer, path: Path) -> None:
    cases = list(map(json.loads, path.read_text("utf-8").splitlines()))
    passed = 0
    for case in cases:
        review = analyzer.analyze(case["text"], question=case.get("question"))
        if passes(case, review):
            passed += 1
        else:
            found = [(o.kind, o.polarity, o.quote.text) for o in review.opinions]
            print(f"failed ({case['group']}): {case['text']!r} gives {found}")
    print(f"{passed} of {len(cases)} passed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="a .jsonl file")
    parser.add_argument("--model", type=Path, help="a model folder")
    arguments = parser.parse_args()
    cases_of_a_file(aspectlens.load(arguments.model), arguments.cases)


if __name__ == "__main__":
    main()
