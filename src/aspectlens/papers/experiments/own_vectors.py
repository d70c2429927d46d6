"""Word vectors trained on unlabelled reviews, as AARCNN's authors trained their own."""

from pathlib import Path

from aspectlens.errors import Notify, counted, require_extra
from aspectlens.files.reading.inputs import open_inputs
from aspectlens.files.reading.reviews import Selection, open_reviews
from aspectlens.files.writing.atomic import replacing
from aspectlens.papers.runtime.passages import word_forms


def train_vectors(reviews: Path, output: Path, notify: Notify) -> None:
    """Writes a word2vec text file. `reviews` is a file, or a folder with a ZIP archive in it."""
    require_extra("train", "Training word vectors", ["gensim"])
    from gensim.models import Word2Vec

    with open_inputs([str(reviews)], notify, lambda _: True) as inputs:
        files = (open_reviews(one.source, Selection(), lambda _: None) for one in inputs)
        distinct = dict.fromkeys(review.text.strip() for file in files for review in file)
    texts = [word_forms(text) for text in distinct if text]
    notify(f"Training {output} on {counted(len(texts), 'review')}, once. It takes a few minutes.")
    # With more workers, the vectors would differ from run to run.
    model = Word2Vec(texts, vector_size=300, sg=1, min_count=3, epochs=10, workers=1, seed=1)
    output.parent.mkdir(parents=True, exist_ok=True)
    with replacing(output) as unfinished:
        model.wv.save_word2vec_format(str(unfinished))
