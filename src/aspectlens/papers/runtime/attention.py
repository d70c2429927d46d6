"""What LGAJM and AARCNN attend to in a text."""

from collections.abc import Sequence
from dataclasses import dataclass

from aspectlens.errors import AspectlensError
from aspectlens.inference.graph import Floats
from aspectlens.papers.runtime.model import PaperModel, probability
from aspectlens.papers.runtime.queries import Passages, Query
from aspectlens.records import Opinion, Polarity, Span

_MOST_TOPICS = 12
# Each map's label, and whether its values are relative to one another or stand for themselves.
_MAPS = {
    "local": ("local attention", True),
    "global": ("global attention", True),
    "gate": ("gate (1 is local)", False),
    "local_share": ("local share of output", False),
    "cnn": ("CNN attention", True),
}


@dataclass(frozen=True)
class HeatRow:
    """A row of a heat map, with a value for each word. `ceiling` gets the full colour."""

    label: str
    values: list[float]
    ceiling: float
    polarity: Polarity | None = None


@dataclass(frozen=True)
class Panel:
    """One heat map: a passage's words, the target among them, and the rows below them."""

    title: str
    words: Sequence[str]
    target: range
    heat_rows: list[HeatRow]


def has_maps(model: PaperModel) -> bool:
    return not _MAPS.keys().isdisjoint(model.output_names)


def target_panels(model: PaperModel, text: str, targets: Sequence[Span]) -> list[Panel]:
    if not targets:
        raise AspectlensError(f"{model.name} attends to a target. Name one with --target.")
    passages, panels = Passages(text), []
    for target in targets:
        for query in passages.queries(Opinion(target), model.subject, model.language):
            outputs = model.run(query)
            answer = model.with_polarity(Opinion(), outputs["polarity"][0])
            verdict = f"{answer.polarity} ({answer.polarity_confidence:.2f})"
            title = f"{model.name} on “{target.text}”: {verdict}"
            panels.append(Panel(title, query.words, query.target, _heat_rows(outputs)))
    return panels


def topic_panels(model: PaperModel, text: str) -> list[Panel]:
    """The rows of AARCNN's Eq. 9 as probabilities, the likeliest topics first."""
    names, topics = list(model.topics), list(model.topics.values())
    title = f"{model.name}: a topic is detected where its row reaches {model.topic_threshold:.2f}"
    panels = []
    for words in Passages(text).forms:
        outputs = model.run(Query(words, range(0), topics[0]), topics)
        heat_rows = _heat_rows(outputs)
        for row in (-outputs["detection"]).argsort(kind="stable")[:_MOST_TOPICS]:
            shares = probability(outputs["rows"][row])
            label, polarity = names[row], None
            if shares.max() >= model.topic_threshold:
                polarity = model.with_polarity(Opinion(), outputs["polarity"][row]).polarity
                label += f": {polarity}"
            heat_rows.append(HeatRow(label, shares.tolist(), 1.0, polarity))
        panels.append(Panel(title, words, range(0), heat_rows))
    return panels


def _heat_rows(outputs: dict[str, Floats]) -> list[HeatRow]:
    return [
        HeatRow(label, outputs[name].tolist(), (relative and float(outputs[name].max())) or 1.0)
        for name, (label, relative) in _MAPS.items()
        if name in outputs
    ]
