import json
import shutil

import pytest

import aspectlens
from aspectlens import AspectlensError


@pytest.fixture
def folder(fixtures, tmp_path):
    return shutil.copytree(fixtures / "format-1" / "model", tmp_path / "model")


def edit_manifest(folder, **changes):
    manifest = json.loads((folder / "manifest.json").read_text())
    (folder / "manifest.json").write_text(json.dumps(manifest | changes))


def test_a_model_folder_of_format_1_still_runs(folder):
    review = aspectlens.load(folder).classify("good food", targets=["food"])
    assert review.model == "tiny-random"
    assert review.opinions[0].polarity_confidence > 1 / 3


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: edit_manifest(folder, format=2), "newer.*Upgrade"),
        (lambda folder: edit_manifest(folder, architecture="other"), "cannot run"),
        (lambda folder: edit_manifest(folder, files={}), "lacks the field"),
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
