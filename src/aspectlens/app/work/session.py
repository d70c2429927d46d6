"""An open study: its background work, and the findings that its pages are drawn from."""

import threading
import time
from functools import lru_cache

from aspectlens.app.counting.edited import with_edits
from aspectlens.app.counting.filters import Filters
from aspectlens.app.counting.findings import Findings, Stamp, count
from aspectlens.app.counting.view import View
from aspectlens.app.store.folder import Folder
from aspectlens.app.store.setup import Setup
from aspectlens.app.store.study import Study
from aspectlens.app.work.analysis import analyse
from aspectlens.app.work.tuning import fine_tune
from aspectlens.app.work.uploads import Uploads
from aspectlens.app.work.worker import Worker
from aspectlens.errors import AspectlensError
from aspectlens.inference.loading import AnyModel, load_model, theme_model

_PATIENCE = 2  # seconds that a page waits for a count, before it is drawn without it
_MOST_IDLE_REVIEWS = 20_000

_loaded, _for_themes = lru_cache(2)(load_model), lru_cache(2)(theme_model)


class NotReady(AspectlensError):
    """There are no findings to show yet."""

    def __init__(self) -> None:
        super().__init__("The reviews are being counted. Reload the page, and try again.")


class Session:
    """`changing` is held by whatever reads the study in order to change it."""

    def __init__(self, study: Study, folder: Folder, workers: int) -> None:
        self.study, self.folder, self.workers = study, folder, workers
        self.uploads, self.changing = Uploads(folder.scratch), threading.RLock()
        self.analysing, self.counting = Worker(self._analyse), Worker(self._count)
        self.tuning = Worker(lambda: fine_tune(study, folder, self.tuning.report))
        self._drawing = threading.RLock()
        self._counted: Findings | None = None
        self._seconds_to_count = 0.0
        self._edited: tuple[object, Findings] | None = None
        self._view: View | None = None
        if study.analysed(study.setup()) < study.size() and not study.fact("paused"):
            self.analysing.start()

    def model(self, setup: Setup) -> AnyModel:
        if setup.model and setup.model not in self.folder.models_of(self.study):
            raise AspectlensError(
                f"This study's model, {setup.model!r}, is not in the folder 'models' beside it. "
                "Put it back, or choose another on the page Model."
            )
        return _loaded(self.folder.models_of(self.study).get(setup.model))

    def go_on(self) -> None:
        """Analyses whatever is waiting, with the topics and the model of now."""
        self.study.set_fact("paused", False)
        self.analysing.stop()
        self.analysing.start()

    def pause(self) -> None:
        self.study.set_fact("paused", True)
        self.analysing.stop()
        self.analysing.wait(10)

    def close(self) -> None:
        for worker in (self.analysing, self.counting, self.tuning):
            worker.stop()
        self.tuning.wait(5)  # for its process to be ended
        self.analysing.wait(2)

    @property
    def reviews_in_memory(self) -> int:
        return len(counted.index) if (counted := self._counted) else 0

    def forget(self) -> None:
        """Frees the findings' memory. They are counted again when they are next needed."""
        self._counted = self._edited = self._view = None

    def counted(self) -> Findings | None:
        """The last count, if it still stands for the study. It starts none."""
        counted, is_analysing = self._counted, self.analysing.is_busy
        return (
            counted
            if counted and counted.can_stand_for(Stamp.of(self.study), is_analysing)
            else None
        )

    def require_counted(self) -> Findings:
        """As `counted`, but it sees to a count where there is none."""
        if not self.counted():
            self._bring_up_to_date()
        if not (counted := self.counted()):
            raise NotReady
        return counted

    def findings(self) -> Findings:
        """With every correction and edit. A count that they call for goes on in the background."""
        self._bring_up_to_date()
        if not (counted := self.counted()):
            raise NotReady
        with self._drawing:
            state = (counted, self.study.edits.state())
            if not self._edited or self._edited[0] != state:
                model = _for_themes(self.model(counted.stamp.setup))
                self._edited = (state, with_edits(counted, self.study, model))
            return self._edited[1]

    def view(self, filters: Filters) -> View:
        findings, view = self.findings(), self._view
        if not (view and view.findings is findings and view.filters == filters):
            self._view = view = View(findings, filters)
        return view

    def _bring_up_to_date(self) -> None:
        """While reviews are being analysed, they are counted only on request."""
        if self.analysing.is_busy or not self._is_behind():
            return
        if not (self.counting.is_busy or self.counting.error):
            self.counting.start()
        if self._seconds_to_count < _PATIENCE:
            self.counting.wait(_PATIENCE)

    def _is_behind(self) -> bool:
        now, counted = Stamp.of(self.study), self._counted
        return bool(now.analysed) and not (counted and counted.stamp == now)

    def _analyse(self) -> None:
        setup = self.study.setup()
        analyse(self.study, setup, self.model(setup), self.workers, self.analysing.report)
        self.counting.start()

    def _count(self) -> None:
        if self._is_behind():
            if not self.counted():
                self.forget()
            began = time.monotonic()
            counted = count(
                self.study, _for_themes(self.model(self.study.setup())), self.counting.report
            )
            self.forget()
            self._counted, self._seconds_to_count = counted, time.monotonic() - began


class Sessions:
    """The studies that were opened. One large one at a time keeps its findings in memory."""

    def __init__(self, folder: Folder, workers: int) -> None:
        self.folder, self._workers = folder, workers
        self._open: dict[str, Session] = {}
        self._lock = threading.Lock()

    def get(self, study_id: str) -> Session:
        with self._lock:
            if study_id not in self._open:
                study = self.folder.open(study_id)
                self._open[study_id] = Session(study, self.folder, self._workers)
            return self._open[study_id]

    def make_room_for(self, session: Session) -> None:
        for other in list(self._open.values()):
            if other is not session and other.reviews_in_memory > _MOST_IDLE_REVIEWS:
                other.forget()

    def delete(self, session: Session) -> None:
        session.close()
        with self._lock:
            self.folder.delete(session.study)
            self._open.pop(session.study.id, None)

    def close(self) -> None:
        for session in self._open.values():
            session.close()
        self.folder.close()
