"""Reviews in; what people praise and complain about, out.

The names exported here, with `report.summarize` and `spark.analyze`, are the public API.
The rest is internal.
"""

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
