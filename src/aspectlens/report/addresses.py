"""The address of each view of the quotes. The page's script reads them back."""

from collections.abc import Iterable
from itertools import groupby
from urllib.parse import urlencode

from aspectlens.insights.subjects import Subject
from aspectlens.records import POLARITIES


def view_address(**view: str | int) -> str:
    return "#quotes?" + urlencode(view, safe=",")


def address(subject: Subject, **parts: Iterable[int]) -> str:
    """The reviews that say something: all, or those of some `month`s or `group`s."""
    scope = {field: spans(numbers) for field, numbers in parts.items()}
    if subject.point:
        return view_address(point=subject.point.number, **scope)
    return view_address(topic=subject.topic, opinion=POLARITIES[subject.polarity], **scope)


def spans(numbers: Iterable[int]) -> str:
    """Ascending numbers, as in 0-3,7."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0]))
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
