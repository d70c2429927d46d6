"""Both bundled models as one."""

import csv
import json
import subprocess
import sys
from dataclasses import replace

import pandas
import pytest
import regex

import aspectlens
from aspectlens import AspectlensError
from aspectlens.inference.manifest import BUNDLED, MANIFEST, MULTILINGUAL

ENGLISH, OTHERS = (
    json.loads((folder / MANIFEST).read_bytes())["name"] for folder in (BUNDLED, MULTILINGUAL)
)
SPANISH = "Pantalla genial, altavoces horribles."
# Each text praises one thing, and then faults another.
CASES = {
    "es": (SPANISH, "Pantalla", "altavoces"),
    "fr": ("L'écran est superbe, mais la batterie est nulle.", "écran", "batterie"),
    "de": ("Das Zimmer war schön, aber das Frühstück war furchtbar.", "Zimmer", "Frühstück"),
    "pt": ("A comida é ótima, mas o atendimento é péssimo.", "comida", "atendimento"),
    "ru": ("Экран отличный, но батарея ужасная.", "Экран", "батарея"),
    "tr": ("Yemekler harika ama servis berbat.", "Yemekler", "servis"),
    "ar": ("الموقع ممتاز لكن الخدمة سيئة.", "الموقع", "الخدمة"),
    "hi": ("खाना बहुत अच्छा था लेकिन सेवा खराब थी।", "खाना", "सेवा"),
    "zh": ("屏幕很好，但是电池很差。", "屏幕", "电池"),
    "ja": ("料理は美味しいですが、サービスは最悪です。", "料理", "サービス"),
    "th": ("อาหารอร่อยมาก แต่บริการแย่มาก", "อาหาร", "บริการ"),
}
LOGGING_IN = ["I can't log in.", "Cannot log in to my account.", "No puedo iniciar sesión."]
LOGGING_IN += ["Impossible de me connecter à mon compte.", "Не могу войти в аккаунт."]
ADVERTS = ["Too many ads.", "There are far too many adverts.", "Demasiada publicidad."]
ADVERTS += ["Il y a trop de publicités.", "Слишком много рекламы."]


def missed(reason):
    return pytest.mark.xfail(strict=True, raises=AssertionError, reason=reason)


def judged(review):
    return [(o.target.text, o.polarity) for o in review.opinions if o.target]


@pytest.mark.parametrize("code", CASES)
def test_a_review_is_read_in_its_own_language(analyzer, code):
    text, good, bad = CASES[code]
    review = analyzer.analyze(text)
    assert (review.status, review.language, review.model) == ("ok", code, OTHERS)
    assert judged(review) == [(good, "positive"), (bad, "negative")]


def test_spans_keep_a_letter_s_marks(analyzer):
    texts = [text for text, _, _ in CASES.values()]
    texts += ["Le cafe\u0301 est de\u0301licieux.", "カメラか\u3099最高です。น้ำซุปอร่อย"]
    for review in analyzer.pipe(texts):
        edges = {0, *(letter.end() for letter in regex.finditer(r"\X", review.text))}
        spans = [s for o in review.opinions for s in (o.target, o.evidence, o.quote) if s]
        assert spans, review.text
        for span in spans:
            assert {span.start, span.end} <= edges
            assert review.text[span.start : span.end] == span.text


def test_a_result_does_not_depend_on_its_neighbours(analyzer):
    texts = ["Great screen, awful speakers.", SPANISH, "", "Bahut acha app hai", CASES["zh"][0]]
    together = [replace(review, id="1") for review in analyzer.pipe(texts)]
    assert together == [analyzer.analyze(text) for text in texts]
    assert together[0] == aspectlens.load("english").analyze(texts[0])
    assert together[1] == aspectlens.load("multilingual").analyze(SPANISH)


@pytest.mark.parametrize(
    ("text", "code"), [("Bahut acha app hai", "hi"), ("খাবারের মান ভালো ছিল না", "bn")]
)
def test_what_neither_model_reads_is_marked(analyzer, text, code):
    review = analyzer.analyze(text)
    assert (review.status, review.language, review.opinions) == ("other_language", code, [])


def test_a_given_language_overrules(analyzer):
    review = analyzer.analyze(SPANISH, language="English")
    assert (review.status, review.language, review.model) == ("ok", "en", ENGLISH)
    frame = analyzer.frame(pandas.Series(["Horrible", "খাবারের মান ভালো"]), language="es-MX")
    assert {*zip(frame.status, frame.detected_language, frame.model, strict=True)} == {
        ("ok", "es", OTHERS)
    }
    with pytest.raises(AspectlensError, match="'klingon' is not known"):
        analyzer.pipe([], language="klingon")


@pytest.mark.parametrize(
    "names",
    [
        *(("price", "staff"), ("precio", "empleados"), ("Preis", "Mitarbeiter"), ("价格", "员工")),
        pytest.param(("precio", "personal"), marks=missed("it takes 'personal' as English does")),
    ],
    ids=["en", "es", "de", "zh", "es, with a word that English has too"],
)
def test_topics_in_any_language_find_opinions_in_all(analyzer, names):
    texts = ["The waiter was rude.", "El camarero fue muy grosero.", "Официант был очень груб."]
    texts += ["It is far too expensive.", "C'est beaucoup trop cher.", "太贵了。"]
    found = [{o.topic for o in review.opinions} for review in analyzer.pipe(texts, topics=names)]
    assert found == [{names[1]}] * 3 + [{names[0]}] * 3


def test_classify_reads_each_language(analyzer):
    text, good, bad = CASES["zh"]
    review = analyzer.classify(text, targets=[good, bad])
    assert (review.model, judged(review)) == (OTHERS, [(good, "positive"), (bad, "negative")])


def test_english_never_starts_the_second_model(tmp_path):
    script = f"""
import sys, aspectlens.__main__
def refuse(event, arguments):
    if event == "open" and "multilingual" in str(arguments[0]) and ".onnx" in str(arguments[0]):
        raise SystemExit(f"opened {{arguments[0]}}")
sys.addaudithook(refuse)
sys.argv[1:] = ["analyze", sys.argv[1], "--workers", "1", "--report", {str(tmp_path / "r.html")!r}]
aspectlens.__main__.main()
"""
    (english := tmp_path / "english.txt").write_text("Awful speakers.\nSuper\ngud prodct", "utf-8")
    (spanish := tmp_path / "spanish.txt").write_text(SPANISH, "utf-8")
    runs = [
        subprocess.run([sys.executable, "-c", script, path], cwd=tmp_path, capture_output=True)
        for path in (english, spanish)
    ]
    assert runs[0].returncode == 0, runs[0].stderr
    assert b"opened" in runs[1].stderr


def test_one_problem_in_several_languages_is_one_key_point(cli, tmp_path):
    with (tmp_path / "mixed.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(zip(["Comentario", *LOGGING_IN, *ADVERTS, "Bakwas app hai"]))
    options = ("-o", "out.jsonl", "--report", "report.html", "--by", "detected_language")
    assert "Languages: English 4; Spanish 2" in cli("analyze", "mixed.csv", *options).stderr
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "Languages read: English 4; Spanish 2; French 2; Russian 2." in page
    assert "Languages left out: Hindi 1." in page and "<bdi>ru</bdi>" in page
    points = aspectlens.report.key_points(tmp_path / "out.jsonl")
    logging_in, adverts = sorted(({*map(int, point["review_ids"])} for point in points), key=min)
    assert logging_in | {3} == {1, 2, 3, 4, 5} and adverts == {6, 7, 8, 9, 10}


@missed("the vector of 'iniciar sesión' is too far from that of 'log in'")
def test_an_idiom_joins_its_key_point(analyzer):
    points = aspectlens.report.key_points(analyzer.pipe(LOGGING_IN + ADVERTS))
    assert [point["reviews"] for point in points] == [5, 5]


def test_evaluate_takes_a_language(cli, tmp_path):
    (tmp_path / "gold.txt").write_text("La comida es deliciosa .####[([1], [3], 'POS')]\n")
    scores = json.loads(cli("evaluate", "gold.txt", "--json", "--language", "es").stdout)
    assert scores["target_f1"]["value"] == 100
    assert "|language:es|" in scores["target_f1"]["signature"]
