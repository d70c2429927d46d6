"""Every fault in a file's labels in one error, so that one round of correcting is enough."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from aspectlens.files.reading.source import Source

Item = TypeVar("Item")
Parsed = TypeVar("Parsed")

_MOST_LISTED = 100


def parsed(
    items: Iterable[tuple[str, Item]], parse: Callable[[Item], Parsed], source: Source
) -> Iterator[Parsed]:
    """Each item comes with its place. A fault is a ValueError; later ones become notes."""
    faults: list[tuple[str, str]] = []
    for place, item in items:
        try:
            result = parse(item)
        except ValueError as error:
            faults.append((place, f"{error}."))
            if len(faults) == _MOST_LISTED:
                break
        else:
            if not faults:
                yield result
    if faults:
        (place, problem), *others = faults
        refusal = source.error(problem, place)
        for place, problem in others:
            refusal.add_note(f"Also {place}: {problem}")
        if len(faults) == _MOST_LISTED:
            refusal.add_note(f"These are the first {_MOST_LISTED} faults.")
        raise refusal
