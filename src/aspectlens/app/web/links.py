"""The address of each view. A link keeps the filters of the page that it is on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from urllib.parse import quote, urlencode

from aspectlens.app.counting.filters import Filters
from aspectlens.insights.key_points.assignment import Point
from aspectlens.insights.subjects import Subject
from aspectlens.records import POLARITIES
from aspectlens.report.addresses import spans


def study_address(root: str, study_id: str) -> str:
    return f"{root}/studies/{quote(study_id, safe='', errors='replace')}"


@dataclass(frozen=True)
class Links:
    study: str
    filters: Filters

    def to(self, page: str, /, **more: object) -> str:
        own = [(name, value) for name, value in more.items() if value not in (None, "", False)]
        query = urlencode([*self.filters.without(*more).pairs, *own], safe=",", errors="replace")
        return f"{self.study}/{page}{'?' * bool(query)}{query}"

    def without(self, *pairs: tuple[str, str]) -> "Links":
        return replace(
            self, filters=Filters(tuple(p for p in self.filters.pairs if p not in pairs))
        )

    def point(self, point: Point, **more: object) -> str:
        """Points and topics go by name, which a filter or a new count does not change."""
        return self.to("reviews", point=point.title, kind=point.kind, **more)

    def address(self, subject: Subject, **parts: Iterable[int]) -> str:
        """As the report's `address`: the reviews that say something, in some months or groups."""
        if "month" in parts and (timeline := subject.figures.timeline):
            parts["month"] = [timeline.first + month for month in parts["month"]]
        scope = {name: spans(numbers) for name, numbers in parts.items()}
        if subject.point:
            return self.point(subject.point.definition, **scope)
        return self.to("reviews", topic=subject.name, opinion=POLARITIES[subject.polarity], **scope)

    def view_address(self, point: str, opinion: str) -> str:
        """As the report's `view_address`, for the quotes of a kind that are in no key point."""
        return self.to("reviews", kind="praise" if opinion == "positive" else opinion)
