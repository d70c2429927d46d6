"""Errors that a user can fix. Each message names the cause and the next step."""

from collections.abc import Callable, Iterable
from itertools import islice

# Takes a remark for the user about a choice that was made for them.
Notify = Callable[[str], None]

_NAMES_LISTED = 25


class AspectlensError(Exception):
    """Bad input, a damaged model, or an output that cannot be written."""


def listed(names: Iterable[str]) -> str:
    """Names from a user's file, quoted and short enough for a message."""
    first = [repr(name[:80]) for name in islice(names, _NAMES_LISTED + 1)]
    return ", ".join(first[:_NAMES_LISTED]) + (" and more" if len(first) > _NAMES_LISTED else "")
