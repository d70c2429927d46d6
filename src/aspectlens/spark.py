"""Opinions as a column of a Spark DataFrame. PySpark is imported on the first call."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from aspectlens.errors import AspectlensError, listed, require_extra
from aspectlens.files.fields import OPINION_FIELDS
from aspectlens.inference.loading import AnyModel, load_model, read_model
from aspectlens.inference.request import Request
from aspectlens.inference.topics.definitions import TopicsArgument, as_topics
from aspectlens.inference.workers import in_chunks
from aspectlens.records import Review, Span, answering

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

__all__ = ["analyze"]

_OPINIONS = "opinions"
# Spark keeps its Python workers between tasks, and each keeps the model that it used last.
_loaded: dict[str, AnyModel] = {}


def analyze(
    frame: "DataFrame",
    column: str,
    *,
    topics: TopicsArgument | None = None,
    topic_threshold: float | None = None,
    mentions: bool = False,
    question: str | None = None,
    language: str | None = None,
    model: str | os.PathLike[str] | None = None,
    status_column: str | None = None,
) -> "DataFrame":
    """The frame with a column `opinions`, which holds the record's list for each row's text.

    A topic file and a `model` folder are read here and sent along. `status_column` names a
    further column, which tells a review that was skipped from one without opinions.
    """
    require_extra("spark", "Spark", ("pyspark", "pyarrow", "pandas"))
    from pyspark.sql import types

    position = _position_of(column, frame)
    if not isinstance(question, str | None):
        raise AspectlensError(f"question must be a str or None, not {type(question).__name__}.")
    added = [types.StructField(_OPINIONS, _opinions_type())]
    added += [types.StructField(status_column, types.StringType())] if status_column else []
    taken = {name.lower() for name in frame.columns}
    for field in added:
        if field.name.lower() in taken:
            raise AspectlensError(f"The frame has a column {field.name!r} already. Rename it.")
        taken.add(field.name.lower())
    request = Request(as_topics(topics), topic_threshold, mentions, language)
    start = load_model if model is None else read_model(Path(model))
    tried = start()
    tried.require_analysis(request)
    task = _Task(start, tried.digest, request, question, position, status_column)
    # `mapInArrow` looks columns up by name, and fails on a name with a dot or one that is repeated.
    plain = frame.toDF(*(f"{_OPINIONS}_input_{number}" for number in range(len(frame.columns))))
    found = plain.mapInArrow(task.run, types.StructType([*plain.schema.fields, *added]))
    return found.toDF(*frame.columns, *(field.name for field in added))


@dataclass(frozen=True)
class _Task:
    start: Callable[[], AnyModel]
    digest: str
    request: Request
    question: str | None
    position: int
    status_column: str | None

    def run(self, batches: Any) -> Iterator[Any]:
        import pyarrow
        from pyspark.sql.pandas.types import to_arrow_type

        work = partial(self._model().analyze, request=self.request)
        for batch in batches:
            # Spark's strings may hold bytes that are no UTF-8.
            cells = batch.column(self.position).cast(pyarrow.large_binary()).to_pylist()
            texts = ((cell or b"").decode("utf-8", "replace") for cell in cells)
            reviews = (answering(Review(text), self.question) for text in texts)
            records = [review.to_dict() for review in in_chunks(work, reviews, workers=1)]
            opinions = [record[_OPINIONS] for record in records]
            added = {_OPINIONS: pyarrow.array(opinions, to_arrow_type(_opinions_type()))}
            if self.status_column:
                statuses = [record["status"] for record in records]
                added[self.status_column] = pyarrow.array(statuses, pyarrow.string())
            names = [*batch.schema.names, *added]
            yield pyarrow.RecordBatch.from_arrays([*batch.columns, *added.values()], names)

    def _model(self) -> AnyModel:
        if self.digest not in _loaded:
            _loaded.clear()
            model = self.start()
            _loaded[model.digest] = model
        if self.digest not in _loaded:
            raise AspectlensError(
                "An executor has another bundled model than the driver. "
                "Install the same release of aspectlens on all of them."
            )
        return _loaded[self.digest]


def _position_of(column: str, frame: "DataFrame") -> int:
    """The column's position: by its very name, or else in any letter case, as Spark finds it."""
    from pyspark.sql import types

    if not hasattr(type(frame), "mapInArrow") or not isinstance(column, str):
        raise AspectlensError('Give a Spark DataFrame and the name of a column, as in "review".')
    names = frame.columns
    found = [i for i, name in enumerate(names) if name == column]
    found = found or [i for i, name in enumerate(names) if name.lower() == column.lower()]
    if len(found) != 1:
        problem = "several columns" if found else "no column"
        raise AspectlensError(f"The frame has {problem} {column!r}. It has {listed(names)}.")
    kind = frame.schema.fields[found[0]].dataType
    if not isinstance(kind, types.StringType | types.NullType):
        raise AspectlensError(
            f"The column {column!r} holds {kind.simpleString()}, not text. Cast it to string."
        )
    return found[0]


def _opinions_type() -> Any:
    from pyspark.sql import types

    text, offset, share = types.StringType(), types.IntegerType(), types.DoubleType()
    span = types.StructType().add("text", text).add("start", offset).add("end", offset)
    by_type = {Span: span, float: share}
    fields = [types.StructField(f.name, by_type.get(f.type, text)) for f in OPINION_FIELDS]
    return types.ArrayType(types.StructType(fields))
