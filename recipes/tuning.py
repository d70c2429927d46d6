"""The stage that chooses, on dev files, how widely evidence is drawn and how it is all decoded."""

from dataclasses import asdict, dataclass, replace
from statistics import fmean

import numpy as np
import torch

from aspectlens.inference import heads
from aspectlens.inference.decoding import Decoder
from aspectlens.inference.evaluation import takes_mention_style
from aspectlens.inference.folder import ModelFolder, Thresholds
from aspectlens.inference.model import Model, decode_review
from aspectlens.inference.points.decoding import PointDecoder
from aspectlens.inference.scored import ScoredWindow
from aspectlens.inference.tagging import softmax
from aspectlens.inference.word_scores import WordScores
from aspectlens.labels.formats import LabelledFile, read_labelled
from aspectlens.labels.scoring.metrics import calibration_error
from aspectlens.labels.scoring.rules import Score, extraction_scores, polarity_questions
from aspectlens.records import POLARITIES, Review, Span
from aspectlens.training.export import to_onnx
from aspectlens.training.network import STYLED_TAGGERS
from aspectlens.training.restore import from_onnx
from recipes.config import Config
from recipes.corpus import dev_sentences, kind_reviews, semeval_dev
from recipes.point_labels import as_review
from recipes.search import Values, search
from recipes.sources import ASTE_STYLE, DMASTE_STYLE, set_files

# ASTE marks "good" where DMASTE marks "very good". The exported tagger is a blend.
_BLENDED = {"aste": ASTE_STYLE, "dmaste": DMASTE_STYLE}
_PUBLIC = "aste-laptop14 aste-restaurant14 dmaste-electronics dmaste-home memd-hotel mams-terms"
_SENTENCES_PER_FILE = 600
_SHARES = [-0.5, -0.25, 0, 0.25, 0.5, 0.75]
_THRESHOLDS = [0.3, 0.4, 0.5, 0.6, 0.7]
_CUTS, _TAILS = [0.3, 0.5, 0.8], [0.15, 0.25, 0.35]
_TEMPERATURES = [round(0.6 + step / 20, 2) for step in range(35)]


@dataclass(frozen=True)
class DevSet:
    """A dev file, run through the graph once and then decoded in many ways."""

    gold: LabelledFile
    parts: list[list[ScoredWindow]]

    def scores(self, values: Values) -> dict[str, float]:
        found = self._found(values)
        scores = {"whole_quotes": _whole_quotes(self.gold.reviews, found)}
        for score in extraction_scores(self.gold, found):
            scores |= {score.name: score.value, f"careful_{score.name}": _careful(score)}
        return scores

    def _found(self, values: Values) -> list[Review]:
        thresholds = _thresholds(values)
        decoder = Decoder(thresholds, 1, values["shared_target_weight"])
        steps = (decoder, PointDecoder(thresholds), None, takes_mention_style(self.gold))
        return [
            replace(r, opinions=decode_review(*steps, [_blended(part, values) for part in parts]))
            for r, parts in zip(self.gold.reviews, self.parts, strict=True)
        ]

    def polarity_scores(self) -> tuple[np.ndarray, list[int]]:
        """The scores of each gold target, and its right class."""
        rows = [
            (scores.of(opinion), POLARITIES.index(opinion.polarity))
            for review, parts in zip(polarity_questions(self.gold), self.parts, strict=True)
            for scores in ([WordScores(parts)] if parts else [])
            for opinion in review.opinions
        ]
        return np.array([scores for scores, _ in rows]).reshape(-1, 3), [right for _, right in rows]


def tuned(files: dict[str, LabelledFile], folder: ModelFolder, styles: torch.Tensor) -> ModelFolder:
    offsets = {
        name: styles[STYLED_TAGGERS.index(heads.EVIDENCE), s] for name, s in _BLENDED.items()
    }
    reader = Model(with_style_heads(folder, offsets)).reader
    sets = {name: DevSet(f, reader.as_answers(f.reviews, None)) for name, f in files.items()}
    points, kinds = sets.pop("points"), sets.pop("kinds")
    mentioned = [dev for dev in sets.values() if takes_mention_style(dev.gold)]
    judged = [dev for dev in sets.values() if not takes_mention_style(dev.gold)]

    def mean(some: list[DevSet], *names: str):
        return lambda values: fmean(
            scores.get(name, 0) for scores in (dev.scores(values) for dev in some) for name in names
        )

    triplets, quotes = mean(judged, "target_polarity_f1", "triplet_f1"), mean([points], "quote_f1")
    by_review = mean([kinds], "problem_f1", "request_f1")
    # Only where a set marks no evidence does a point's subject count as a target.
    wordless = [
        d for d in judged if not any(o.evidence for r in d.gold.reviews for o in r.opinions)
    ]
    values = asdict(folder.thresholds) | dict.fromkeys(_BLENDED, 0.0)
    values["shared_target_weight"] = folder.shared_target_weight
    for grid, score in (
        ({"mention": _THRESHOLDS}, mean(mentioned, "target_polarity_f1")),
        ({"cut": _CUTS, "tail": _TAILS}, mean([points], "whole_quotes")),
        ({"quote": _THRESHOLDS}, lambda values: (quotes(values) + by_review(values)) / 2),
        ({"doubt": [0.7, 0.8, 0.9]}, mean([points, kinds], "careful_problem_f1")),
        ({"subject": [*_THRESHOLDS, 0.8, 0.9, 0.95]}, mean([points, *wordless], "target_f1")),
        (dict.fromkeys(_BLENDED, _SHARES), mean(judged, "triplet_f1")),
        (dict.fromkeys(("evidence", "judged", "pairing"), _THRESHOLDS[:-1]), triplets),
        ({"shared_target_weight": [0.1, 0.6]}, triplets),
        (
            {"support": [0.02, 0.3], "overrule": [0.5, 0.9]},
            lambda values: (triplets(values) + quotes(values)) / 2,
        ),
    ):
        values = search(values, grid, score)
    network = from_onnx(folder.graph, folder.heads)
    network.lean_towards(heads.EVIDENCE, sum(values[name] * offsets[name] for name in offsets))
    return replace(
        folder,
        graph=to_onnx(network).SerializeToString(),
        thresholds=_thresholds(values),
        shared_target_weight=values["shared_target_weight"],
        temperature=_temperature(list(sets.values())),
    )


def dev_files(config: Config) -> dict[str, LabelledFile]:
    files = {name: read_labelled(*set_files(config.data, name, "dev")) for name in _PUBLIC.split()}
    files |= {name: LabelledFile("semeval14", r) for name, r in semeval_dev(config.data).items()}
    files = {name: _first_sentences(gold) for name, gold in files.items()}
    files["points"] = LabelledFile("records", [as_review(s.example) for s in dev_sentences(config)])
    files["kinds"] = LabelledFile("minibar", kind_reviews(config.data)[1])
    return files


def with_style_heads(folder: ModelFolder, offsets: dict[str, torch.Tensor]) -> ModelFolder:
    """The model with a head for each style's offsets, so that blends need no second pass."""
    network = from_onnx(folder.graph, folder.heads)
    network.add_heads(heads.Layout(folder.heads.widths | dict.fromkeys(offsets, 3)))
    network.scores.weight.data[folder.heads.width :] = torch.cat([o.T for o in offsets.values()])
    network.scores.bias.data[folder.heads.width :] = 0
    return replace(folder, graph=to_onnx(network).SerializeToString(), heads=network.heads)


def _first_sentences(gold: LabelledFile) -> LabelledFile:
    sentences = np.cumsum([review.text.count(" . ") + 1 for review in gold.reviews])
    reviews: list[Review] = gold.reviews[: sentences.searchsorted(_SENTENCES_PER_FILE) + 1]
    return replace(gold, reviews=reviews)


def _careful(score: Score) -> float:
    """F0.5, in which a false item weighs more than a missed one."""
    return 5 * score.precision * score.recall / max(score.precision + 4 * score.recall, 1e-9)


def _whole_quotes(gold: list[Review], found: list[Review]) -> float:
    """An F1 of quotes that mostly agree. Scored by word, a quote in fragments would do as well."""

    def agree(first: Span, second: Span) -> bool:
        shared = min(first.end, second.end) - max(first.start, second.start)
        return shared > 2 / 3 * max(len(first.text), len(second.text))

    right = total = 0
    for pair in zip(gold, found, strict=True):
        wanted, given = ({o.quote for o in review.opinions if o.kind} - {None} for review in pair)
        right += sum(any(agree(quote, other) for other in given) for quote in wanted)
        total += len(wanted) + len(given)
    return 200 * right / max(total, 1)


def _thresholds(values: Values) -> Thresholds:
    return Thresholds(**{name: values[name] for name in asdict(Thresholds())})


def _blended(scored: ScoredWindow, values: Values) -> ScoredWindow:
    scores = scored.outputs.scores
    evidence = scores[heads.EVIDENCE] + sum(values[name] * scores[name] for name in _BLENDED)
    return replace(
        scored, outputs=scored.outputs._replace(scores=scores | {heads.EVIDENCE: evidence})
    )


def _temperature(sets: list[DevSet]) -> float:
    """The one that does best on its worst file: the many easy ones would make it overconfident."""
    scored = [pair for pair in map(DevSet.polarity_scores, sets) if pair[1]]

    def worst_error(temperature: float) -> float:
        shares = [(softmax(scores / temperature), right) for scores, right in scored]
        return max(
            calibration_error(list(zip(share.max(-1), share.argmax(-1) == right, strict=True)))
            for share, right in shares
        )

    return min(_TEMPERATURES, key=worst_error)
