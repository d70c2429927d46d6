"""Keeps an open study's findings up to date, counting afresh only where it must."""

import threading
import time
from collections.abc import Callable

from aspectlens.app.counting.edited import with_edits
from aspectlens.app.counting.filters import Filters
from aspectlens.app.counting.findings import Findings, Stamp, count
from aspectlens.app.counting.view import View
from aspectlens.app.store.study import Study
from aspectlens.app.work.worker import Worker
from aspectlens.errors import AspectlensError
from aspectlens.inference.model import Model

_PATIENCE = 2  # seconds that a page waits for a count, before it is drawn without it


class NotReady(AspectlensError):
    """There are no findings to show yet."""

    def __init__(self) -> None:
        super().__init__("The reviews are being counted. Reload the page, and try again.")


class Counts:
    """While reviews are being analysed, they are counted only when `worker` is started."""

    def __init__(self, study: Study, get_model: Callable[[], Model], analysing: Worker) -> None:
        self._study, self._get_model, self._analysing = study, get_model, analysing
        self.worker, self._editing = Worker(self._count), threading.Lock()
        self._counted: Findings | None = None
        self._seconds_to_count = 0.0
        self._edited: tuple[object, Findings] | None = None
        self._view: View | None = None

    @property
    def reviews_in_memory(self) -> int:
        return len(counted.index) if (counted := self._counted) else 0

    def forget(self) -> None:
        """Frees the findings' memory. They are counted again when they are next needed."""
        self._counted = self._edited = self._view = None

    def standing(self) -> Findings | None:
        """The last count, if it still stands for the study. It starts none."""
        counted, is_analysing = self._counted, self._analysing.is_busy
        stands = counted and counted.can_stand_for(Stamp.of(self._study), is_analysing)
        return counted if stands else None

    def ready(self) -> Findings | None:
        """As `standing`, but it sees to a count where there is none."""
        if not self.standing():
            self._bring_up_to_date()
        return self.standing()

    def required(self) -> Findings:
        if not (counted := self.ready()):
            raise NotReady
        return counted

    def edited(self) -> Findings:
        """With every correction and edit. A count that they call for goes on in the background."""
        self._bring_up_to_date()
        if not (counted := self.standing()):
            raise NotReady
        with self._editing:
            state, edited = (counted, self._study.edits.state()), self._edited
            if not edited or edited[0] != state:
                self._edited = edited = (state, with_edits(counted, self._study, self._get_model()))
            return edited[1]

    def view(self, filters: Filters) -> View:
        findings, view = self.edited(), self._view
        if not (view and view.findings is findings and view.filters == filters):
            self._view = view = View(findings, filters)
        return view

    def _bring_up_to_date(self) -> None:
        if self._analysing.is_busy or not self._is_behind():
            return
        if not (self.worker.is_busy or self.worker.error):
            self.worker.start()
        if self._seconds_to_count < _PATIENCE:
            self.worker.wait(_PATIENCE)

    def _is_behind(self) -> bool:
        now, counted = Stamp.of(self._study), self._counted
        return bool(now.analysed) and not (counted and counted.stamp == now)

    def _count(self) -> None:
        if self._is_behind():
            if not self.standing():
                self.forget()
            began = time.monotonic()
            counted = count(self._study, self._get_model(), self.worker.report, self._counted)
            self._counted, self._seconds_to_count = counted, time.monotonic() - began
            self._edited = self._view = None
