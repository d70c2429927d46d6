"""What each paper compares, on which data, and the figures that were published."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from aspectlens.errors import AspectlensError, listed
from aspectlens.papers.runtime.queries import Subject
from aspectlens.papers.training.settings import SettingName


class System(NamedTuple):
    """A row of a comparison. `published` is its accuracy on each of the study's data sets."""

    architecture: str
    published: tuple[float, ...] = ()
    published_f1: tuple[float, ...] = ()
    setting: SettingName = "tuned"

    @property
    def name(self) -> str:
        return self.architecture + (" (paper)" if self.setting == "paper" else "")


class DataSet(NamedTuple):
    """A data set of a study. `spans` names a set with the same sentences' opinion words.

    `corpus` names unlabelled reviews to train its word vectors on.
    """

    title: str
    name: str
    spans: str | None
    corpus: str | None = None


@dataclass(frozen=True)
class Study:
    """A paper's comparison. `name` is also the architecture of its own model, which runs first."""

    name: str
    subject: Subject
    data_sets: tuple[DataSet, ...]
    own: tuple[System, ...]
    baselines: tuple[System, ...]

    @property
    def systems(self) -> tuple[System, ...]:
        return self.own + self.baselines

    def narrowed(self, architectures: Sequence[str]) -> tuple[System, ...]:
        compared = dict.fromkeys(system.architecture for system in self.systems)
        if (unknown := set(architectures) - set(compared)) or not architectures:
            raise AspectlensError(
                f"The paper compares no model {listed(sorted(unknown))}. "
                f"Give --models some of: {','.join(compared)}"
            )
        return tuple(system for system in self.systems if system.architecture in architectures)


LGAJM = Study(
    "lgajm",
    "target",
    (
        DataSet("restaurants", "semeval14-restaurant", "aste-restaurant14"),
        DataSet("laptops", "semeval14-laptop", "aste-laptop14"),
    ),
    (System("lgajm"), System("lgajm", setting="paper"), System("lam"), System("gam")),
    (
        System("svm", (80.2, 70.5)),
        System("td-lstm", (75.6, 68.1)),
        System("tc-lstm"),
        System("ae-lstm"),
        System("atae-lstm", (77.2, 68.7)),
        System("memnet", (81.0, 72.2)),
        System("ian", (78.6, 72.1)),
        System("ram", (80.2, 74.5)),
        System("pban", (81.2, 74.1)),
    ),
)
AARCNN = Study(
    "aarcnn",
    "topic",
    (
        DataSet("restaurants", "semeval16-restaurant", "asqp-restaurant16"),
        DataSet("cameras", "semeval16-camera-zh", None, "shopping-zh"),
    ),
    (
        System("aarcnn", (79.04, 86.75), (84.00, 89.80)),
        System("aarcnn", (79.04, 86.75), (84.00, 89.80), "paper"),
        System("aarcnn-printed", (79.04, 86.75), (84.00, 89.80)),
        System("aarcnn-one-way", (78.67, 86.40), (83.65, 89.52)),
    ),
    (
        System("lstm", (74.21, 84.59), (81.55, 87.90)),
        System("td-lstm", (75.67, 85.43), (82.75, 88.93)),
        System("at-lstm", (76.43, 86.28), (83.24, 89.28)),
        System("at-cnn", (76.08, 85.97), (83.11, 89.23)),
        System("rcnn-lstm", (78.59, 86.32), (83.58, 89.41)),
    ),
)
STUDIES = {study.name: study for study in (LGAJM, AARCNN)}
