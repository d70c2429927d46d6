"""Training and export of the one-pass model. Internal: the recipe is its only caller."""

from importlib.util import find_spec

from aspectlens.errors import AspectlensError

if not all(map(find_spec, ("torch", "transformers", "onnx"))):
    raise AspectlensError(
        'Training needs more packages. In a clone of aspectlens, run: pip install ".[train]"'
    )
