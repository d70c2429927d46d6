"""Headers of more than one row, as survey tools write them."""

import re

from aspectlens.files.reading.names import CODE_SEPARATOR, folded, is_prompt, is_question_code

_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']""")
# What SurveyMonkey writes under a question that has no parts.
_KINDS_OF_ANSWER = ("response", "openendedresponse")
_NO_NAME = re.compile(r"(Unnamed: \d+)?")


def is_import_row(cells: list[str]) -> bool:
    """Qualtrics' third row, which tells its own importer what each column is."""
    return 2 * sum(bool(_IMPORT_ID.match(cell)) for cell in cells) > sum(map(bool, cells))


def names_from_two_rows(upper: list[str], lower: list[str], below: list[list[str]]) -> list[str]:
    """The columns' names, or none if the lower row is no part of the header."""
    width = max(len(upper), len(lower))
    upper, lower = ([*row, *[""] * (width - len(row))] for row in (upper, lower))
    if width < 2 or upper == lower:
        return []
    if _words_the_codes(upper, lower, below):
        return list(map(_coded_name, upper, lower))
    upper = ["" if _NO_NAME.fullmatch(name) else name for name in upper]
    return _part_names(upper, lower) if _lists_the_parts(upper, lower, below) else []


def _words_the_codes(codes: list[str], labels: list[str], below: list[list[str]]) -> bool:
    """Qualtrics has "StartDate" and "Q1" over "Start Date" and the question."""
    if below and is_import_row(below[0]):
        return True
    pairs = [(code, label) for code, label in zip(codes, labels, strict=True) if code]
    if len(pairs) < 2 or not all(label and not _is_number(label) for _, label in pairs):
        return False
    spaced = [(code, label) for code, label in pairs if " " in label and " " not in code]
    echoes = sum(folded(code) == folded(label) for code, label in spaced)
    asked = [is_prompt(label) for code, label in pairs if is_question_code(code)]
    all_ask = len(asked) == len(pairs) and all(label.endswith("?") for _, label in pairs)
    return echoes > 1 or all_ask or (any(asked) and (echoes > 0 or _has_numbers(below)))


def _coded_name(code: str, label: str) -> str:
    is_wording = is_prompt(label) or len(label.split()) > 3 or any(map(str.isdigit, code))
    if not code or not label or not is_wording or folded(code) == folded(label):
        return code or label
    return code + CODE_SEPARATOR + label


def _lists_the_parts(questions: list[str], parts: list[str], below: list[list[str]]) -> bool:
    """SurveyMonkey leaves the second row blank under its own columns, such as ids and dates."""
    if sum(map(bool, questions)) < 2:
        return False
    if _KINDS_OF_ANSWER[1] in map(folded, parts):
        return True
    if not questions[0] or parts[0]:
        return False
    kinds = sum(folded(part) in _KINDS_OF_ANSWER for part in parts)
    opening = [row[:3] for row in below]
    opens_blank = not any(parts[:3]) and bool(below) and all(map(all, opening))
    spreads = any(part and not question for question, part in zip(questions, parts, strict=True))
    repeats = len(set(filter(None, parts))) < sum(map(bool, parts))
    return kinds > 0 or (opens_blank and _has_numbers(opening) and (spreads or repeats))


def _part_names(questions: list[str], parts: list[str]) -> list[str]:
    """A question stands only over the first of its parts."""
    names, question = [], ""
    for heading, part in zip(questions, parts, strict=True):
        question = heading or question
        is_part = part and folded(part) not in _KINDS_OF_ANSWER
        names.append(f"{question} - {part}" if is_part else heading)
    return names


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"\d[\d.,/: TAPM-]*", cell))


def _has_numbers(rows: list[list[str]]) -> bool:
    """Whether some column has a number or a date in every row."""
    return any(all(map(_is_number, column)) for column in zip(*rows, strict=False))
