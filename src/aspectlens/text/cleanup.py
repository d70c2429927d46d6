"""Clean-up that keeps the text's length, so an offset into the result is one into the input."""

import html

import regex

# Stands where a character was taken out. It neither splits a word nor counts as part of one.
FILLER = "\0"

_BLOCK_TAGS = "br|p|div|li|ul|ol|tr|td|th|table|h[1-6]|hr|blockquote"
_INLINE_TAGS = "a|b|i|u|s|em|strong|span|font|img|small|sup|sub|code|html|body"
_TAG = regex.compile(rf"</?(?:({_BLOCK_TAGS})|{_INLINE_TAGS})(?:/|\s[^<>]{{0,300}})?>", regex.I)
_ENTITY = regex.compile(r"&(?:amp;)?(#\d{1,7}|#x[0-9a-f]{1,6}|[a-z][a-z0-9]{1,9});", regex.I)
_TERMINAL_CODE = regex.compile(r"\x1b\[[0-9;?]{0,32}[A-Za-z]")
_UNREADABLE = regex.compile(r"[[\p{Cc}\p{Cs}\u200b]--[\n\r\x85]]", regex.V1)
_INVISIBLE = regex.compile(r"[\xad\u200c\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_SPACED_CONTRACTION = regex.compile(r"(?<=\p{L}) (?:n't|' ?(?:t|s|m|d|ve|re|ll))\b", regex.I)
_JOINT = regex.compile(r"[_/\\-]+|(?<=[a-z]{2})(?=[A-Z][a-z])")
_PLAIN_FORMS = str.maketrans("’‘´`“”„\r\x85\u2028\u2029", "''''\"\"\"\n\n\n\n")


def clean(text: str) -> str:
    """Blank out markup and control codes, and spell quotes and contractions one way."""
    text = _TERMINAL_CODE.sub(lambda code: " " * len(code[0]), text)
    text = _UNREADABLE.sub(" ", text)
    text = _TAG.sub(lambda tag: ("\n" if tag[1] else " ") * len(tag[0]), text)
    text = _ENTITY.sub(_decode_entity, text)
    text = _INVISIBLE.sub(FILLER, text).translate(_PLAIN_FORMS)
    return _SPACED_CONTRACTION.sub(lambda ending: ending[0].replace(" ", FILLER), text)


def is_blank(text: str) -> bool:
    """Whether nothing is left once spaces and markup are gone."""
    return not clean(text).replace(FILLER, "").strip()


def _decode_entity(entity: regex.Match[str]) -> str:
    character = html.unescape(f"&{entity[1]};")
    if len(character) != 1:
        return entity[0]
    if character.isspace() or not character.isprintable():
        return " " * len(entity[0])
    return character.ljust(len(entity[0]), FILLER)


def spoken(name: str) -> str:
    """The words of a name in code's spelling, such as `Negative_Review` or `styleOptions`."""
    return _JOINT.sub(" ", name)


def readable(text: str) -> str:
    """The words on one line, without markup. Offsets into the text do not hold for them."""
    return " ".join(clean(text).replace(FILLER, "").split())


def plain_words(text: str) -> str:
    """The same for words that differ only in case, spacing or markup."""
    return readable(text).lower()
