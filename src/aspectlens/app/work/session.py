"""The studies that are open, each with its background work."""

import threading
from functools import lru_cache

from aspectlens.app.store.folder import Folder
from aspectlens.app.store.setup import Setup
from aspectlens.app.store.study import Study
from aspectlens.app.work.analysis import analyse
from aspectlens.app.work.counts import Counts
from aspectlens.app.work.tuning import fine_tune
from aspectlens.app.work.uploads import Uploads
from aspectlens.app.work.worker import Worker
from aspectlens.errors import AspectlensError
from aspectlens.inference.loading import AnyModel, load_model, theme_model

_MOST_IDLE_REVIEWS = 20_000

_loaded = lru_cache(2)(load_model)


class Session:
    """`changing` is held by whatever reads the study in order to change it."""

    def __init__(self, study: Study, folder: Folder, workers: int) -> None:
        self.study, self.folder, self.workers = study, folder, workers
        self.uploads, self.changing = Uploads(folder.scratch), threading.RLock()
        self.analysing = Worker(self._analyse)
        self.counts = Counts(study, lambda: theme_model(self.model(study.setup())), self.analysing)
        self.counting = self.counts.worker
        self.tuning = Worker(lambda: fine_tune(study, folder, self.tuning.report))
        if study.analysed() < study.size() and not study.fact("paused"):
            self.analysing.start()

    @property
    def is_busy(self) -> bool:
        return any(worker.is_busy for worker in (self.analysing, self.counting, self.tuning))

    def model(self, setup: Setup) -> AnyModel:
        path = self.folder.models_of(self.study).get(setup.model)
        if setup.model and not path:
            raise AspectlensError(
                f"This study's model, {setup.model!r}, is not in the folder 'models' beside it. "
                "Put it back, or choose another on the page Model."
            )
        return _loaded(path)

    def go_on(self) -> None:
        """Analyses whatever is waiting, with the topics and the model of now."""
        self.study.set_fact("paused", False)
        self.analysing.stop()
        self.analysing.start()

    def pause(self) -> None:
        self.study.set_fact("paused", True)
        self.analysing.stop()
        self.analysing.wait(10)

    def analyse_again(self) -> None:
        """For results that an earlier release made. Corrections and key points stay."""
        for worker in (self.analysing, self.counting):
            worker.stop()
            worker.wait()
        self.study.reviews.discard_results()
        self.counts.forget()
        self.go_on()

    def close(self) -> None:
        for worker in (self.analysing, self.counting, self.tuning):
            worker.stop()
        self.tuning.wait(5)  # for its process to be ended
        self.analysing.wait(2)

    def _analyse(self) -> None:
        setup = self.study.setup()
        analyse(self.study, setup, self.model(setup), self.workers, self.analysing.report)
        self.counting.start()


class Sessions:
    """One large study at a time keeps its findings in memory."""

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
            if other is not session and other.counts.reviews_in_memory > _MOST_IDLE_REVIEWS:
                other.counts.forget()

    def delete(self, session: Session) -> None:
        session.close()
        with self._lock:
            self.folder.delete(session.study)
            self._open.pop(session.study.id, None)

    def close(self) -> None:
        for session in self._open.values():
            session.close()
        self.folder.close()
