import numpy as np
import pytest

from aspectlens.insights.key_points.titles import as_title, best_title, break_off

OTHERS = ["it will not open", "the app crashes", "app will not start"]


@pytest.mark.parametrize(
    "worse",
    [
        "the app will not opne",
        "THE APP WILL NOT OPEN",
        "the app will not open and it will not start and the app crashes",
        "open",
    ],
)
def test_of_two_typical_quotes_the_plainer_is_the_title(worse):
    quotes = [worse, "the app will not open", *OTHERS]
    assert best_title(quotes, np.array([0.81, 0.8, 0.5, 0.5, 0.5])) == 1


def test_a_quote_breaks_off_on_a_word_that_ends_few_others():
    whole = [f"seat {number} was broken" for number in range(20)]
    assert break_off(["the seat was", *whole]).tolist() == [True] + [False] * 20


def test_a_title_has_a_capital_and_no_end_mark():
    assert as_title("la comida ¡buenísima!") == "La comida buenísima"
    assert [as_title(quote) for quote in ("too slow!!", "iPhone app crashes.")] == [
        "Too slow",
        "iPhone app crashes",
    ]
