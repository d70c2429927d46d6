import pytest
from hypothesis import given
from hypothesis import strategies as st

from aspectlens import AspectlensError
from aspectlens.text.language import (
    are_foreign_names,
    guess_language,
    is_other_language,
    language_code,
)
from aspectlens.text.lexicon import english_words, foreign_words, languages


@pytest.mark.parametrize(
    "text",
    [
        "Great app",
        "gud prodct",
        "vry nyc prdct luv it",
        "ok",
        "👍",
        "10/10",
        "Pasta carbonara, tiramisu, panna cotta",
        "The crème brûlée at Café Müller was lovely",
        "Tacos al pastor, carne asada, horchata. Amazing!",
        "Paneer butter masala and dal makhani were tasty",
        "Excellent service",
        "Horrible",
        "Super",
        "Awweessoommeeee",
        "Battery drains ¯\\_(ツ)_/¯",
        "SLOW DELIVERY",
    ],
)
def test_short_or_sloppy_english_is_english(text):
    assert not is_other_language(text)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("La comida estaba muy buena pero el servicio fue lento.", "es"),
        ("Pantalla genial, altavoces horribles.", "es"),
        ("Malísimo", "es"),
        ("He ido varias veces al restaurante.", "es"),
        ("otimo app", "pt"),
        ("Das Essen war kalt.", "de"),
        ("Nul", "fr"),
        ("Le service était vraiment très lent et les plats froids.", "fr"),
        ("ÇOK İYİ", "tr"),
        ("mantap", "id"),
        ("这个手机很好用", "zh"),
        ("iPhone 15 Pro Max 很好用", "zh"),
        ("とても使いやすい", "ja"),
        ("배송이 느려요", "ko"),
        ("Очень плохое качество", "ru"),
        ("Слишком много рекламы.", "ru"),
        ("Дуже повільно", "uk"),
        ("बहुत अच्छा ऐप है", "hi"),
    ],
)
def test_other_languages_are_told(text, code):
    guess = guess_language(text)
    assert (guess.code, guess.is_read) == (code, True)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Bahut acha app hai", "hi"),
        ("product accha nahi hai very bad quality", "hi"),
        ("Bakwas app", "hi"),
        ("login nahi ho raha please fix this issue as soon as possible", "hi"),
        ("খাবারের মান ভালো", "bn"),
    ],
)
def test_what_neither_model_reads_is_told_too(text, code):
    guess = guess_language(text)
    assert (guess.code, guess.is_read) == (code, False)


def test_a_word_of_several_languages_names_none():
    assert is_other_language("Excelente") and guess_language("Excelente").code is None


@given(st.text())
def test_any_text_has_a_known_code_or_none(text):
    assert guess_language(text).code in {None, *languages()}


def test_no_word_speaks_for_both_sides():
    assert not english_words() & foreign_words().keys()


def test_a_language_is_named_as_people_type_it():
    assert {language_code(name) for name in ("pt", " PT ", "pt-BR", "pt_PT", "Portuguese")} == {
        "pt"
    }
    for wrong in ("", "xx", 5):
        with pytest.raises(AspectlensError, match="Give one of: ar, "):
            language_code(wrong)


@pytest.mark.parametrize(
    ("names", "are_foreign"),
    [
        ("Limpieza", True),
        ("Ambiente, Personal, Wartezeit", True),
        ("price, staff, 价格", True),
        ("¿Qué podríamos mejorar?", True),
        ("UX, Webhooks, SSO, Latency", False),
        ("Kubernetes, support, price", False),
        ("Q7_nps_csat", False),
        ("verbatim", False),
        ("", False),
    ],
)
def test_topics_and_headers_are_judged_together(names, are_foreign):
    assert are_foreign_names(*names.split(", ")) == are_foreign
