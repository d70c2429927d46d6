"""Training and export: the one-pass model here, and the papers' models in `papers/`."""

from aspectlens.errors import require_extra

_NEEDED = ("torch", "transformers", "onnx", "sklearn", "spacy", "vaderSentiment")

require_extra("train", "Training", _NEEDED)
