import json

import pytest

TEXT = "The waiters were rude but the pizza was wonderful."
GOLD = f"""<sentences><sentence id="a"><text>{TEXT}</text><aspectTerms>
<aspectTerm term="waiters" polarity="negative" from="4" to="11"/>
<aspectTerm term="pizza" polarity="neutral" from="30" to="35"/>
</aspectTerms></sentence></sentences>"""


@pytest.fixture(autouse=True)
def gold(tmp_path):
    (tmp_path / "gold.xml").write_text(GOLD)


def test_classify_gives_one_opinion_for_each_given(cli, tmp_path):
    targets = [{"text": "pizza"}, {"start": 5, "end": 9}, {"text": "pizza"}]
    opinions = [{"target": target, "topic": "a, b", "polarity": "neutral"} for target in targets]
    records = [{"text": TEXT, "opinions": opinions, "meta": {"n": 1}}, {"text": "Fine"}]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, records)))
    first, second = map(json.loads, cli("classify", "in.jsonl", "-o", "-").stdout.splitlines())
    assert [(o["target"]["text"], o["topic"], o["polarity"]) for o in first["opinions"]] == [
        ("pizza", "a, b", "positive"),
        ("aite", "a, b", "negative"),
        ("pizza", "a, b", "positive"),
    ]
    assert (first["meta"], second["id"], second["opinions"]) == ({"n": 1}, "2", [])


def test_classify_reads_a_table_typed_by_hand(cli):
    result = cli("classify", "-", "-o", "-", input=f"Text;Target\n{TEXT};waiters\n")
    assert json.loads(result.stdout)["opinions"][0]["polarity"] == "negative"


SURVEY = """review_text,opinion_quote,opinion_kind,opinion_question
The breakfast,breakfast,praise,What did you like?
The breakfast,breakfast,problem,What did you dislike?
"""


def test_classify_reads_an_answer_under_its_question_and_keeps_its_quote(cli):
    lines = cli("classify", "-", "-o", "-", input=SURVEY).stdout.splitlines()
    found = [o for line in lines for o in json.loads(line)["opinions"]]
    assert [(o["polarity"], o["kind"], o["quote"]["text"], o["question"]) for o in found] == [
        ("positive", "praise", "breakfast", "What did you like?"),
        ("negative", "problem", "breakfast", "What did you dislike?"),
    ]


def test_evaluate_scores_kinds_under_their_questions_if_the_model_has_any(cli, tmp_path, fixtures):
    (tmp_path / "survey.csv").write_text(SURVEY)
    scores = json.loads(cli("evaluate", "survey.csv", "--json").stdout)
    assert (scores["praise_f1"]["value"], scores["problem_f1"]["value"]) == (100, 100)
    older = cli("evaluate", "survey.csv", "--model", fixtures / "format-1" / "model")
    assert "knows no kinds" in older.stderr and "praise_f1" not in older.stdout


def test_evaluate_takes_the_mention_style_and_signs_each_score(cli):
    scores = json.loads(cli("evaluate", "gold.xml", "--json").stdout)
    assert (scores["polarity_accuracy"]["value"], scores["target_f1"]["value"]) == (50, 100)
    lines = cli("evaluate", "gold.xml").stdout.splitlines()
    assert len(lines) == len(scores)
    assert all("|rules:semeval14-1|style:mentions|model:default-en-5@" in line for line in lines)


def test_saved_predictions_score_like_the_model(cli):
    cli("classify", "gold.xml", "-o", "out.xlsx")
    scores = json.loads(cli("evaluate", "gold.xml", "--predictions", "out.xlsx", "--json").stdout)
    assert scores["polarity_accuracy"]["value"] == 50
    assert "predictions:" in scores["polarity_accuracy"]["signature"]


@pytest.mark.parametrize(
    ("texts", "message"), [([TEXT, TEXT], "has 2 reviews"), (["Other"], "review 1: its text")]
)
def test_predictions_for_other_reviews_are_refused(cli, tmp_path, texts, message):
    (tmp_path / "out.jsonl").write_text("\n".join(json.dumps({"text": text}) for text in texts))
    assert message in cli("evaluate", "gold.xml", "--predictions", "out.jsonl", expect=2).stderr
