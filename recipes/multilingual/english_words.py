"""Writes the lists of words that tell an English review from one in another language."""

import argparse
import gzip
import json
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from aspectlens.labels.formats import read_labelled
from aspectlens.text.language import words_of
from aspectlens.text.lexicon import ENGLISH_WORDS, NEUTRAL_WORDS, foreign_words
from recipes.multilingual import sources
from recipes.sources import UNLABELLED, unlabelled_file

_WORDS, _WORDS_OF_A_DOMAIN = 6_000, 250_000
_TIMES_AS_COMMON = 3
_NEUTRAL_WORDS, _TELLING_SHARE = 9_000, 0.5


def rates(texts: Iterable[str]) -> dict[str, float]:
    words = (word for text in texts for word in words_of(text))
    counts = Counter(islice(words, _WORDS_OF_A_DOMAIN))
    total = counts.total()
    return {word: count / total for word, count in counts.items() if count > 1}


def parallel_rates(data: Path, language: str) -> dict[str, float]:
    files = (sources.parallel_file(data, domain, language) for domain in sources.PARALLEL_DOMAINS)
    lines = (line for path in files for line in path.read_text("utf-8").split("\n"))
    return rates(line.partition("####")[0] for line in lines)


def reviews_of(data: Path, domain: str) -> Iterator[str]:
    with gzip.open(unlabelled_file(data, domain), "rt", encoding="utf-8") as file:
        yield from (json.loads(line)["text"] for line in file)


def write_words(path: Path, words: Iterable[str]) -> None:
    path.write_text(textwrap.fill(" ".join(sorted(words)), 100) + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data, english = parser.parse_args().data, Counter[str]()
    for domain in UNLABELLED:
        english.update(rates(reviews_of(data, domain)))
    others = {language: parallel_rates(data, language) for language in sources.LANGUAGES}
    apps = (read_labelled(path) for path in sources.set_files(data, sources.KIND_SET, "train"))
    others["apps"] = rates(review.text for file in apps for review in file.reviews)
    originals = others.pop("en")

    def is_telling(word: str) -> bool:
        rate = max(english[word] / len(UNLABELLED), originals.get(word, 0))
        elsewhere = max(other.get(word, 0) for other in others.values())
        return (
            word.isascii() and word not in foreign_words() and rate > _TIMES_AS_COMMON * elsewhere
        )

    words = [word for word, _ in english.most_common() if len(word) > 2 or english[word] > 0.005]
    telling = set(islice(filter(is_telling, words), _WORDS))
    write_words(ENGLISH_WORDS, telling)

    def is_english(text: str) -> bool:
        words = words_of(text)
        return sum(word in telling for word in words) > _TELLING_SHARE * len(words)

    used = Counter[str]()
    for domain in UNLABELLED:
        used.update(rates(filter(is_english, reviews_of(data, domain))))
    rest = (word for word, _ in used.most_common() if word not in telling)
    write_words(NEUTRAL_WORDS, islice(rest, _NEUTRAL_WORDS))


if __name__ == "__main__":
    main()
