"""A response's list of answers, as survey tools' APIs give it, as a field for each question."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from aspectlens.files.reading.names import CODE_SEPARATOR
from aspectlens.files.reading.paths import Cells, members_of
from aspectlens.files.reading.rows import Row, Rows
from aspectlens.files.values import as_text

_LISTS = ("answers", "questions", "fields", "pages")
_WORDINGS = ("question", "question_text", "questionText", "heading", "label")
_IDS = ("questionId", "question_id")
_ANSWERS = ("answer", "value", "response", "textAnswers", "answers")
_CONTENTS = ("simple_text", "text", "value", "label", "labels", "other", "answers")
_SAMPLE_ROWS = 300
_DEEPEST = 6


def with_answers_as_fields(rows: Rows) -> Rows:
    """Only where questions recur: a list of different questions is no survey."""
    asked: Counter[str] = Counter()
    for row in islice(rows(), _SAMPLE_ROWS):
        _spread(row.cells, asked)
    if asked.total() <= 1.5 * len(asked):
        return rows
    return lambda: (Row(row.place, _spread(row.cells, Counter())) for row in rows())


def _spread(node: Any, asked: Counter[str], depth: int = 0) -> Any:
    if depth > _DEEPEST or not isinstance(node, dict | list):
        return node
    if isinstance(node, list):
        return [_spread(member, asked, depth + 1) for member in node]
    fields: Cells = {}
    for key, value in node.items():
        if key in _LISTS and (answers := _answers_in(value, _titles(node))):
            asked.update(answers.keys())
            fields |= {f"{key}." * (name in node) + name: cell for name, cell in answers.items()}
        else:
            fields[key] = _spread(value, asked, depth + 1)
    return fields


def _titles(response: Cells) -> dict[str, str]:
    """Typeform's webhooks word the questions beside the answers."""
    match response:
        case {"definition": {"fields": [*fields]}}:
            return {str(f.get("id")): f.get("title", "") for f in fields if isinstance(f, dict)}
    return {}


def _answers_in(listing: Any, titles: dict[str, str]) -> Cells:
    """Each answer under its question; nothing, unless it is one person's answers."""
    entries = list(_entries(listing))
    questions = [_question(entry, titles) for entry in entries]
    if not all(questions) or any(map(_has_many_respondents, entries)):
        return {}
    if 2 * len(set(questions)) <= len(questions):
        return {}
    answers: Cells = {}
    for question, entry in zip(questions, entries, strict=True):
        own_key = [str(entry.get("type"))] if "field" in entry else []
        if keys := [key for key in (*own_key, *_ANSWERS) if key in entry]:
            name = f"{question} ({len(answers) + 1})" if question in answers else question
            answers[name] = _content(entry[keys[0]])
    return answers


def _entries(listing: Any) -> Iterator[Any]:
    for entry in members_of(list(listing.values()) if isinstance(listing, dict) else listing):
        is_page = isinstance(entry, dict) and isinstance(entry.get("questions"), list)
        yield from entry["questions"] if is_page else [entry]


def _question(entry: Any, titles: dict[str, str]) -> str:
    """An answer's question in words, or else as a code: the kind of field, and its id."""
    match entry:
        case {"field": {"id": code, **field}}:  # Typeform
            wording = field.get("title") or titles.get(str(code))
            return as_text(wording) or _coded(field.get("type"), field.get("ref") or code)
        case {"type": str(kind), "text": str(wording)} if kind.startswith("control_"):  # Jotform
            return wording or kind
        case dict():
            wordings = [entry[key] for key in _WORDINGS if isinstance(entry.get(key), str)]
            codes = [entry[key] for key in (*_IDS, *["id"] * ("answers" in entry)) if key in entry]
            return next(filter(None, wordings), _coded(None, codes[0]) if codes else "")
    return ""


def _coded(kind: object, code: object) -> str:
    return f"{kind or 'question'}{CODE_SEPARATOR}{code}"


def _has_many_respondents(entry: Cells) -> bool:
    """SurveyMonkey lists one person's ticks and parts, each with an id of its own."""
    answers = entry.get("answers")
    if not isinstance(answers, list) or len(answers) < 2:
        return False
    return not all(
        isinstance(a, dict) and {"choice_id", "row_id", "other_id"} & {*a} for a in answers
    )


def _content(answer: Any) -> Any:
    if isinstance(answer, dict):
        return next((_content(answer[key]) for key in _CONTENTS if key in answer), answer)
    if isinstance(answer, list):
        parts = [part for part in map(_content, answer) if not isinstance(part, dict)]
        return parts[0] if len(parts) == 1 else "; ".join(map(as_text, parts))
    return answer
