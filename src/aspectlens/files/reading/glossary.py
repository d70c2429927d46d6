"""Column names of the larger languages in English words, so that one set of rules serves all."""

import unicodedata
from functools import lru_cache

import regex

from aspectlens.text.lexicon import without_accents

# Words that name a review in one export and its rating in the next are not here.
_GLOSSES = {
    "review": "reseña reseñas rezension rezensionen recensione recensioni recensie opinia opinie "
    "recenzja recenze отзыв отзыва отзывы відгук ulasan inceleme مراجعة المراجعة समीक्षा 评论 評論 "
    "レビュー 口コミ クチコミ 리뷰 후기 รีวิว",
    "comment": "comentario comentarios comentário comentários commentaire commentaires kommentar "
    "kommentare commento commenti opmerking opmerkingen komentarz komentář komentar комментарий "
    "коментар yorum yorumu yorumlar تعليق التعليق टिप्पणी コメント 留言 댓글 의견 ความคิดเห็น "
    "observaciones observações remarques anmerkung anmerkungen",
    "text": "texto texte testo tekst teks текст metin metni نص النص 正文 本文 본문",
    "content": "contenido conteúdo contenu contenuto inhalt inhoud treść içerik 内容 內容 내용",
    "title": "título titre titolo titel tytuł заголовок başlık başlığı judul العنوان عنوان शीर्षक "
    "标题 標題 タイトル 제목 überschrift asunto betreff",
    "date": "fecha datum дата tarih tarihi tanggal ngày تاريخ التاريخ तारीख दिनांक 日期 日付 日時 "
    "投稿日 날짜 작성일 วันที่ horodateur zeitstempel",
    "time": "hora heure uhrzeit время waktu 时间 時間 시간",
    "rating": "puntuación puntaje calificación valoración pontuação classificação notation "
    "valutazione punteggio voto ocena hodnocení betyg waardering cijfer оценка рейтинг оцінка puan "
    "puanı peringkat nilai تقييم التقييم रेटिंग 评分 評分 打分 평점 별점 点数 คะแนน",
    "stars": "estrellas estrelas étoiles stelle sterne sterren gwiazdki звезды yıldız bintang نجوم "
    "星级 星級",
    "name": "nombre nome nom naam imię nazwa имя название adı isim nama الاسم اسم "
    "名称 昵称 名前 이름",
    "author": "autor auteur autore автор yazar 作者 投稿者 작성자",
    "user": "usuario usuário utilisateur utente benutzer nutzer gebruiker użytkownik пользователя "
    "пользователь kullanıcı pengguna المستخدم 用户 ユーザー 사용자",
    "customer": "cliente clientes kunde kunden klant klienta клиента müşteri pelanggan "
    "客户 顧客 고객",
    "product": "producto produto produit prodotto produkt produktu товар товара ürün produk المنتج "
    "商品 产品 製品 상품",
    "reply": "yanıt yanıtı balasan odpowiedź 回复 回覆 返信 답글 답변",
    "pros": "ventajas vantagens avantages pregi voordelen pluspunten zalety artılar kelebihan 优点 "
    "良い点 장점",
    "cons": "desventajas contras desvantagens inconvénients difetti nadelen minpunten wady eksiler "
    "kekurangan 缺点 悪い点 단점",
    "improve": "mejorar melhorar améliorer migliorare verbessern verbeteren улучшить "
    "改进 改善 개선",
    "suggestions": "sugerencia sugerencias sugestão sugestões suggerimenti vorschläge "
    "öneri öneriler предложения 建议 要望",
    "like": "gustó gusta gostou aimé piaciuto gefallen gefällt понравилось",
}
_ENGLISH = {
    without_accents(word): gloss for gloss, words in _GLOSSES.items() for word in words.split()
}
_JOINED = [word for word in _ENGLISH if max(word) >= "\u0e00"]  # in scripts without spaces
_PART = regex.compile(r"\L<joined>|(?:(?!\L<joined>)[\p{L}\p{M}])+", joined=_JOINED)
# German and Dutch join words too, as in "Bewertungsdatum".
_COMPOUND = regex.compile(r"(\p{L}{4,}?)s?(datum|titel|te[kx]s?t|kommentar|name|inhalt)")
_OF = frozenset(["de", "del", "du", "des", "da", "do", "di", "della", "der"])
_ARTICLES = frozenset(["la", "el", "le", "l", "d", "的", "の"])


@lru_cache(maxsize=5_000)
def in_english(name: str) -> str:
    """As "review date" for "Fecha de la reseña". A name with no known word stays as it is."""
    words = [part for word in _PART.findall(without_accents(name).lower()) for part in _parts(word)]
    if _ENGLISH.keys().isdisjoint(words):
        return name
    if not _OF.isdisjoint(words) and len(words) <= 4:
        words.reverse()
    kept = (_ENGLISH.get(word, word) for word in words if word not in _OF | _ARTICLES)
    spelt = {
        without_accents(w): w for w in _PART.findall(unicodedata.normalize("NFC", name.lower()))
    }
    return " ".join(spelt.get(word, word) for word in kept)


def _parts(word: str) -> tuple[str, ...]:
    compound = _COMPOUND.fullmatch(word)
    return compound.groups() if compound else (word,)
