"""Trains Chinese word vectors on unlabelled reviews, as AARCNN's authors trained their own."""

import argparse

from gensim.models import Word2Vec

from aspectlens.files.reading.reviews import Selection, open_reviews
from aspectlens.files.reading.source import open_source
from aspectlens.papers.runtime.passages import word_forms


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", help="Chinese reviews, in any format that analyze reads")
    parser.add_argument("-o", "--output", required=True, help="a word2vec text file")
    arguments = parser.parse_args()
    with open_source(arguments.reviews) as source:
        texts = [word_forms(review.text) for review in open_reviews(source, Selection(), print)]
    # With more workers, the vectors would differ from run to run.
    model = Word2Vec(texts, vector_size=300, sg=1, min_count=3, epochs=10, workers=1, seed=1)
    model.wv.save_word2vec_format(arguments.output)


if __name__ == "__main__":
    main()
