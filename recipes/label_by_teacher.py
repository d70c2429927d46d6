"""Let the teacher label the sentences that the first stage's model is least sure of.

Run it again to continue after a stop.
"""

import argparse
import gzip
from collections.abc import Iterator
from pathlib import Path
from random import Random

from aspectlens.cli.options import usable_cores
from aspectlens.files.writing.atomic import replacing
from aspectlens.inference import heads
from aspectlens.inference.decoding import Decoder, Reading
from aspectlens.inference.folder import ModelFolder
from aspectlens.inference.model import Model
from aspectlens.inference.tagging import Tagged, softmax
from aspectlens.inference.workers import in_chunks
from aspectlens.records import POLARITIES, Opinion, Review
from aspectlens.text.sentences import words_touching
from aspectlens.training.examples import Label
from recipes.pool import held_out_keys, overlap_key, unlabelled_domains
from recipes.teacher import CHECKPOINT, load_teacher
from recipes.teacher_labels import LABELS, sentences_of, to_line
from recipes.train import FIRST_GRAPH, SEED, tokenizer_json
from recipes.tuning import choose_temperature, choose_thresholds, dev_sets

# The published scores are on restaurants and laptops, so their like get the most.
_SENTENCES, _USUAL_SENTENCES = {"restaurants": 20_000, "electronics": 18_000}, 4_000
_CANDIDATES_PER_SENTENCE = 2
_WORDS = range(3, 41)
_AT_ONCE = 4_000


def least_sure(texts: list[str], count: int) -> list[str]:
    model = Model(ModelFolder("first", FIRST_GRAPH.read_bytes(), tokenizer_json().encode()))

    def with_sureness(reviews: list[Review]) -> list[Review]:
        return [
            Review(review.text, meta={"sureness": min(map(_sureness, readings), default=1.0)})
            for review, _, readings in model.read(reviews, check_language=True)
        ]

    read = in_chunks(with_sureness, map(Review, texts), usable_cores())
    return [r.text for r in sorted(read, key=lambda review: review.meta["sureness"])[:count]]


def _sureness(reading: Reading) -> float:
    """Of the polarity of its least sure target, or else of its least sure tag."""
    taggers = (heads.JUDGED_TAGS, heads.MENTION_TAGS)
    scores = reading.outputs.scores[reading.window.encoded.first_pieces]
    polarities = [
        softmax(reading.polarity_scores(target, heads.TARGET_POLARITY)).max()
        for tagger in taggers
        for target in reading.targets(tagger, 0.5)
    ]
    tags = min(softmax(scores[:, tagger]).max(-1).min() for tagger in taggers)
    return float(min([*polarities, tags**0.25]))


def labelled(teacher: Model, decoder: Decoder, texts: list[str]) -> Iterator[str]:
    for start in range(0, len(texts), _AT_ONCE):
        reviews = list(map(Review, texts[start : start + _AT_ONCE]))
        for _, _, readings in teacher.read(reviews, check_language=False):
            for reading in readings if len(readings) == 1 else ():
                labels = [
                    _label(opinion, reading, decoder, mention)
                    for mention, decode in ((False, decoder.judged), (True, decoder.mentions))
                    for opinion in decode(reading)
                ]
                yield to_line([word.form for word in reading.window.words], labels)


def _label(opinion: Opinion, reading: Reading, decoder: Decoder, mention: bool) -> Label:
    target, evidence = (
        words_touching(reading.window.words, span.start, span.end) if span else range(0)
        for span in (opinion.target, None if mention else opinion.evidence)
    )
    scores = sum(
        reading.polarity_scores(Tagged(span.start, span.stop, 0) if span else None, columns)
        for span, columns in ((target, heads.TARGET_POLARITY), (evidence, heads.EVIDENCE_POLARITY))
        if span or columns == heads.TARGET_POLARITY
    )
    shares = softmax(scores / decoder.temperature)
    polarity = POLARITIES[shares.argmax()]
    return Label(target, evidence, polarity, not mention, mention, tuple(shares.tolist()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds labelled/ and unlabelled/")
    data = parser.parse_args().data

    teacher, held_out = load_teacher(), held_out_keys(data)
    sets = dev_sets(data, teacher)
    decoder = Decoder(choose_thresholds(sets), choose_temperature(sets))
    lines = []
    for name, path in unlabelled_domains(data).items():
        done = CHECKPOINT.with_name(f"teacher-{name}.jsonl")
        if not done.exists():
            distinct = {
                overlap_key(t): t for t, words in sentences_of(path) if len(words) in _WORDS
            }
            texts = [text for key, text in distinct.items() if key not in held_out]
            Random(SEED).shuffle(texts)
            count = _SENTENCES.get(name, _USUAL_SENTENCES)
            chosen = least_sure(texts[: _CANDIDATES_PER_SENTENCE * count], count)
            with replacing(done) as unfinished:
                unfinished.write_text("".join(labelled(teacher, decoder, chosen)))
        lines += done.read_text().splitlines(keepends=True)
        print(f"{name}: {len(lines):,} sentences so far", flush=True)
    LABELS.write_bytes(gzip.compress("".join(sorted(lines)).encode(), mtime=0))


if __name__ == "__main__":
    main()
