"""Reviews in; what people praise and complain about, out.

The names exported here are the public API. Everything in the subpackages is internal.
"""

from aspectlens.errors import AspectlensError
from aspectlens.inference.analyzer import Analyzer, load
from aspectlens.records import Opinion, Review, Span

__version__ = "0.1.0"
__all__ = ["Analyzer", "AspectlensError", "Opinion", "Review", "Span", "__version__", "load"]
