"""What each paper compares, on which data, and the figures that were published."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from aspectlens.errors import AspectlensError, listed
from aspectlens.papers.runtime.questions import Subject
from aspectlens.papers.training.settings import SettingName


class Entrant(NamedTuple):
    """A row of a comparison. `published` is its accuracy on each of the study's data sets."""

    architecture: str
    published: tuple[float, ...] = ()
    published_f1: tuple[float, ...] = ()
    setting: SettingName = "tuned"

    @property
    def name(self) -> str:
        return self.architecture + (" (paper)" if self.setting == "paper" else "")


class DataSet(NamedTuple):
    """`spans` is the set that gives the opinion words for the same sentences, if there is one."""

    title: str
    name: str
    spans: str | None


@dataclass(frozen=True)
class Study:
    """`name` is also the architecture of the paper's own model, which runs first."""

    name: str
    subject: Subject
    data_sets: tuple[DataSet, ...]
    own: tuple[Entrant, ...]
    baselines: tuple[Entrant, ...]

    @property
    def entrants(self) -> tuple[Entrant, ...]:
        return self.own + self.baselines

    def narrowed(self, architectures: Sequence[str]) -> tuple[Entrant, ...]:
        compared = dict.fromkeys(entrant.architecture for entrant in self.entrants)
        if (unknown := set(architectures) - set(compared)) or not architectures:
            raise AspectlensError(
                f"The paper compares no model {listed(sorted(unknown))}. "
                f"Give --models some of: {','.join(compared)}"
            )
        return tuple(entrant for entrant in self.entrants if entrant.architecture in architectures)


LGAJM = Study(
    "lgajm",
    "target",
    (
        DataSet("restaurants", "semeval14-restaurant", "aste-restaurant14"),
        DataSet("laptops", "semeval14-laptop", "aste-laptop14"),
    ),
    (Entrant("lgajm"), Entrant("lgajm", setting="paper"), Entrant("lam"), Entrant("gam")),
    (
        Entrant("svm", (80.2, 70.5)),
        Entrant("td-lstm", (75.6, 68.1)),
        Entrant("tc-lstm"),
        Entrant("ae-lstm"),
        Entrant("atae-lstm", (77.2, 68.7)),
        Entrant("memnet", (81.0, 72.2)),
        Entrant("ian", (78.6, 72.1)),
        Entrant("ram", (80.2, 74.5)),
        Entrant("pban", (81.2, 74.1)),
    ),
)
AARCNN = Study(
    "aarcnn",
    "topic",
    (
        DataSet("restaurants", "semeval16-restaurant", "asqp-restaurant16"),
        DataSet("cameras", "semeval16-camera-zh", None),
    ),
    (
        Entrant("aarcnn", (79.04, 86.75), (84.00, 89.80)),
        Entrant("aarcnn", (79.04, 86.75), (84.00, 89.80), "paper"),
        Entrant("aarcnn-printed", (79.04, 86.75), (84.00, 89.80)),
        Entrant("aarcnn-one-way", (78.67, 86.40), (83.65, 89.52)),
    ),
    (
        Entrant("lstm", (74.21, 84.59), (81.55, 87.90)),
        Entrant("td-lstm", (75.67, 85.43), (82.75, 88.93)),
        Entrant("at-lstm", (76.43, 86.28), (83.24, 89.28)),
        Entrant("at-cnn", (76.08, 85.97), (83.11, 89.23)),
        Entrant("rcnn-lstm", (78.59, 86.32), (83.58, 89.41)),
    ),
)
STUDIES = {study.name: study for study in (LGAJM, AARCNN)}
