"""A study's figures as Markdown and as JSON."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from statistics import fmean, stdev
from typing import Any

from aspectlens import __version__
from aspectlens.papers.experiments.claims import verdicts
from aspectlens.papers.experiments.distances import GROUPS
from aspectlens.papers.experiments.figures import ALWAYS_POSITIVE, BUNDLED, Figures
from aspectlens.papers.experiments.studies import Entrant
from aspectlens.papers.training.settings import setting_for

_NOTHING = "–"
_TITLES = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro-F1",
    "positive_f1": "F1 of positive",
    "detection_f1": "Detection F1",
    "gate": "Mean gate, %",
    "local_share": "Local share of the output, %",
    "epochs": "Epochs",
    "seconds": "Seconds on one core",
}
_TESTED = ("accuracy", "macro_f1", "positive_f1")


def as_markdown(figures: Figures) -> str:
    own = figures.study.name
    blocks = [
        f"# {own.upper()}, reproduced",
        f"Written by `aspectlens reproduce {own}`, version {__version__}. Scores are in percent, "
        f"on the test files: the mean ± the sample deviation over {figures.seeds} "
        f"seed{'s' * (figures.seeds > 1)}. Settings and checkpoints are chosen on dev. Each p is "
        f"from a one-tailed unpaired t-test (Welch's) that {own} scores higher than that row. The "
        "bundled model is pretrained, and has learnt from many more sets.",
    ]
    for position, (title, part) in enumerate(figures.parts.items()):
        material = part.material
        vectors = material.vectors.notice() if material.vectors else "No word vectors are used."
        blocks += [
            f"## {title.capitalize()}",
            f"{material.name}, {part.test_counts.total():,} test opinions. {_plain(vectors)}",
            _comparison(figures, title, position),
            *_by_group(figures, title),
            *_other_measures(figures, title),
        ]
    blocks += ["## Claims", _table(["The paper says", "Verdict", "Comparisons"], verdicts(figures))]
    return "\n\n".join(blocks) + "\n"


def as_json(figures: Figures) -> dict[str, Any]:
    study = figures.study
    data_sets = {}
    for position, (title, part) in enumerate(figures.parts.items()):
        vectors = part.material.vectors
        models = {
            model: {
                measure: {
                    "mean": round(fmean(values), 3),
                    "deviation": round(stdev(values), 3) if len(values) > 1 else None,
                    "runs": [round(value, 3) for value in values],
                }
                | _context(figures, model, title, position, measure)
                for measure, values in runs.items()
            }
            for model, runs in part.runs.items()
        }
        data_sets[title] = {
            "name": part.material.name,
            "sha256": part.material.digest,
            "vectors": vectors and {"name": vectors.name, "coverage": round(vectors.coverage, 4)},
            "opinions": {
                name: {"all": counts.total()} | {group: n for group, n in counts.items() if group}
                for name, counts in (("train", part.train_counts), ("test", part.test_counts))
            },
            "models": models,
        }
    return {
        "format": 1,
        "paper": study.name,
        "version": __version__,
        "seeds": figures.seeds,
        "settings": {
            entrant.name: asdict(setting_for(entrant.architecture, study.subject, entrant.setting))
            for entrant in figures.entrants
        },
        "data_sets": data_sets,
        "claims": [verdict._asdict() for verdict in verdicts(figures)],
    }


def _context(
    figures: Figures, model: str, title: str, position: int, measure: str
) -> dict[str, float | None]:
    """The published figure and the t-test that stand beside a score."""
    if measure not in _TESTED:
        return {}
    entrant = next((e for e in figures.entrants if e.name == model), Entrant(model))
    published = {"accuracy": entrant.published, "positive_f1": entrant.published_f1}.get(measure)
    own = figures.study.name
    return {
        "published": published[position] if published else None,
        "p": None if model == own else figures.p_value(own, model, title, measure),
    }


def _comparison(figures: Figures, title: str, position: int) -> str:
    has_f1 = any(entrant.published_f1 for entrant in figures.study.entrants)
    columns = [("accuracy", "p", "published"), ("macro_f1", "p")]
    columns += [("positive_f1", "p", "published")] if has_f1 else []
    header = ["Model"]
    for measure, *beside in columns:
        header += [_TITLES[measure], *beside]
    rows = []
    for model in figures.parts[title].runs:
        row = [model]
        for measure, *beside in columns:
            context = _context(figures, model, title, position, measure)
            row.append(_spread(figures.values(model, title, measure)))
            row += [_p(context[key]) if key == "p" else _given(context[key]) for key in beside]
        rows.append(row)
    return _table(header, rows)


def _by_group(figures: Figures, title: str) -> Iterator[str]:
    part, groups = figures.parts[title], GROUPS[figures.study.subject]
    if not any(part.test_counts[group] for group in groups):
        return
    yield "### Accuracy by where the nearest opinion words are"
    counts = [
        [f"Opinions in {name} (of {counts.total():,})", *(f"{counts[g]:,}" for g in groups)]
        for name, counts in (("train and dev", part.train_counts), ("test", part.test_counts))
    ]
    scores = [[m, *(_spread(figures.values(m, title, g)) for g in groups)] for m in part.runs]
    yield _table(["", *(group.capitalize() for group in groups)], counts + scores)


def _other_measures(figures: Figures, title: str) -> Iterator[str]:
    runs = figures.parts[title].runs
    measures = [m for m in _TITLES if m not in _TESTED and any(m in run for run in runs.values())]
    models = [model for model in runs if model not in (ALWAYS_POSITIVE, BUNDLED)]
    yield "### Other measures"
    yield _table(
        ["Model", *(_TITLES[measure] for measure in measures)],
        (
            [model, *(_spread(figures.values(model, title, m)) for m in measures)]
            for model in models
        ),
    )


def _spread(values: Sequence[float]) -> str:
    if not values:
        return _NOTHING
    return f"{fmean(values):.1f}" + (f" ± {stdev(values):.1f}" if len(values) > 1 else "")


def _p(value: float | None) -> str:
    return _NOTHING if value is None else "< 0.001" if value < 0.001 else f"{value:.3f}"


def _given(value: float | None) -> str:
    return _NOTHING if value is None else str(value)


def _plain(text: str) -> str:
    """A file's name must not become markup."""
    return "".join(f"\\{mark}" if mark in "\\`*[]<>&" else mark for mark in " ".join(text.split()))


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
