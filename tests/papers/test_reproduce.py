import json
from collections import Counter
from xml.sax.saxutils import escape
from zipfile import ZipFile

import pytest

pytest.importorskip("torch", reason="needs the train extra")

from aspectlens.labels.formats import read_labelled
from aspectlens.labels.formats.tuples import parse_line
from aspectlens.labels.scoring.rules import polarity_questions
from aspectlens.papers.experiments import claims, distances
from aspectlens.papers.experiments.own_vectors import train_vectors
from aspectlens.papers.experiments.results import DataSetResults, Results, one_tailed_p
from aspectlens.papers.experiments.studies import LGAJM
from aspectlens.papers.experiments.study_data import read_study_data
from aspectlens.records import Opinion, Review, Span

TERM = '<aspectTerm term="{text}" from="{start}" to="{end}" polarity="{polarity}"/>'
OPINION = (
    '<Opinion target="{text}" from="{start}" to="{end}" polarity="{polarity}" category="{topic}"/>'
)


def write_sets(folder, names, records, root, label):
    sentences = "".join(
        f"<sentence><text>{escape(record['text'])}</text>"
        + "".join(label.format(**o, **o["target"]) for o in record.get("opinions", []))
        + "</sentence>"
        for record in records
    )
    for name in names:
        (folder / name).mkdir(parents=True)
        for part in ("train", "test"):
            content = f'<{root} id="{name}">{sentences}</{root}>'
            (folder / name / f"{part}.xml").write_text(content)


def test_a_study_is_run_written_and_continued(cli, tmp_path, toy_records, toy_vectors):
    names = ["semeval14-restaurant", "semeval14-laptop"]
    write_sets(tmp_path / "data", names, toy_records, "sentences", TERM)
    (tmp_path / "data/aste-restaurant14").mkdir()
    (tmp_path / "data/aste-restaurant14/test.txt").write_text(
        "The pasta was great .####[([1], [3], 'POS')]\n"
    )
    command = ["reproduce", "lgajm", "--data", "data", "--vectors", toy_vectors, "-o", "out"]
    command += ["--models", "svm,memnet", "--seeds", 2]
    first = cli(*command)
    assert "8 runs, of which 0 are done" in first.stderr
    assert "No scores by distance for laptops" in first.stderr
    assert first.stdout.strip() == (tmp_path / "out/results.md").read_text("utf-8").strip()
    assert "| always positive | 40.0 |" in first.stdout

    results = json.loads((tmp_path / "out/results.json").read_text())
    restaurants = results["data_sets"]["restaurants"]
    assert list(restaurants["models"]) == ["svm", "memnet", "always positive", "bundled model"]
    assert restaurants["opinions"]["test"] == {"all": 80, distances.NEAR: 1}
    accuracy = restaurants["models"]["memnet"]["accuracy"]
    assert (len(accuracy["runs"]), accuracy["published"]) == (2, 81.0)
    assert accuracy["mean"] > 80
    assert results["claims"][0]["verdict"] == claims.UNTESTED

    run_log = tmp_path / "out/runs.jsonl"
    whole = run_log.read_text().splitlines()
    run_log.write_text("\n".join(whole)[:-20])  # as if killed while writing
    assert "8 runs, of which 7 are done" in cli(*command).stderr
    again, before = (json.loads(lines[-1]) for lines in (run_log.read_text().splitlines(), whole))
    assert again | {"seconds": 0} == before | {"seconds": 0}


def test_aarcnn_runs_in_both_settings_with_detection(cli, tmp_path, toy_records, toy_vectors):
    names = ["semeval16-restaurant", "semeval16-camera-zh"]
    write_sets(tmp_path / "data" / "labelled", names, toy_records, "Reviews", OPINION)
    options = ["--data", "data", "--vectors", toy_vectors, "--models", "aarcnn", "--seeds", 1]
    cli("reproduce", "aarcnn", *options)
    results = json.loads((tmp_path / "reproduction-aarcnn/results.json").read_text())
    models = results["data_sets"]["restaurants"]["models"]
    assert models["aarcnn"]["detection_f1"]["mean"] > 80
    assert models["aarcnn (paper)"]["positive_f1"]["published"] == 84.0


def test_the_t_test_is_one_tailed():
    # t is 3 / sqrt(2) on 2 degrees of freedom, where the tail is 1/2 - t / (2 sqrt(2 + t^2)).
    assert one_tailed_p([4, 6], [1, 3]) == pytest.approx(0.5 - 1.5 / 13**0.5)
    assert one_tailed_p([1, 3], [4, 6]) == pytest.approx(0.5 + 1.5 / 13**0.5)
    assert one_tailed_p([4], [1, 3]) is None
    assert one_tailed_p([2, 2], [2, 2]) is None


@pytest.mark.parametrize(
    ("ours", "significantly", "verdict"),
    [
        ([80, 81, 82], True, claims.HELD),
        ([60, 75, 90], False, claims.WITHIN_NOISE),
        ([60, 75, 90], True, claims.FAILED),
        ([70, 71, 72], False, claims.FAILED),
        ([], False, claims.UNTESTED),
    ],
)
def test_a_claim_must_hold_on_every_data_set(ours, significantly, verdict):
    def part(values):
        runs = {"a": {"accuracy": values}, "b": {"accuracy": [70, 71, 72]}}
        return DataSetResults(None, Counter(), Counter(), runs)

    results = Results(LGAJM, [], 3, {"one": part([90, 91, 92]), "two": part(ours)})
    claim = claims.Beats("a beats b", ["a"], ["b"], significantly=significantly)
    assert claim.judge(results).verdict == verdict


def test_distances_are_matched_across_spellings_and_count_words_only():
    text = "The soup, which I didn't order, was cold; nice soup spoon."
    targets = [Opinion(Span.of(text, *place)) for place in [(4, 8), (47, 57), (47, 51)]]
    labels = parse_line(
        "the soup , which i did n't order , was cold ; nice soup spoon ."
        "####[([1], [10], 'NEG'), ([13, 14], [12], 'POS'), ([13, 14], [3], 'POS')]"
    )
    reviews = [Review(text, targets)]
    assert distances.groups_of(reviews, [labels], "target") == [distances.FAR, distances.NEAR, None]
    assert distances.groups_of(reviews, [labels], "topic")[:2] == [
        distances.SPECIAL,
        distances.OTHER,
    ]


def test_nearly_all_of_aste_s_targets_are_found_in_semeval(data):
    gold = polarity_questions(read_labelled(data / "labelled/semeval14-laptop/test.xml"))
    spans = read_labelled(data / "labelled/aste-laptop14/test.txt").reviews
    labelled = sum(len({opinion.target for opinion in review.opinions}) for review in spans)
    found = sum(map(bool, distances.groups_of(gold, spans, "target")))
    assert 0.95 * labelled < found <= labelled


def test_vectors_are_trained_from_the_published_archive_unless_a_file_suits(
    tmp_path, toy_records, toy_vectors
):
    pytest.importorskip("gensim", reason="it has no wheel for this Python")
    write_sets(tmp_path, ["cameras"], toy_records, "Reviews", OPINION)
    rows = [
        f"书籍,1,{record['text'].replace(',', ' ')} 很好 {n}"
        for n, record in enumerate(toy_records)
    ]
    (corpus := tmp_path / "shopping-zh").mkdir()
    with ZipFile(corpus / "online_shopping_10_cats.zip", "w") as archive:
        archive.writestr("online_shopping_10_cats.csv", "\n".join(["cat,label,review", *rows]))
    (other := tmp_path / "other.vec").write_text("unrelated 1 2\n")

    def own():
        train_vectors(corpus, tmp_path / "own.vec", print)
        return tmp_path / "own.vec"

    given = read_study_data(tmp_path / "cameras", "topic", [toy_vectors], print, own).vectors
    assert given.name == toy_vectors.name and not (tmp_path / "own.vec").exists()
    trained = read_study_data(tmp_path / "cameras", "topic", [other], print, own).vectors
    assert trained.name == "own.vec" and trained.suits and trained.table.shape[1] == 300
