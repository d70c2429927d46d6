"""The settings of one run of the recipe."""

import os
from dataclasses import dataclass
from pathlib import Path

import torch

MODEL_LABELLED = Path(__file__).parent / "model-labelled"


@dataclass(frozen=True)
class Config:
    """`encoder` and `teacher` are Hugging Face names or folders. `scale` multiplies all steps."""

    data: Path
    work: Path = Path(".cache/recipe")
    labels: Path = MODEL_LABELLED
    name: str = "default-en-4"
    encoder: str = "sentence-transformers/all-MiniLM-L12-v2"
    teacher: str = "FacebookAI/roberta-large"
    scale: float = 1.0
    seed: int = 1

    @property
    def device(self) -> str:
        return "cuda" if torch.cuda.is_available() else "cpu"

    @property
    def loaders(self) -> int:
        """Processes that prepare batches. A CPU is better spent on the steps."""
        return 0 if self.device == "cpu" else min(os.cpu_count() or 1, 12)

    @property
    def steps_per_checkpoint(self) -> int:
        return 20 if self.device == "cpu" else 2_000

    def scaled(self, count: int) -> int:
        return max(round(count * self.scale), 2)
