"""Errors that a user can fix. Each message names the cause and the next step."""

from collections.abc import Callable, Iterable
from importlib.util import find_spec
from itertools import islice

# Takes a remark for the user about a choice that was made for them.
Notify = Callable[[str], None]

_NAMES_LISTED = 25


class AspectlensError(Exception):
    """Bad input, a damaged model, or an output that cannot be written."""


def require_extra(extra: str, feature: str, modules: Iterable[str]) -> None:
    if not all(map(find_spec, modules)):
        fix = f'In a clone of aspectlens, run: pip install ".[{extra}]"'
        raise AspectlensError(f"{feature} needs more packages. {fix}")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Iterable[str]) -> str:
    """Names from a user's file, quoted and short enough for a message."""
    first = [repr(name[:80]) for name in islice(names, _NAMES_LISTED + 1)]
    return ", ".join(first[:_NAMES_LISTED]) + (" and more" if len(first) > _NAMES_LISTED else "")
