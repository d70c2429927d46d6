"""Thresholds and temperature, chosen on the dev files of the trained domains."""

from dataclasses import replace
from pathlib import Path
from statistics import fmean

import numpy as np

from aspectlens.inference.decoding import Decoder
from aspectlens.inference.evaluation import takes_mention_style
from aspectlens.inference.folder import Thresholds
from aspectlens.inference.model import Model
from aspectlens.inference.tagging import softmax
from aspectlens.inference.word_scores import WordScores
from aspectlens.labels.formats import LabelledFile, read_labelled
from aspectlens.labels.scoring.metrics import calibration_error
from aspectlens.labels.scoring.rules import extraction_scores, polarity_questions
from aspectlens.records import POLARITIES, Review
from recipes.pool import held_out_keys, overlap_key

_DEV_PATTERNS = ("dmaste-*", "aste-*14", "memd-hotel", "mams-terms")
_REVIEWS_PER_FILE = 250
_THRESHOLDS = [0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6]
LEAST_GAIN = 0.25  # points of F1; less is noise
_TEMPERATURES = [round(0.8 + step / 20, 2) for step in range(35)]
# The score that each threshold is chosen by, and whether in the mention style. The evidence
# threshold keeps its default: moving it would undo the blend of taggers that distil.py chose.
_GOALS = {
    "mention": ("target_polarity_f1", True),
    "judged": ("target_polarity_f1", False),
    "pairing": ("triplet_f1", False),
}


class DevSet:
    """A dev file, run through the graph once and then decoded in many ways."""

    def __init__(self, name: str, gold: LabelledFile, model: Model) -> None:
        self.name, self.gold = name, gold
        self.mentions = takes_mention_style(gold)
        self.readings = [part for _, _, part in model.read(gold.reviews, check_language=False)]

    def score(self, name: str, thresholds: Thresholds) -> float:
        decoder = Decoder(thresholds, temperature=1)
        decode = decoder.mentions if self.mentions else decoder.judged
        found = [
            Review("", [opinion for reading in readings for opinion in decode(reading)])
            for readings in self.readings
        ]
        return next(s.value for s in extraction_scores(self.gold, found) if s.name == name)

    def accuracy(self) -> float:
        scores, right = self.polarity_scores()
        return 100 * float((scores.argmax(-1) == right).mean())

    def polarity_scores(self) -> tuple[np.ndarray, list[int]]:
        """The scores of each gold target, and its right class."""
        rows = [
            (scores.of(opinion), POLARITIES.index(opinion.polarity))
            for review, readings in zip(polarity_questions(self.gold), self.readings, strict=True)
            for scores in [WordScores(readings)]
            for opinion in review.opinions
        ]
        return np.array([scores for scores, _ in rows]), [right for _, right in rows]


def dev_sets(data: Path, model: Model) -> list[DevSet]:
    files = {
        path.parent.name: read_labelled(path)
        for pattern in _DEV_PATTERNS
        for path in sorted(data.glob(f"labelled/{pattern}/dev.*"))
    }
    files = {name: replace(f, reviews=f.reviews[:_REVIEWS_PER_FILE]) for name, f in files.items()}
    # SemEval-2014 has no dev file, but other sets' dev files kept some of it out of training.
    unseen = held_out_keys(data, ("dev",)) - held_out_keys(data, ("test",))
    for path in sorted(data.glob("labelled/semeval14-*/train.xml")):
        train = read_labelled(path)
        kept = [review for review in train.reviews if overlap_key(review.text) in unseen]
        files[path.parent.name] = replace(train, reviews=kept)
    return [DevSet(name, gold, model) for name, gold in files.items()]


def choose_thresholds(sets: list[DevSet]) -> Thresholds:
    chosen = Thresholds()
    for head, (score, mentions) in _GOALS.items():
        means = {
            candidate: fmean(
                dev.score(score, candidate) for dev in sets if dev.mentions == mentions
            )
            for candidate in (replace(chosen, **{head: value}) for value in _THRESHOLDS)
        }
        best = max(means, key=means.__getitem__)
        if means[best] - means[chosen] >= LEAST_GAIN:
            chosen = best
        print(head, *(f"{getattr(key, head)}: {mean:.1f}" for key, mean in means.items()), sep="  ")
    return chosen


def choose_temperature(sets: list[DevSet]) -> float:
    """The one that does best on its worst file: the many easy ones would make it overconfident."""
    scored = [dev.polarity_scores() for dev in sets]

    def worst_error(temperature: float) -> float:
        shares = [(softmax(scores / temperature), right) for scores, right in scored]
        return max(
            calibration_error(list(zip(share.max(-1), share.argmax(-1) == right, strict=True)))
            for share, right in shares
        )

    return min(_TEMPERATURES, key=worst_error)
