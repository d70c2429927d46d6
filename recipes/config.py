"""The settings of one run of the recipe."""

import os
from dataclasses import dataclass
from pathlib import Path

import torch

MODEL_LABELLED = Path(__file__).parent / "model-labelled"


@dataclass(frozen=True)
class Budget:
    """The steps of each stage, and the sentences or phrases in a step."""

    teacher_steps: int
    student_steps: int
    student_sentences: int
    imitation_steps: int
    topic_steps: int
    quote_steps: int
    quote_phrases: int
    translations: int = 0
    native_steps: int = 0
    shrinking_steps: int = 100  # with none, the model stays whole


# Training from the pretrained encoder is for a GPU. The other two are for a CPU.
_FROM_PRETRAINED = Budget(2_000, 6_000, 512, 1_000, 6_500, 10_000, 512)
_FROM_A_MODEL = Budget(0, 4_000, 32, 0, 1_200, 3_000, 128)
_MULTILINGUAL = Budget(
    0, 3_200, 32, 150, 800, 1_600, 128, translations=32_000, native_steps=3_600, shrinking_steps=0
)


@dataclass(frozen=True)
class Config:
    """Encoders are Hugging Face names or folders. `scale` multiplies all steps.

    With `start`, training goes on from that model folder, which also takes the teacher's place.
    The multilingual model has an encoder of its own, so `start` is only its teacher.
    """

    data: Path
    work: Path = Path(".cache/recipe")
    labels: Path = MODEL_LABELLED
    name: str = "default-en-5"
    encoder: str = "sentence-transformers/all-MiniLM-L12-v2"
    teacher: str = "FacebookAI/roberta-large"
    quote_encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    start: Path | None = None
    multilingual: bool = False
    scale: float = 1.0
    seed: int = 1

    @property
    def budget(self) -> Budget:
        if self.multilingual:
            return _MULTILINGUAL
        return _FROM_A_MODEL if self.start else _FROM_PRETRAINED

    @property
    def device(self) -> str:
        return "cuda" if torch.cuda.is_available() else "cpu"

    @property
    def loaders(self) -> int:
        """Processes that prepare batches. A CPU is better spent on the steps."""
        return 0 if self.device == "cpu" else min(os.cpu_count() or 1, 12)

    @property
    def steps_per_checkpoint(self) -> int:
        return 100 if self.device == "cpu" else 2_000

    def scaled(self, count: int) -> int:
        return count and max(round(count * self.scale), 2)
