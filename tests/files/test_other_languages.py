from datetime import date

import pytest

from aspectlens.files.dates import day_of
from aspectlens.files.ratings import parse_rating
from aspectlens.files.reading.names import Role, role_of
from aspectlens.insights.columns import Columns, find_columns


@pytest.mark.parametrize(
    "cell",
    [
        "15 de marzo de 2024",
        "Revisado en España el 15 de marzo de 2024",
        "15 de mar. de 2024",
        "vendredi 15 mars 2024 à 10:30",
        "Rezension aus Deutschland vom 15. März 2024",
        "15 MARÇO 2024",
        "15-mrt-24",
        "15 марта 2024 г.",
        "15 Mart 2024 Cuma",
        "15 marca 2024",
        "15 Maret 2024",
        "15 مارس 2024",
        "15 मार्च 2024",
        "15 tháng 3, 2024",
        "2024년 3월 15일",
        "2024. 3. 15.",
        "2024年3月15日",
    ],
)
def test_a_day_in_any_language(cell):
    assert day_of(cell, None) == date(2024, 3, 15)


@pytest.mark.parametrize(
    ("cell", "day"),
    [
        ("mar. 16 avr. 2024", date(2024, 4, 16)),
        ("1er août 2023", date(2023, 8, 1)),
        ("diciembre de 2023", date(2023, 12, 1)),
        ("10:30 Mar 15, 2024", date(2024, 3, 15)),
        ("3-abr-99", date(1999, 4, 3)),
        ("ene-24", date(2024, 1, 1)),
        ("7 KASIM 2023", date(2023, 11, 7)),
        ("3 jui 2024", None),
        ("Echo Dot 4th Gen 2020", None),
        ("set 24", None),
    ],
)
def test_abbreviations_and_what_only_looks_like_one(cell, day):
    assert day_of(cell, None) == day


@pytest.mark.parametrize(
    "cell",
    [
        "4,0 de 5 estrellas",
        "4,0 von 5 Sternen",
        "4,0 sur 5 étoiles",
        "4 stelle su 5",
        "Note : 4/5",
        "4 из 5",
        "5つ星のうち4.0",
        "5 yıldız üzerinden 4,0",
        "별 5개 중 4.0",
        "4.0 颗星，最多 5 颗星",
    ],
)
def test_a_rating_in_any_language(cell):
    assert parse_rating(cell) == (4, 5)


@pytest.mark.parametrize(
    "header",
    [
        "Fecha de la reseña,Puntuación,Nombre del cliente,Texto de la reseña",
        "Bewertungsdatum,Sterne,Kundenname,Kommentar",
        "Tarih,Puan,Kullanıcı adı,Yorum",
        "Дата отзыва,Оценка,Имя,Текст отзыва",
        "评论时间,星级,用户昵称,评论内容",
        "投稿日,評価,名前,レビュー本文",
        "작성일,평점,작성자,리뷰 내용",
        "التاريخ,التقييم,الاسم,التعليق",
    ],
)
def test_columns_are_found_by_their_names(read, header):
    rows = [f"{45366 + n},{n + 1},Maria Fernanda de la Cruz y Ortega {n},Ok {n}" for n in range(4)]
    reviews = read("\n".join([header, *rows]))
    assert [review.text for review in reviews] == [f"Ok {n}" for n in range(4)]
    columns = find_columns(reviews, Columns())
    assert [columns.date, columns.rating] == header.split(",")[:2]


def test_titles_replies_and_sides():
    names = ["Título de la reseña", "商家回复", "Inconvénients", "Respuesta del propietario"]
    assert list(map(role_of, names)) == [Role.TITLE, Role.REPLY, Role.SIDE, Role.REPLY]
