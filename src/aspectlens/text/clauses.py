"""Where a quote may begin and end."""

from aspectlens.text.sentences import Word

_MARKS = frozenset(",;:.!?()•|，、；：。！？（）،؛؟।¡¿")
_FOREIGN_CONTRASTS = """
    pero aunque però porém aber maar tetapi tapi fakat ancak nhưng avšak но однако але
    لكن ولكن लेकिन 하지만 แต่ 但 但是 不过 可是 しかし
"""
_FOREIGN_CONJUNCTIONS = "und oder oraz och và или и और 그리고 และ 而且"
_FOREIGN_NEGATIONS = """
    não nunca jamais pas nicht kein keine niet geen nie inte ikke tidak không не нет لا ليس لم
    ไม่ 不 没 没有 不是 不太 안 못
"""
_CONTRASTS = frozenset({"but", "however", "although", "though", *_FOREIGN_CONTRASTS.split()})
_CONJUNCTIONS = _CONTRASTS | {"and", "or", "&", "yet", *_FOREIGN_CONJUNCTIONS.split()}
_NEGATIONS = frozenset({"not", "no", "never", "cannot", "cant", "dont", "doesnt", "didnt", "wont"})
_NEGATIONS |= set(_FOREIGN_NEGATIONS.split())


def clause_around(words: list[Word], span: range) -> range:
    start, stop = span.start, span.stop
    while start and not _ends_a_clause(words[start - 1]):
        start -= 1
    while stop < len(words) and not _ends_a_clause(words[stop]):
        stop += 1
    return range(start, stop)


def with_its_negation(words: list[Word], start: int) -> int:
    """Where a quote must start so as not to drop a "not" that stands right before it."""
    while start and negates(words[start - 1].form.lower()):
        start -= 1
    return start


def without_conjunctions(words: list[Word], span: range) -> range:
    kept = [position for position in span if words[position].form.lower() not in _CONJUNCTIONS]
    return range(kept[0], kept[-1] + 1) if kept else range(0)


def separates(word: Word) -> bool:
    """Whether the word can stand between two items of a list."""
    return word.form[0] in _MARKS or word.form.lower() in _CONJUNCTIONS


def _ends_a_clause(word: Word) -> bool:
    return word.form[0] in _MARKS or word.form.lower() in _CONTRASTS


def negates(form: str) -> bool:
    return form in _NEGATIONS or form.endswith("n't")
