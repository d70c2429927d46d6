"""What a column's name says about its content."""

from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache

import regex

from aspectlens.files.reading.glossary import in_english

# Stands between a survey's code for a question and its wording: "Q2 | What went wrong?"
CODE_SEPARATOR = " | "


def _words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


_TEXT = _words("""
    review text content body comment feedback verbatim message opinion sentence tweet response
    answer complaint remark testimonial narrative snippet
    reseña comentario opinión opinione texto comentário avis commentaire texte kommentar rezension
    recensione commento testo recensie отзыв текст комментарий 评论 评价 内容 レビュー コメント 리뷰
""")
_QUALIFYING = _words("""
    customer consumer user client guest patient employee reviewer verified full raw original main
    product app detailed detail free open ended survey written additional your the of description
    published
""")
_TITLE = _words("title headline heading subject summary titre titel título titulo titolo")
_LOOSE_TEXT = _words("""
    caption note post quote translated translation clean cleaned column data word input document doc
    line item entry
""")
_OTHER = _words("""
    id name username nickname author date time url link address location city country email phone
    rating star score variation category product style tag type device job position question query
    place business company hotel room brand model bio specification
""")
_OWNER = _words("""
    owner developer dev management manager mgmt host seller vendor merchant admin agent internal
    propietario propriétaire proprietário proprietario inhaber владельца
""")
_OWNERS_SIDE = _words("""
    company business hotel property restaurant employer brand store shop
    alojamiento empresa établissement entreprise unterkunft unternehmen acomodação struttura
""")
_ANSWER = _words("response answer respuesta réponse antwort resposta risposta ответ")
_SIDE = _words("""
    pro con like liked dislike disliked positive negative good bad best worst advantage
    disadvantage strength weakness plus minus love hate
    positivo negativo positiva negativa positif négatif positiv negativ contra contro ventaja
    desventaja avantage inconvénient vorteile nachteile достоинства недостатки плюсы минусы
""")
_ASKING = _words("""
    what why how please tell describe explain share anything improve improved improvement
    suggestion suggest advice reason wish
""")
_VIEW = _words("""
    think thought feel experience enjoy enjoyed well better change differently else why reason
    improve improved improvement suggestion suggest advice wish comment feedback opinion review
""")
_REMARKS = _words("comment feedback remark")
_FURTHER = _words("additional other further any final general")
# The last step of a path such as "content.label" only wraps the value.
_WRAPPERS = _words("label value $t #text _text string")
_RUN_TOGETHER = regex.compile(rf"(?:(?:{'|'.join(_TEXT | _QUALIFYING)})s?)+")
_WORD = regex.compile(r"\p{Lu}?\p{Ll}+|\p{L}+?(?=\p{Lu}\p{Ll}|\P{L}|$)")
_CODE = regex.compile(r"(?:q|qid|question)[ _]?\d[\w.#]*", regex.I)
_PERSONAL = regex.compile(
    r"\b(?:(?:your|first|last|full)(?: \w+)? (?:name|title|role|occupation|position|address|number)"
    r"|name of|e-?mail address|postcode|zip code|please specify|where do you live)\b",
    regex.I,
)
# Typeform's kinds of field in which nobody writes a view. They stand as a column's code.
_CLOSED_FIELDS = _words("multiple_choice picture_choice dropdown ranking email website file_upload")
_PATH_TO_A_WORDING = regex.compile(r"^(?:[a-z]\w+\.)+(?=[\p{Lu}¿]\S* )")
_LONGEST_NAME = 40


class Role(Enum):
    """What a column holds, going by its name alone."""

    REVIEW = auto()  # "Review", "attributes.body"
    SIDE = auto()  # "cons", "Negative_Review"
    QUESTION = auto()  # "What could we do better?", "Q7", "suggestions"
    TITLE = auto()  # "headline"
    REPLY = auto()  # "owner_answer", "replyContent"
    OTHER = auto()  # "product_name", "What is your name?"
    UNKNOWN = auto()


def folded(name: str) -> str:
    """The same for "Review Text" and "review_text"."""
    return regex.sub(r"[\s_.-]+", "", name).casefold()


def words_in(name: str) -> list[str]:
    """The same for "reviewDate" and "Review date"."""
    return [word.lower() for word in _WORD.findall(in_english(name))]


def names_text(name: str) -> bool:
    """True of "verified_reviews" and "REVIEWTEXT", but not of "review_date" or "Reviewer"."""
    letters = folded(in_english(name))
    if len(letters) > _LONGEST_NAME or name.rstrip().endswith("."):
        return False
    rest = letters.replace("reviewer", "")
    return bool(_RUN_TOGETHER.fullmatch(letters)) and any(word in rest for word in _TEXT)


def is_question_code(name: str) -> bool:
    return bool(_CODE.fullmatch(_steps(name)[-1]) or _CODE.fullmatch(name))


def is_prompt(text: str) -> bool:
    """Whether it reads as a survey's question, with a question mark or without."""
    words = words_in(text)
    return "?" in text or "？" in text or (len(words) > 2 and words[0] in _ASKING)


def asks_for_a_view(name: str) -> bool:
    """True of "What did you like?", but not of "Which course did you take?"."""
    return bool(_singulars(name) & (_VIEW | _SIDE))


@lru_cache(maxsize=5_000)
def role_of(name: str) -> Role:
    wording = _wording(name)
    *outer, last = _steps(wording)
    words, outer_words = _singulars(last), _singulars(" ".join(outer))
    if not is_prompt(wording) and _names_a_reply(words | outer_words):
        return Role.REPLY
    if name.rpartition(CODE_SEPARATOR)[0].rpartition(".")[2] in _CLOSED_FIELDS:
        return Role.OTHER
    if is_prompt(wording) or len(wording.split()) > 4:
        is_personal = _PERSONAL.search(wording) and not asks_for_a_view(wording)
        return Role.OTHER if is_personal or "all that apply" in wording.lower() else Role.QUESTION
    if names_text(wording) or names_text(last):
        if words & _FURTHER:
            return Role.QUESTION
        if outer and (role := role_of(outer[-1])) in (Role.TITLE, Role.SIDE, Role.OTHER):
            return Role.REVIEW if names_text(wording) else role
        return Role.REVIEW
    if (words & _OTHER and _head_noun(last) not in _TEXT | _ASKING) or _PERSONAL.search(wording):
        return Role.OTHER
    if words & _TITLE:
        return Role.TITLE
    if words & _SIDE and not words & _LOOSE_TEXT:
        return Role.SIDE
    asks = words & _ASKING or (words & _FURTHER and words & _TEXT)
    return Role.QUESTION if asks or is_question_code(name) or wording != name else Role.UNKNOWN


def names_remarks(name: str) -> bool:
    """True of "Food comments" and "room_feedback"."""
    return _head_noun(name) in _REMARKS


def question_in(name: str) -> str | None:
    """A header is the question that its cells answer, unless it only names the review."""
    wording = _wording(name)
    role = role_of(name)
    last = _steps(wording)[-1]
    is_general = _singulars(last) <= _TEXT | _QUALIFYING | _LOOSE_TEXT | _WRAPPERS
    only_names = role == Role.UNKNOWN and (is_general or _head_noun(last) in _TEXT - _REMARKS)
    return None if only_names or role in (Role.REVIEW, Role.TITLE) else wording


def matching(wanted: str, names: Iterable[str]) -> list[str]:
    """The name itself, or else the names that differ from it only in case and spacing."""
    alike = [name for name in names if folded(name) == folded(wanted)]
    return [wanted] if wanted in alike else alike


def meant_by(wanted: str, names: Iterable[str]) -> list[str]:
    """The columns that an option may mean: "body" finds "attributes.body", "Q2" its question."""
    names = list(names)
    loose = [n for n in names if matching(wanted, _short_forms(n)) or wanted.endswith(f".{n}")]
    fewest_steps = min((len(_steps(name)) for name in loose), default=0)
    return matching(wanted, names) or [name for name in loose if len(_steps(name)) == fewest_steps]


def _wording(name: str) -> str:
    """A name without its code, or without the path before a question."""
    wording = name.rpartition(CODE_SEPARATOR)[2]
    bare = _PATH_TO_A_WORDING.sub("", wording)
    return bare if is_prompt(bare) else wording


def _short_forms(name: str) -> list[str]:
    steps = _steps(name)
    endings = [".".join(steps[start:]) for start in range(len(steps))]
    return [*name.split(CODE_SEPARATOR), _wording(name), *endings]


def _steps(name: str) -> list[str]:
    """A nested field's path. Scrapers' CSV files write it with slashes."""
    steps = [name] if " " in name else regex.split(r"[./](?=[^\d./])", name)
    return steps[:-1] if len(steps) > 1 and steps[-1] in _WRAPPERS else steps


def _singulars(name: str) -> set[str]:
    return {w if w.endswith(("ss", "us")) else w.removesuffix("s") for w in words_in(name)}


def _head_noun(name: str) -> str:
    return "".join(words_in(name)[-1:]).removesuffix("s")


def _names_a_reply(words: set[str]) -> bool:
    """The manager's comment is a reply. A comment on, or for, the manager is none."""
    answers = words & _ANSWER and words & (_OWNER | _OWNERS_SIDE)
    comments = "comment" in words and words & _OWNER and not words & {"to", "on", "for", "about"}
    return bool(words & {"reply", "replie", "replied"} or answers or comments)
