"""`aspectlens train`"""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from aspectlens.cli import terminal
from aspectlens.cli.options import VECTORS_HELP, TopicsOption, usable_cores
from aspectlens.errors import AspectlensError, counted
from aspectlens.inference.topics.definitions import as_topics

if TYPE_CHECKING:
    from aspectlens.training.finetune.job import Outcome

_TRAIN_HELP = "Labelled reviews: a corrected table, or a file in any format that convert reads."
_FROM_HELP = "Fine-tune this model: default (the English one), multilingual, or a folder."
_MENTIONS_HELP = "With --from: the targets are every feature that is named, judged or not."
_ARCHITECTURE_HELP = "Train lgajm, aarcnn, or one of their variants and baselines, such as td-lstm."
_SETTING_HELP = "tuned: chosen on dev. paper: as the paper prints it. [default: tuned]"
_DEV_HELP = "Labelled reviews to hold out. [default: 20% of TRAIN]"
_LARGEST_SEED = 2**32 - 1
_ROUGH_BELOW = 100


def train(
    train_name: Annotated[str, typer.Argument(metavar="TRAIN", help=_TRAIN_HELP)],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="DIR", help="The model folder to write.")
    ],
    start: Annotated[str | None, typer.Option("--from", metavar="MODEL", help=_FROM_HELP)] = None,
    topics: TopicsOption = None,
    mentions: Annotated[bool, typer.Option("--mentions", help=_MENTIONS_HELP)] = False,
    architecture: Annotated[
        str | None, typer.Option(metavar="NAME", help=_ARCHITECTURE_HELP)
    ] = None,
    vectors: Annotated[Path | None, typer.Option(metavar="PATH", help=VECTORS_HELP)] = None,
    setting: Annotated[
        Literal["tuned", "paper"] | None, typer.Option(case_sensitive=False, help=_SETTING_HELP)
    ] = None,
    dev: Annotated[str | None, typer.Option(metavar="FILE", help=_DEV_HELP)] = None,
    seed: Annotated[
        int,
        typer.Option(metavar="N", min=0, max=_LARGEST_SEED, help="One seed gives one model."),
    ] = 1,
    resume: Annotated[bool, typer.Option("--resume", help="Continue a stopped run.")] = False,
) -> None:
    """Teach the bundled model your labels, or train LGAJM, AARCNN or one of their baselines."""
    if architecture is None and (vectors or setting):
        raise AspectlensError("--vectors and --setting need --architecture NAME, and no --from.")
    if architecture is not None and (start is not None or topics is not None or mentions):
        raise AspectlensError("--architecture takes no --from, --topics or --mentions. Drop one.")
    with terminal.stopping("run the same command with --resume"):
        if architecture is not None:
            from aspectlens.papers.training import job as papers

            name = architecture.strip().lower()
            config = papers.TrainingConfig(train_name, dev, name, setting or "tuned", vectors, seed)
            papers.train_folder(config, output, resume, terminal.notify)
            terminal.notify(f"Wrote {output}")
        elif start is not None:
            from aspectlens.training.finetune import job

            tuning = job.Config(train_name, dev, start, as_topics(topics), mentions, seed)
            outcome = job.fine_tune(tuning, output, resume, usable_cores(), terminal.notify)
            _print_scores(outcome)
            options = ["--model", output]
            options += ["--topics", output / job.TOPIC_FILE] if outcome.has_topics else []
            terminal.notify(f"Wrote {output}. Analyse with: {shlex.join(map(str, options))}")
        else:
            raise AspectlensError(
                "Give --from default to fine-tune the bundled model, "
                "or --architecture NAME to train one of the papers' models."
            )


def _print_scores(outcome: "Outcome") -> None:
    terminal.results.print(f"{'held out':<19}before  after")
    for before, after in zip(outcome.before, outcome.after, strict=True):
        line = f"{before.name:<19}{before.value:6.1f}{after.value:7.1f}  n={before.count:,}"
        terminal.results.print(line)
    if worse := outcome.worsened():
        falls = ", ".join(
            f"{old.name} from {old.value:.1f} to {new.value:.1f}" for old, new in worse
        )
        terminal.notify(
            f"Fine-tuning made {len(worse)} of {len(outcome.after)} held-out scores worse: "
            f"{falls}. If those matter most, keep the model that you started from, or label more."
        )
    if outcome.held_out < _ROUGH_BELOW:
        few = counted(outcome.held_out, "review")
        terminal.notify(f"Scores on {few} are rough: a change of a few points may be chance.")
