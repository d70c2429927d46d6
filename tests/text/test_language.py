import pytest

from aspectlens.text.language import is_other_language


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
        "SLOW DELIVERY",
    ],
)
def test_short_or_sloppy_english_is_english(text):
    assert not is_other_language(text)


@pytest.mark.parametrize(
    "text",
    [
        "La comida estaba muy buena pero el servicio fue lento.",
        "Das Essen war kalt.",
        "Le service était vraiment très lent et les plats froids.",
        "这个手机很好用",
        "Очень плохое качество",
    ],
)
def test_other_languages_are_told(text):
    assert is_other_language(text)
