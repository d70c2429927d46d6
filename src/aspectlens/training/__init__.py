"""Training and export: the one-pass model here, and the papers' models in `papers/`."""

from importlib.util import find_spec

from aspectlens.errors import AspectlensError

_NEEDED = ("torch", "transformers", "onnx", "sklearn", "spacy", "vaderSentiment")

if not all(map(find_spec, _NEEDED)):
    raise AspectlensError(
        'Training needs more packages. In a clone of aspectlens, run: pip install ".[train]"'
    )
