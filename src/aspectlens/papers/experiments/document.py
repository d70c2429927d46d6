"""A study's figures as Markdown and as JSON."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from statistics import fmean, stdev
from typing import Any

from aspectlens import __version__
from aspectlens.papers.experiments.claims import verdicts
from aspectlens.papers.experiments.distances import GROUPS
from aspectlens.papers.experiments.results import ALWAYS_POSITIVE, BUNDLED, Results
from aspectlens.papers.experiments.studies import System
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


def as_markdown(results: Results) -> str:
    own = results.study.name
    blocks = [
        f"# {own.upper()}, reproduced",
        f"Written by `aspectlens reproduce {own}`, version {__version__}. Scores are in percent, "
        f"on the test files: the mean ± the sample deviation over {results.seeds} "
        f"seed{'s' * (results.seeds > 1)}. Settings and checkpoints are chosen on dev. Each p is "
        f"from a one-tailed unpaired t-test (Welch's) that {own} scores higher than that row. The "
        "bundled model is pretrained, and has learnt from many more sets.",
    ]
    for position, (title, part) in enumerate(results.parts.items()):
        data = part.data
        vectors = data.vectors.notice() if data.vectors else "No word vectors are used."
        blocks += [
            f"## {title.capitalize()}",
            f"{data.name}, {part.test_counts.total():,} test opinions. {_plain(vectors)}",
            _comparison(results, title, position),
            *_by_group(results, title),
            *_other_measures(results, title),
        ]
    blocks += ["## Claims", _table(["The paper says", "Verdict", "Comparisons"], verdicts(results))]
    return "\n\n".join(blocks) + "\n"


def as_json(results: Results) -> dict[str, Any]:
    study = results.study
    data_sets = {}
    for position, (title, part) in enumerate(results.parts.items()):
        vectors = part.data.vectors
        models = {
            model: {
                measure: {
                    "mean": round(fmean(values), 3),
                    "deviation": round(stdev(values), 3) if len(values) > 1 else None,
                    "runs": [round(value, 3) for value in values],
                }
                | _context(results, model, title, position, measure)
                for measure, values in runs.items()
            }
            for model, runs in part.runs.items()
        }
        data_sets[title] = {
            "name": part.data.name,
            "sha256": part.data.digest,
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
        "seeds": results.seeds,
        "settings": {
            system.name: asdict(setting_for(system.architecture, study.subject, system.setting))
            for system in results.systems
        },
        "data_sets": data_sets,
        "claims": [verdict._asdict() for verdict in verdicts(results)],
    }


def _context(
    results: Results, model: str, title: str, position: int, measure: str
) -> dict[str, float | None]:
    """The published figure and the t-test that stand beside a score."""
    if measure not in _TESTED:
        return {}
    system = next((e for e in results.systems if e.name == model), System(model))
    published = {"accuracy": system.published, "positive_f1": system.published_f1}.get(measure)
    own = results.study.name
    return {
        "published": published[position] if published else None,
        "p": None if model == own else results.p_value(own, model, title, measure),
    }


def _comparison(results: Results, title: str, position: int) -> str:
    has_f1 = any(system.published_f1 for system in results.study.systems)
    columns = [("accuracy", "p", "published"), ("macro_f1", "p")]
    columns += [("positive_f1", "p", "published")] if has_f1 else []
    header = ["Model"]
    for measure, *beside in columns:
        header += [_TITLES[measure], *beside]
    rows = []
    for model in results.parts[title].runs:
        row = [model]
        for measure, *beside in columns:
            context = _context(results, model, title, position, measure)
            row.append(_spread(results.values(model, title, measure)))
            row += [_p(context[key]) if key == "p" else _given(context[key]) for key in beside]
        rows.append(row)
    return _table(header, rows)


def _by_group(results: Results, title: str) -> Iterator[str]:
    part, groups = results.parts[title], GROUPS[results.study.subject]
    if not any(part.test_counts[group] for group in groups):
        return
    yield "### Accuracy by where the nearest opinion words are"
    counts = [
        [f"Opinions in {name} (of {counts.total():,})", *(f"{counts[g]:,}" for g in groups)]
        for name, counts in (("train and dev", part.train_counts), ("test", part.test_counts))
    ]
    scores = [[m, *(_spread(results.values(m, title, g)) for g in groups)] for m in part.runs]
    yield _table(["", *(group.capitalize() for group in groups)], counts + scores)


def _other_measures(results: Results, title: str) -> Iterator[str]:
    runs = results.parts[title].runs
    measures = [m for m in _TITLES if m not in _TESTED and any(m in run for run in runs.values())]
    models = [model for model in runs if model not in (ALWAYS_POSITIVE, BUNDLED)]
    yield "### Other measures"
    yield _table(
        ["Model", *(_TITLES[measure] for measure in measures)],
        (
            [model, *(_spread(results.values(model, title, m)) for m in measures)]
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
    """Escapes a file's name, which must not become markup."""
    return "".join(f"\\{mark}" if mark in "\\`*[]<>&" else mark for mark in " ".join(text.split()))


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
