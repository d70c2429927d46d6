"""Reviews in; what people praise and complain about, out.

The names exported here, with `report.summarize` and `spark.analyze`, are the public API.
The rest is internal.
"""

from importlib import import_module

TYPE_CHECKING = False  # importing `typing` would lengthen the time in which Ctrl-C is not handled
if TYPE_CHECKING:
    from aspectlens import report, spark
    from aspectlens.errors import AspectlensError
    from aspectlens.inference.analyzer import Analyzer, load
    from aspectlens.records import Opinion, Review, Span

__version__ = "0.1.0"
__all__ = [
    "Analyzer",
    "AspectlensError",
    "Opinion",
    "Review",
    "Span",
    "__version__",
    "load",
    "report",
    "spark",
]

# Each name is imported on first use, so that the command can handle Ctrl-C from its start.
_HOMES = {
    "AspectlensError": "errors",
    **dict.fromkeys(["Analyzer", "load"], "inference.analyzer"),
    **dict.fromkeys(["Opinion", "Review", "Span"], "records"),
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name in _HOMES:
            return getattr(import_module(f"aspectlens.{_HOMES[name]}"), name)
        if name in __all__:
            return import_module(f"aspectlens.{name}")
        raise AttributeError(f"module 'aspectlens' has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})
