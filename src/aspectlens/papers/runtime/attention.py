"""What LGAJM and AARCNN attend to in a text."""

from collections.abc import Sequence
from dataclasses import dataclass

from aspectlens.errors import AspectlensError
from aspectlens.inference.graph import Floats
from aspectlens.papers.runtime.model import PaperModel, probability
from aspectlens.papers.runtime.questions import Passages, Question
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
class Strip:
    """A value for each word. `ceiling` is the value that gets the full colour."""

    label: str
    values: list[float]
    ceiling: float
    polarity: Polarity | None = None


@dataclass(frozen=True)
class Panel:
    title: str
    words: Sequence[str]
    target: range
    strips: list[Strip]


def has_maps(model: PaperModel) -> bool:
    return not _MAPS.keys().isdisjoint(model.output_names)


def target_panels(model: PaperModel, text: str, targets: Sequence[Span]) -> list[Panel]:
    if not targets:
        raise AspectlensError(f"{model.name} attends to a target. Name one with --target.")
    passages, panels = Passages(text), []
    for target in targets:
        for question in passages.questions(Opinion(target), model.subject, model.language):
            outputs = model.ask(question)
            answer = model.with_polarity(Opinion(), outputs["polarity"][0])
            verdict = f"{answer.polarity} ({answer.polarity_confidence:.2f})"
            title = f"{model.name} on “{target.text}”: {verdict}"
            panels.append(Panel(title, question.words, question.target, _strips(outputs)))
    return panels


def topic_panels(model: PaperModel, text: str) -> list[Panel]:
    """The rows of AARCNN's Eq. 9 as probabilities, the likeliest topics first."""
    names, topics = list(model.topics), list(model.topics.values())
    title = f"{model.name}: a topic is detected where its row reaches {model.topic_threshold:.2f}"
    panels = []
    for words in Passages(text).forms:
        outputs = model.ask(Question(words, range(0), topics[0]), topics)
        strips = _strips(outputs)
        for row in (-outputs["detection"]).argsort(kind="stable")[:_MOST_TOPICS]:
            shares = probability(outputs["rows"][row])
            label, polarity = names[row], None
            if shares.max() >= model.topic_threshold:
                polarity = model.with_polarity(Opinion(), outputs["polarity"][row]).polarity
                label += f": {polarity}"
            strips.append(Strip(label, shares.tolist(), 1.0, polarity))
        panels.append(Panel(title, words, range(0), strips))
    return panels


def _strips(outputs: dict[str, Floats]) -> list[Strip]:
    return [
        Strip(label, outputs[name].tolist(), (relative and float(outputs[name].max())) or 1.0)
        for name, (label, relative) in _MAPS.items()
        if name in outputs
    ]
