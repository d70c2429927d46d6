import json
import shutil

import pytest

import aspectlens
from aspectlens import AspectlensError, Opinion, Review, Span
from aspectlens.inference import shared_tensors
from aspectlens.inference.folder import read_folder, write_folder
from aspectlens.inference.loading import load_model


@pytest.fixture
def folder(fixtures, tmp_path):
    return shutil.copytree(fixtures / "format-1" / "model", tmp_path / "model")


def edit_manifest(folder, **changes):
    manifest = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(json.dumps(manifest | changes))


def test_a_model_folder_of_format_1_still_runs(folder):
    review = aspectlens.load(folder).classify("good food", targets=["food"])
    assert review.model == "tiny-random"
    [opinion] = review.opinions
    assert opinion.polarity == "negative"
    assert opinion.polarity_confidence == pytest.approx(0.576, abs=0.01)


def test_a_model_folder_of_format_2_still_runs(fixtures):
    model = load_model(fixtures / "format-2" / "model")
    [review] = model.classify([Review("good food", [Opinion(Span("food", 5, 9))])])
    assert review.opinions[0].polarity_confidence == pytest.approx(0.576, abs=0.01)
    same, again, other = model.quote_vectors(["good food", "food good", "bad"])
    assert same @ again == pytest.approx(1) and same @ other < 0.99


def test_a_table_that_both_graphs_hold_is_stored_once(fixtures, tmp_path, monkeypatch):
    monkeypatch.setattr(shared_tensors, "_LEAST_BYTES", 100)
    source = fixtures / "format-2" / "model"
    write_folder(tmp_path, read_folder(source), {})
    assert {path.name: path.read_bytes() for path in tmp_path.glob("*.onnx")} == {
        path.name: path.read_bytes() for path in source.glob("*.onnx")
    }
    assert read_folder(tmp_path) == read_folder(source)


def test_the_manifest_gives_the_order_of_the_labels(folder):
    edit_manifest(folder, labels=["negative", "neutral", "positive"])
    [opinion] = aspectlens.load(folder).classify("good food", targets=["food"]).opinions
    assert opinion.polarity == "positive"


def test_the_manifest_gives_the_language(folder):
    text = "La comida estaba muy fría y sosa."
    assert aspectlens.load(folder).analyze(text).status == "other_language"
    edit_manifest(folder, language="es")
    assert aspectlens.load(folder).analyze(text).status == "ok"


def test_the_manifest_gives_the_capabilities(folder):
    edit_manifest(folder, capabilities=["classify"])
    with pytest.raises(AspectlensError, match="'analyze' among its capabilities"):
        aspectlens.load(folder).analyze("good food")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: edit_manifest(folder, format=3), "newer.*Upgrade"),
        (lambda folder: edit_manifest(folder, architecture="other"), "cannot run"),
        (lambda folder: edit_manifest(folder, files={}), "lacks the field"),
        (lambda folder: edit_manifest(folder, labels=["up", "down"]), "its labels must be"),
        (lambda folder: edit_manifest(folder, heads={"judged": 16}), "lacks the head mention"),
        (lambda folder: edit_manifest(folder, temperature=0), "not a valid manifest"),
        (lambda folder: (folder / "model.onnx").write_bytes(b"cut"), "model.onnx.*hash"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "tokenizer.json cannot be read"),
        (lambda folder: (folder / "manifest.json").write_text("{"), "not a valid manifest"),
        (lambda folder: (folder / "manifest.json").unlink(), "not a model folder"),
    ],
)
def test_a_damaged_folder_is_refused(folder, damage, message):
    damage(folder)
    with pytest.raises(AspectlensError, match=message):
        aspectlens.load(folder)
