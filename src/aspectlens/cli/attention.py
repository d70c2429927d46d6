"""`aspectlens attention`"""

from pathlib import Path
from typing import Annotated

import typer

from aspectlens.cli import terminal
from aspectlens.errors import AspectlensError
from aspectlens.inference.loading import load_model
from aspectlens.papers.heat_map import heat_map
from aspectlens.papers.runtime.attention import has_maps, target_panels, topic_panels
from aspectlens.papers.runtime.model import PaperModel
from aspectlens.records import Span
from aspectlens.text.cleanup import is_blank
from aspectlens.text.search import locate

_LONGEST_TEXT = 5_000
_WITH_MAPS = "a folder of lgajm, lam, gam or an aarcnn variant"
_MODEL_HELP = f"The model: {_WITH_MAPS}."
_TARGET_HELP = "Words of the text, for lgajm, lam and gam. Repeat it to compare targets."


def attention(
    model_folder: Annotated[Path, typer.Option("--model", metavar="DIR", help=_MODEL_HELP)],
    text: Annotated[str, typer.Option(help="One sentence.")],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE.svg", help="The picture to write.")
    ],
    target: Annotated[list[str] | None, typer.Option(metavar="WORDS", help=_TARGET_HELP)] = None,
) -> None:
    """Draw what LGAJM or AARCNN attends to in a sentence."""
    if output.suffix.lower() != ".svg":
        raise AspectlensError(f"{output}: the picture is an SVG file. End its name with .svg.")
    if len(text) > _LONGEST_TEXT or is_blank(text):
        raise AspectlensError(f"--text must have words, and at most {_LONGEST_TEXT:,} characters.")
    model = load_model(model_folder)
    if not (isinstance(model, PaperModel) and has_maps(model)):
        raise AspectlensError(f"The model {model.name} has no maps to draw. Give {_WITH_MAPS}.")
    if model.topics:
        if target:
            terminal.notify(f"{model.name} attends to topics, so --target has no effect.")
        panels = topic_panels(model, text)
    else:
        panels = target_panels(model, text, [_span(text, words) for words in target or ()])
    output.write_bytes(heat_map(panels))
    terminal.notify(f"Wrote {output}")


def _span(text: str, words: str) -> Span:
    try:
        return locate(text, words)
    except ValueError as error:
        raise AspectlensError(f"--target {error}.") from error
