"""Every architecture is held to the same things."""

from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch", reason="needs the train extra")

from aspectlens.inference.loading import load_model
from aspectlens.labels.formats import read_labelled
from aspectlens.papers.architectures import ARCHITECTURES
from aspectlens.papers.runtime.folder import write_paper_folder
from aspectlens.papers.runtime.queries import Passages, to_arrays
from aspectlens.papers.runtime.vocabulary import Vocabulary
from aspectlens.papers.training.corpus import LabelledSet, make_corpus
from aspectlens.papers.training.network import Inputs
from aspectlens.papers.training.run import Run
from aspectlens.papers.training.settings import CANDIDATES, PAPER, setting_for
from aspectlens.papers.training.vectors import load_vectors
from aspectlens.records import Opinion, Span

QUICK = replace(CANDIDATES[0], rate=0.005, dropout=0.1, word_dropout=0, batch_size=8, cost=1)
LONG = "Well, today, as ever, I think the waiter was poor, the fish soup was great, we went home."
CASES = [
    ("Soup", "Soup", "FOOD#QUALITY"),
    ("The pasta was awful", "pasta", "price"),
    (LONG, "fish soup", "FOOD#STYLE_OPTIONS"),
    (LONG, "home", "SERVICE#GENERAL"),
    ("Poor, poor waiter.", None, "SERVICE#GENERAL"),
]


def judgement_first(review):
    """The one-way AARCNN reads polarity at the topic's word, and knows nothing that follows it."""
    if not review.opinions:
        return review
    (opinion,) = review.opinions
    target = opinion.target
    before = f"{review.text[: target.start]}{review.text.split()[-1].rstrip('.')} "
    text = f"{before}{target.text} was home."
    moved = Span.of(text, len(before), len(before) + len(target.text))
    return replace(review, text=text, opinions=[replace(opinion, target=moved)])


@pytest.fixture(
    scope="module",
    params=[(name, subject) for name, kind in ARCHITECTURES.items() for subject in kind.subjects],
    ids="/".join,
)
def run(request, toy_file, toy_vectors):
    name, subject = request.param
    reviews = [judgement_first(review) for review in read_labelled(toy_file).reviews]
    corpus = make_corpus(LabelledSet("toy", reviews), None, subject)
    run = Run(name, QUICK, 1, corpus, load_vectors([toy_vectors], corpus.word_counts()))
    for score in run.trainer.epochs(run.train, run.dev):
        if score.criterion == 100 and score.loss < 0.3:
            break
    return run


@pytest.fixture(scope="module")
def reloaded(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    write_paper_folder(folder, run.folder(), {})
    return load_model(folder)


def queries(run):
    asked = []
    for text, words, topic in CASES:
        target = words and Span.of(text, text.index(words), text.index(words) + len(words))
        asked += Passages(text).queries(Opinion(target, topic=topic), run.corpus.subject, "en")
    return asked


def outputs_of(run, asked, topics):
    arrays = to_arrays(asked, topics, Vocabulary(run.words))
    with torch.no_grad():
        inputs = Inputs(**{name: torch.from_numpy(array) for name, array in arrays.items()})
        return run.trainer.best_network.eval()(inputs)


def test_it_learns_a_tiny_set(run, reloaded):
    reviews = [*run.corpus.train, *run.corpus.dev]
    wanted, given = (
        np.array([opinion.polarity for review in part for opinion in review.opinions])
        for part in (reviews, reloaded.classify(reviews))
    )
    assert np.mean(wanted == given) >= 0.9  # always-positive gets 0.4


def test_padding_does_not_change_its_answer(run):
    asked = queries(run)
    topics = [query.aspect for query in asked]
    together = outputs_of(run, asked, topics)
    for row, query in enumerate(asked):
        for name, alone in outputs_of(run, [query], topics).items():
            padded = together[name][row][..., : alone.shape[-1]]
            torch.testing.assert_close(padded, alone[0], rtol=1e-4, atol=1e-4, msg=name)


def test_it_reloads_with_the_same_outputs_at_any_length(run, reloaded):
    for query in queries(run):
        wanted, given = outputs_of(run, [query], [query.aspect]), reloaded.run(query)
        assert wanted.keys() == given.keys()
        for name, values in wanted.items():
            np.testing.assert_allclose(given[name], values[0], rtol=1e-3, atol=1e-3)


def test_it_has_both_settings(run):
    assert setting_for(run.architecture, run.corpus.subject, "tuned") in CANDIDATES
    assert setting_for(run.architecture, run.corpus.subject, "paper") == PAPER[run.corpus.subject]
