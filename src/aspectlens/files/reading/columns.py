"""Which columns hold the reviews."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property

from aspectlens.errors import listed
from aspectlens.files.reading.names import (
    Role,
    asks_for_a_view,
    meant_by,
    names_remarks,
    role_of,
    words_in,
)
from aspectlens.files.reading.rows import Row
from aspectlens.files.reading.source import Source
from aspectlens.files.values import is_given

_WORD = re.compile(r"[^\W\d_]{2,}")
_ADDRESS = re.compile(r"\S*(?:://|@)\S*")
_LIST_OR_OBJECT = re.compile(r"""\[\s*(u?['"{].*|\])|\{\s*['"].*""", re.S)
_PLACEHOLDER = re.compile(
    r"no (positive|negative)|there are no comments available for this review", re.I
)
_STEP_OF_A_SCALE = re.compile(
    r"(\d+\W+)?(very|somewhat|strongly|extremely|slightly|moderately|neither|not( at all| so)?)? ?"
    r"\w*(agree|satisfied|likely|important|neutral)( n?or \w+| at all)?|yes|no|true|false",
    re.I,
)
_OWNERS_WORDS = re.compile(
    r"^\W*(dear|hi|hello)\b|\bthank(s| you)\b.{0,20}\bfor\b"
    r"|\bwe(.re| are) (\w+ )?(sorry|glad|happy|pleased|delighted)|\bwe (apologi|appreciate)",
    re.I,
)
_RESPONSE = {"response", "resp"}
_OF_A_RESPONSE = _RESPONSE | {"review", "text", "body", "content", "message"}
_SAMPLE_CHARACTERS = 300
_FAR_MORE = 3  # times as much text


def column_names(sample: list[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in sample for name in row.cells))


def find_column(wanted: str, names: list[str], source: Source) -> str:
    found = meant_by(wanted, names)
    if len(found) != 1:
        raise source.error(f"it has no column {wanted!r}. Choose from {listed(found or names)}.")
    return found[0]


def is_answer(cell: object) -> bool:
    """False of a blank, of "N/A", and of what a site writes where the guest wrote nothing."""
    return is_given(cell) and not (isinstance(cell, str) and _PLACEHOLDER.fullmatch(cell.strip()))


class Column:
    """What a sample shows of a column. It has `texts` only if words are not the exception."""

    def __init__(self, name: str, sample: list[Row]) -> None:
        self.name, self.role = name, role_of(name)
        self.cells = [row.cells.get(name) for row in sample]
        answers = list(filter(is_answer, self.cells))
        strings = (cell[:_SAMPLE_CHARACTERS].strip() for cell in answers if isinstance(cell, str))
        texts = list(filter(_has_words, filter(None, strings)))
        self.is_empty = not answers
        self.texts = texts if len(texts) * 2 >= len(answers) else []
        self.distinct = set(self.texts)
        self.volume = sum(map(_word_count, self.distinct))

    @property
    def is_constant(self) -> bool:
        return len(self.distinct) == 1 < len(self.texts)

    @property
    def is_prose(self) -> bool:
        return bool(self.texts) and self.volume >= 2.5 * len(self.distinct)

    @cached_property
    def variety(self) -> float:
        """The share of the text that is no repeat. Ticked options come as a list in one cell."""
        parts = [part.strip() for text in self.texts for part in re.split("[;,]", text)]
        return sum(map(len, set(parts))) / max(1, sum(map(len, parts)))

    @cached_property
    def is_choice(self) -> bool:
        """A few short values over and over, such as a product's name or "Very satisfied"."""
        if 2 * len(list(filter(_STEP_OF_A_SCALE.fullmatch, self.distinct))) > len(self.distinct):
            return True
        is_short = self.volume < 5 * len(self.distinct)
        return self.variety <= 0.5 and is_short and not self._mostly(re.compile(r".*[.!]$").match)

    @property
    def is_open(self) -> bool:
        """Whether people wrote it in their own words."""
        return self.is_prose and not self.is_constant and not self.is_choice

    @property
    def reads_like_replies(self) -> bool:
        named = bool({"response", "answer"} & set(words_in(self.name)))
        return self._mostly(_OWNERS_WORDS.search, share=0.4 if named else 0.7)

    @property
    def is_markup(self) -> bool:
        return self._mostly(re.compile(r"<\w").match)

    def repeats(self, other: "Column") -> bool:
        """Whether its cells mostly contain the other's, as a copy or a joined column does."""
        pairs = [
            (own, others)
            for own, others in zip(self.cells, other.cells, strict=True)
            if isinstance(others, str) and is_answer(others)
        ]
        return 2 * sum(others.strip() in str(own) for own, others in pairs) > len(pairs)

    def _mostly(self, test: Callable[[str], object], share: float = 0.5) -> bool:
        return sum(bool(test(text)) for text in self.texts) > share * len(self.texts)


def choose_text_columns(sample: list[Row], names: list[str], source: Source) -> list[str]:
    """Every open question of a survey, or else the one column that looks most like reviews."""
    if len(names) == 1:
        return names
    columns = _without_replies([Column(name, sample) for name in names])
    if answers := _open_answers(columns):
        return [column.name for column in answers]
    candidates = next(filter(None, _candidates(columns)), [])
    if len(candidates) > 1:
        raise source.error(
            f"several columns could hold the reviews: {listed(c.name for c in candidates)}. "
            "Choose one with --text-column, or repeat the option to join several."
        )
    if not candidates:
        raise source.error(
            f"no column looks like review text. Name one of {listed(names)} with --text-column."
        )
    return [candidates[0].name]


def _without_replies(columns: list[Column]) -> list[Column]:
    kept = [column for column in columns if column.role != Role.REPLY]
    written = [c for c in kept if c.texts and not (c.is_constant or c.is_choice)]
    written = [c for c in written if c.role not in (Role.OTHER, Role.TITLE)]
    customers = [c for c in written if not (c.reads_like_replies or _is_named_response(c))]
    is_survey = any(words_in(column.name)[:1] == ["question"] for column in columns)

    def is_reply(column: Column) -> bool:
        if not _is_named_response(column):
            has_rival = column.role != Role.QUESTION and any(c.is_open for c in customers)
            return has_rival and column.reads_like_replies
        # A bare "response" is the customer's in a survey, and the owner's beside a review.
        reviews = (
            c.role != Role.UNKNOWN or (c.is_open and len(c.texts) > len(column.texts))
            for c in customers
        )
        return not is_survey and (column.reads_like_replies or any(reviews))

    return [column for column in kept if not is_reply(column)]


def _is_named_response(column: Column) -> bool:
    words = set(words_in(column.name))
    return column.role == Role.REVIEW and bool(words & _RESPONSE) and words <= _OF_A_RESPONSE


def _open_answers(columns: list[Column]) -> list[Column]:
    """With pros and cons or open questions, a column of plain comments is one more answer."""
    asked = [c for c in columns if c.role == Role.QUESTION and c.is_open and not _asks_a_fact(c)]
    sides = [c for c in columns if c.role == Role.SIDE and c.texts and not c.is_constant]
    sides = [column for column in sides if column.is_prose or not column.is_choice]
    asked += sides if len(sides) > 1 else [column for column in sides if column.is_open]
    unnamed = [c for c in columns if c.role == Role.UNKNOWN and c.is_open]
    remarks = [column for column in unnamed if names_remarks(column.name)]
    plain = [c for c in columns if c.role == Role.REVIEW and c.is_open]
    # Beside a plain column, "clean_comment" is more likely a copy of it than another question.
    asked += remarks if not plain and (asked or len(remarks) > 1) else []
    # Long options look like answers, until they are set beside answers that are never the same.
    most = max((c.variety for c in [*asked, *plain] if len(c.texts) >= 10), default=0)
    asked = [c for c in asked if c.role == Role.SIDE or c.variety > most / 3]
    if not plain and any(c.volume > _FAR_MORE * sum(a.volume for a in asked) for c in unnamed):
        return []
    plain = [c for c in _likeliest(plain) if not any(map(c.repeats, asked))]
    return [column for column in columns if column in asked or column in plain] if asked else []


def _asks_a_fact(column: Column) -> bool:
    """Such as which course was taken: it is answered in a few words."""
    return column.volume < 4 * len(column.distinct) and not asks_for_a_view(column.name)


def _candidates(columns: list[Column]) -> Iterator[list[Column]]:
    """Ever less likely sets of columns, of which the first that is not empty counts."""
    named = [column for column in columns if column.role == Role.REVIEW]
    unnamed = [column for column in columns if column.role in (Role.UNKNOWN, Role.QUESTION)]
    rivals = [column for column in unnamed if column.is_open]
    varied = [c for c in named if c.texts and not c.is_constant and not _is_dwarfed(c, rivals)]
    yield _likeliest([column for column in varied if column.is_prose])
    yield [column for column in varied if not column.is_choice and not rivals]
    yield _likeliest(rivals)
    yield [column for column in named if column.is_prose]
    yield [column for column in columns if column.role == Role.TITLE and column.is_open]
    yield [column for column in named if column.is_empty]
    yield [column for column in named if column.texts]
    worded = [c for c in columns if c.texts and c.role != Role.OTHER]
    yield [column for column in worded if not column.is_constant and not column.is_choice]
    yield [column for column in worded if column.is_prose]
    yield worded


def _is_dwarfed(column: Column, others: list[Column]) -> bool:
    """Nearly empty, beside a column that most people wrote in."""
    return any(
        len(other.texts) >= _FAR_MORE * len(column.texts)
        and other.volume >= _FAR_MORE * column.volume
        and other.variety > column.variety / 3
        for other in others
    )


def _likeliest(columns: list[Column]) -> list[Column]:
    """Without copies, raw HTML, and those that have far less to say than another."""
    columns = [column for column in columns if not column.is_markup] or columns
    originals = [column for column in columns if "original" in words_in(column.name)]
    most = max((column.volume for column in columns), default=0)
    kept: list[Column] = []
    for column in originals or columns:
        is_copy = any(earlier.repeats(column) for earlier in kept)
        if not is_copy and (originals or _FAR_MORE * column.volume > most):
            kept.append(column)
    return kept


def _has_words(text: str) -> bool:
    return bool(_WORD.search(_ADDRESS.sub("", text))) and not _LIST_OR_OBJECT.fullmatch(text)


def _word_count(text: str) -> float:
    # Scripts written without spaces have a word in about every two characters.
    if "\u2e80" <= text[0] <= "\ud7ff":
        return len(text) / 2
    return sum(bool(_WORD.search(token)) for token in text.split())
