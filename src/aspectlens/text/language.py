"""A review's language. In doubt it is English: users type fast."""

import math
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from threading import Lock
from typing import Any, NamedTuple

import regex

from aspectlens.errors import AspectlensError
from aspectlens.text.cleanup import FILLER, clean
from aspectlens.text.lexicon import english_words, foreign_words, languages, neutral_words

_SAMPLE_CHARACTERS = 2_000
_SAMPLE_TEXTS = 50
_LONGEST_NAME, _NAMES, _LONGEST_CODE = 4, 6, 4
# Shares of a text's words, or for a script of its letters.
_PLAIN_ENGLISH, _FEW_UNKNOWN, _ROMANISED, _OTHER_SCRIPT = 0.4, 0.4, 0.15, 0.4
# Logarithms of odds: what a word adds to its side, and the lead that a language needs on English.
_PER_FOREIGN_WORD, _PER_ENGLISH_WORD, _PER_UNKNOWN_WORD = 8.0, 5.0, 2.0
_LEAD, _LEAD_OF_ONE_WORD, _LEAD_OF_NAMES = 3.5, 6.0, 1.9
_SURE = 0.7

HAN = regex.compile(r"\p{Han}")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:'\p{L}+)?")
_DRAWN_OUT = regex.compile(r"([a-z])\1{2,}")
_ADDRESS = regex.compile(r"(?:https?://|www\.|[@#])\S+")
# A lone letter is part of a face or a formula, unless it is a whole word of its script.
_NOT_LATIN = regex.compile(
    r"[\p{L}--[\p{Latin}\p{Common}]][[\p{L}\p{M}]--[\p{Latin}\p{Common}]]+|[\p{Han}\p{Hangul}]",
    regex.V1,
)
_loading = Lock()


class Guess(NamedTuple):
    """A text's likeliest language. `is_read` says whether the multilingual model reads the text."""

    likeliest: str = "en"
    is_sure: bool = False
    is_read: bool = True

    @property
    def code(self) -> str | None:
        """An ISO 639-1 code, or None where there is too little text to tell."""
        return self.likeliest if self.is_sure else None


def is_other_language(text: str) -> bool:
    return guess_language(text).likeliest != "en"


@lru_cache(maxsize=256)
def are_foreign_names(*names: str) -> bool:
    """For topics and headers. A lone word shows little, so they are also judged together."""
    telling = [[w for w in words_of(name) if not _is_code(w)] for name in names]
    if any(guess_language(" ".join(words)).code not in ("en", None) for words in telling):
        return True
    words = {word for some in telling for word in some}
    unknown = sorted(words - english_words() - neutral_words())
    if 2 * len(unknown) < max(len(words), 1):
        return False
    scores = _scores(" ".join(unknown), "Latin")
    of_english = scores.pop("en")
    return max(scores.values()) - of_english > _LEAD_OF_NAMES


def _is_code(word: str) -> bool:
    """Whether it may be an abbreviation, as in "Q7 NPS"."""
    is_known = word in english_words() or word in foreign_words()
    return word.isascii() and len(word) <= _LONGEST_CODE and not is_known


def guess_language(text: str) -> Guess:
    return _guess(text[:_SAMPLE_CHARACTERS])


def words_of(text: str) -> list[str]:
    sample = _ADDRESS.sub(" ", clean(text).replace(FILLER, ""))
    sample = unicodedata.normalize("NFKC", sample).replace("İ", "i").lower()
    return _WORD.findall(_DRAWN_OUT.sub(r"\1", sample))


@lru_cache(maxsize=2_048)  # a review is asked about once to route it, and again by its model
def _guess(text: str) -> Guess:
    words = words_of(text)
    distinct, joined = set(words), " ".join(words)
    english = len(distinct & english_words())
    if runs := _NOT_LATIN.findall(joined):
        share = sum(map(len, runs)) / sum(map(len, words))
        if share > _OTHER_SCRIPT or (not english and len(words) < 2 * _LONGEST_NAME * len(runs)):
            return _in_other_script(" ".join(runs))
    votes = Counter(code for word in distinct for code in foreign_words().get(word, ()))
    unknown = distinct - english_words() - neutral_words()
    # One English word carries a few names, as of dishes, where no word speaks for another language.
    most = max(_FEW_UNKNOWN * len(distinct), _NAMES * bool(english))
    are_few = len(unknown) <= most and joined.isascii()
    if not votes and (are_few or english >= _PLAIN_ENGLISH * len(distinct)):
        return Guess("en", bool(english))
    if romanised := _romanised(votes, english, len(distinct)):
        return Guess(romanised, True, is_read=False)
    scores = _scores(joined, "Latin")
    # As the detector's own odds do, those of the words grow with the root of the text's length.
    root, several = math.sqrt(len(distinct)), len(distinct) > 1
    for code in scores.keys() & votes.keys():
        scores[code] += _PER_FOREIGN_WORD * votes[code] / root
    for_english = (_PER_ENGLISH_WORD * english - _PER_UNKNOWN_WORD * len(unknown)) / root
    of_english = scores.pop("en") + for_english
    lead = max(scores.values()) - of_english
    if lead > (_LEAD if several or votes or not joined.isascii() else _LEAD_OF_ONE_WORD):
        return _best(scores)
    return Guess("en", lead < 0 and (several or bool(english)))


def _in_other_script(text: str) -> Guess:
    if _KANA.search(text):
        return _best({"ja": 0})
    counts = {script: len(pattern.findall(text)) for script, pattern in _scripts().items()}
    script = max(counts, key=counts.__getitem__)
    return _best(_scores(text, script)) if counts[script] else Guess("und", is_read=False)


def _romanised(votes: Counter[str], english: int, words: int) -> str | None:
    """A language of another script, in Latin letters. English words are much mixed into it."""
    latin = max((n for code, n in votes.items() if languages()[code].script == "Latin"), default=0)
    for code, count in sorted(votes.items()):
        if count > latin and count >= _ROMANISED * words and (count > 1 or words - english < 3):
            return code if count > min(english, 1) else None
    return None


def _best(scores: dict[str, float]) -> Guess:
    code = max(scores, key=scores.__getitem__)
    share = 1 / sum(math.exp(score - scores[code]) for score in scores.values())
    return Guess(code, share >= _SURE, languages()[code].read)


def _scores(text: str, script: str) -> dict[str, float]:
    """The logarithm of the odds of each language of the script."""
    priors = {
        code: -one.rarity - _PER_FOREIGN_WORD * any(letter in text for letter in one.lacks)
        for code, one in languages().items()
        if one.script == script
    }
    if len(priors) == 1:
        return priors
    with _loading:
        detector = _detector()
    raw, calibration = dict(detector.rank(text)), math.sqrt(len(text.encode(errors="replace")))
    best = max(raw[code] for code in priors)
    return {code: prior + (raw[code] - best) / calibration for code, prior in priors.items()}


def language_code(given: object) -> str:
    """The code for `es`, `pt-BR` or `Spanish`."""
    wanted = given.strip().lower() if isinstance(given, str) else ""
    code = regex.split("[-_]", wanted)[0]
    code = {"nb": "no", "nn": "no"}.get(code, code)
    for known, language in languages().items():
        if code == known or wanted == language.name.lower():
            return known
    read = ", ".join(sorted(code for code, language in languages().items() if language.read))
    raise AspectlensError(f"The language {given!r} is not known. Give one of: {read}.")


def named_counts(counts: Counter[str | None]) -> str:
    """As in "Spanish 1,200; English 31; too short to tell 4"."""
    names = {code: language.name for code, language in languages().items()}
    told = [(names.get(code, code[:20]), n) for code, n in counts.most_common(len(names)) if code]
    untold = [("too short to tell", counts[None])] if counts[None] else []
    return "; ".join(f"{name} {count:,}" for name, count in told + untold)


def is_not_chinese(text: str) -> bool:
    """A few Latin words may be a product's name."""
    sample = text[:_SAMPLE_CHARACTERS]
    return not HAN.search(sample) and len(_WORD.findall(sample)) > _LONGEST_NAME


def language_of(texts: Sequence[str]) -> str:
    """`zh` or `en` where most of the texts are that, and otherwise `und`, for undetermined."""
    sample = texts[:: max(len(texts) // _SAMPLE_TEXTS, 1)]
    if 2 * sum(bool(HAN.search(text)) for text in sample) > len(sample):
        return "zh"
    return "und" if 2 * sum(map(is_other_language, sample)) > len(sample) else "en"


@cache
def _scripts() -> dict[str, regex.Pattern[str]]:
    return {one.script: regex.compile(rf"\p{{{one.script}}}") for one in languages().values()}


@cache
def _detector() -> Any:
    """Loaded on first need: it takes half a second, and plain English never gets this far."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    detector = LanguageIdentifier.from_model_file(MODEL_FILE)
    detector.set_languages(list(languages()))
    return detector
