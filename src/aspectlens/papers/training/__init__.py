"""The one trainer of LGAJM, AARCNN and their baselines, with its data, vectors and export."""

from aspectlens.errors import require_extra

require_extra("train", "Training", ("torch", "onnx", "sklearn", "spacy", "vaderSentiment"))
