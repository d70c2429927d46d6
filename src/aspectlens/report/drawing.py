"""The Jinja environment of the templates, for any page that draws with their parts."""

from pathlib import Path

import jinja2

from aspectlens.insights.corpus import NEGATIVE, NONE, POSITIVE
from aspectlens.report import trend_chart
from aspectlens.report.addresses import address, view_address
from aspectlens.text.cleanup import readable

TEMPLATES = Path(__file__).parent / "templates"


def environment() -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    made.filters.update(percent=_percent, number="{:,}".format, counted=_counted, readable=readable)
    made.globals.update(
        address=address,
        view_address=view_address,
        trend_chart=trend_chart,
        NEGATIVE=NEGATIVE,
        POSITIVE=POSITIVE,
        NONE=NONE,
    )
    return made


def _percent(share: float) -> str:
    """A share in percent, with a decimal where whole numbers would not tell few from none."""
    if 0 < share < 0.0005:
        return "<0.1"
    return f"{100 * share:.{1 if 0 < share < 0.0995 or 0.995 <= share < 1 else 0}f}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
