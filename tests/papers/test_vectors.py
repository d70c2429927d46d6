import gzip
import tracemalloc
import zipfile
from collections import Counter

import numpy as np
import pytest

pytest.importorskip("torch", reason="needs the train extra")

from aspectlens import AspectlensError
from aspectlens.papers.runtime.vocabulary import Vocabulary
from aspectlens.papers.training import vectors as vectors_module
from aspectlens.papers.training.vectors import load_vectors

GLOVE = b"the 1 2 2\nFood 0 0 1\nfood 2 -1 2\nParis 0 3 0\n. . . 1 1 1\n"
NEEDED = Counter(the=3, food=4, paris=2, zzz=1)


def load(tmp_path, content, name="vectors.txt", needed=NEEDED):
    (tmp_path / name).write_bytes(content)
    return load_vectors([tmp_path / name], needed)


def direction(vectors, word):
    row = vectors.table[Vocabulary(vectors.words).rows([word])[0]].astype(float)
    return (3 * row / np.linalg.norm(row)).round(2).tolist()


def test_lower_case_wins_and_another_spelling_stands_in(tmp_path):
    vectors = load(tmp_path, GLOVE)
    assert direction(vectors, "food") == [2, -1, 2]
    assert direction(vectors, "paris") == [0, 3, 0]
    assert vectors.coverage == pytest.approx(0.9)
    unknown = vectors.table[Vocabulary(vectors.words).rows(["zzz", "never-seen"])]
    assert np.abs(unknown).min() > 0 and np.abs(unknown).max() <= 0.1


@pytest.mark.parametrize(
    "content",
    [
        b"5 3\n" + GLOVE.replace(b"\n", b" \n"),
        b"\xef\xbb\xbf" + GLOVE.replace(b"\n", b"\r\n\r\n"),
        GLOVE.replace(b" ", b"\t").rstrip(),
        gzip.compress(GLOVE),
    ],
    ids=["word2vec", "windows", "tabs", "gzip"],
)
def test_every_way_of_saving_gives_the_same_vectors(tmp_path, content):
    assert load(tmp_path, content).digest == load(tmp_path, GLOVE).digest


def test_the_largest_file_of_a_zip_is_read(tmp_path):
    with zipfile.ZipFile(tmp_path / "glove.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("2d.txt", "the 1 2\n")
        archive.writestr("3d.txt", GLOVE)
    assert load_vectors([tmp_path / "glove.zip"], NEEDED).digest == load(tmp_path, GLOVE).digest
    with pytest.raises(AspectlensError, match=r"cut\.zip: the ZIP file"):
        load(tmp_path, (tmp_path / "glove.zip").read_bytes()[:-30], "cut.zip")


def test_the_scale_of_a_file_does_not_matter(tmp_path):
    small, large = load(tmp_path, b"the 1 2\nfood 2 0\n"), load(tmp_path, b"the 8 16\nfood 16 0\n")
    assert small.digest == large.digest


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (GLOVE + b"cut 1", "line 6: it is not a word followed by 3 numbers"),
        (GLOVE + b"long 1 2 3 4", "line 6: it is not a word followed by 3 numbers"),
        (GLOVE + b"odd 1 x 3", "line 6: .* not a number"),
        (GLOVE + b"odd 1 nan 3", "line 6: .* not a number"),
        (GLOVE + b"odd 1 1e99 3", "line 6: .* not a number"),
        (b"9 3\n" + GLOVE, "5 vectors, but its first line promises 9"),
        (b"2 3\nthe " + np.ones(3, np.float32).tobytes(), "line 2"),
        (b"words\nonly\n", "line 1"),
        (b"0 3\n", "0 vectors"),
        (b"\n\n", "line 1"),
        (b"", "empty"),
        (gzip.compress(GLOVE)[:-9], "cut off"),
    ],
)
def test_a_damaged_file_is_refused_with_its_place(tmp_path, content, message):
    with pytest.raises(AspectlensError, match=rf"vectors\.txt.*{message}"):
        load(tmp_path, content)


def test_a_large_file_is_streamed_and_only_common_or_needed_words_are_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(vectors_module, "COMMON_WORDS", 10)
    path, numbers = tmp_path / "large.txt", " 0.123456789012345678" * 20
    path.write_text("".join(f"w{row}{numbers}\n" for row in range(20_000)))
    tracemalloc.start()
    vectors = load_vectors([path], Counter(w19999=1))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert vectors.words == (*(f"w{row}" for row in range(10)), "w19999")
    assert peak < path.stat().st_size / 10


def test_of_the_spacy_models_in_a_folder_the_best_fitting_is_read(tmp_path):
    from spacy.vocab import Vocab

    # spaCy files "case" under a built-in number, not under its hash.
    for name, words in {"en_toy": ["the", "case"], "zh_toy": ["相机", "镜头"]}.items():
        vocabulary = Vocab()
        for word, vector in zip(words, [[1, 2, 2], [0, 0, 3]], strict=True):
            vocabulary.set_vector(word, np.array(vector, np.float32))
        (tmp_path / "lib" / name).mkdir(parents=True)
        vocabulary.to_disk(tmp_path / "lib" / name / "vocab")
    vectors = load_vectors([tmp_path], Counter(case=1))
    assert (vectors.name, direction(vectors, "case")) == ("en_toy", [0, 0, 3])
    assert load_vectors([tmp_path], Counter(["镜头"])).name == "zh_toy"
    (tmp_path / "lib/en_toy/vocab/vectors").write_bytes(b"cut")
    with pytest.raises(AspectlensError, match=r"en_toy.*no usable vectors"):
        load_vectors([tmp_path], NEEDED)
