"""Our speed as a whole process, each figure as a ratio to a peer that runs in turn with it."""

import argparse
import json
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

import torch

import aspectlens
from aspectlens import Opinion, Review, Span
from aspectlens.inference.folder import TOKENIZER, read_folder
from aspectlens.inference.graph import Graph
from aspectlens.inference.manifest import BUNDLED
from aspectlens.inference.pieces import PieceEncoder
from aspectlens.inference.windows import windows
from aspectlens.labels.formats import read_labelled
from aspectlens.labels.scoring.rules import extraction_scores
from aspectlens.records import MAX_REVIEW_CHARACTERS
from aspectlens.text.sentences import split_sentences
from benchmarks import corpus, deberta_peer
from benchmarks.process import measure, write_reviews

_SETFIT_PEER = Path(__file__).with_name("setfit_peer.py")
_SETFIT_SENTENCES = 1_000
_LONG_REVIEWS = 3


class Benchmark:
    def __init__(self, arguments: argparse.Namespace, folder: Path) -> None:
        self.arguments, self.folder = arguments, folder
        self.reviews = corpus.reviews(arguments.data)
        self.sentences = self.distinct_sentences(arguments.sentences)

    def distinct_sentences(self, count: int) -> list[str]:
        return list(islice(corpus.english(corpus.distinct_sentences(self.reviews)), count))

    def ours(self, texts: list[str], workers: int = 1) -> float:
        """Texts a second. One worker is timed by the processor, so other programs do not count."""
        with TemporaryDirectory() as folder:
            reviews = write_reviews(Path(folder, "reviews.csv"), texts)
            options = ("-o", Path(folder, "out.csv"), "--workers", workers)
            cost = measure("analyze", reviews, *options)
        return len(texts) / (cost.processor_seconds if workers == 1 else cost.seconds)

    def compare(self, title: str, first: Callable[[], float], second: Callable[[], float]) -> None:
        rounds = [(first(), second()) for _ in range(self.arguments.rounds)]
        ratios = sorted(one / other for one, other in rounds)
        rates = " against ".join(f"{median(side):,.1f}" for side in zip(*rounds, strict=True))
        spread = f"{ratios[0]:.2f} to {ratios[-1]:.2f}"
        print(f"{title}: {rates} a second, {median(ratios):.2f} times ({spread})", flush=True)

    def baseline(self) -> None:
        deberta, bert = (
            partial(deberta_peer.baseline_speed, model, batches=4)
            for model in (deberta_peer.baseline_model(), deberta_peer.bert_model())
        )
        deberta(batches=1)  # warms it up
        ours = partial(self.ours, self.sentences)
        self.compare("Ours and the DeBERTa-shaped baseline", ours, deberta)
        self.compare("A BERT-shaped pipeline and the baseline", bert, deberta)

    def encoder(self) -> None:
        """The peer is given every sentence at once, as word pieces, so its batches are full."""
        graph = Graph(read_folder(BUNDLED))
        encoder = PieceEncoder((BUNDLED / TOKENIZER).read_text("utf-8"))
        sentences = [words for text in self.sentences for words in split_sentences(text)]
        inputs = [window.encoded.ids for words in sentences for window in windows(words, encoder)]
        print(f"{len(inputs):,} inputs of {fmean(map(len, inputs)):.1f} tokens on average")

        def alone() -> float:
            started = time.process_time()
            graph.run(inputs)
            return len(self.sentences) / (time.process_time() - started)

        self.compare("Ours and our encoder alone", lambda: self.ours(self.sentences), alone)

    def workers(self) -> None:
        """Two processes that share nothing show what the machine's two cores can give."""
        texts = self.distinct_sentences(2 * len(self.sentences))

        def two_processes() -> float:
            with ThreadPoolExecutor(2) as both:
                return 2 * min(both.map(self.ours, (texts[::2], texts[1::2])))

        two_workers = partial(self.ours, texts, 2)
        self.compare("Two workers and one", two_workers, partial(self.ours, texts))
        self.compare("Two workers and two processes", two_workers, two_processes)

    def length(self) -> None:
        """Ordinary reviews, and the same ones run together into the longest that we take."""
        joined = " ".join(self.reviews[: 3_000 * _LONG_REVIEWS])
        starts = range(0, _LONG_REVIEWS * MAX_REVIEW_CHARACTERS, MAX_REVIEW_CHARACTERS)
        long = [joined[start : start + MAX_REVIEW_CHARACTERS] for start in starts]
        ordinary = []
        while sum(map(len, ordinary)) < starts.stop:
            ordinary.append(self.reviews[len(ordinary)])
        unbroken = [text.translate(str.maketrans(".!?\n", "    ")) for text in long]
        for title, texts in (("in sentences", long), ("with no full stop", unbroken)):
            self.compare(
                f"Characters of the longest reviews, {title}, and of ordinary ones",
                lambda texts=texts: self.ours(texts) * fmean(map(len, texts)),
                lambda: self.ours(ordinary) * fmean(map(len, ordinary)),
            )

    def scale(self) -> None:
        """Short texts, on which a cost that grows with the number of rows would show most."""
        short = (text for text in corpus.distinct_sentences(self.reviews) if len(text) <= 50)
        many = list(islice(short, 200_000))
        large, small = self.ours(many, workers=2), self.ours(many[::10], workers=2)
        print(
            f"{len(many):,} reviews and a tenth: {large:.1f} against {small:.1f} a second, ", end=""
        )
        print(f"{large / small:.2f} times")

    def setfit(self) -> None:
        folder = self.arguments.data / "labelled" / "semeval14-restaurant"
        train, test = (read_labelled(folder / f"{part}.xml") for part in ("train", "test"))
        texts = [review.text for review in test.reviews]
        answer = self._peer(texts, train.reviews, test.reviews)
        theirs = [
            Review(text, [Opinion(Span.of(text, a, b), polarity=p) for a, b, p in spans])
            for text, spans in zip(texts, answer["found"], strict=True)
        ]
        print(f"SetFitABSA: polarity accuracy {answer['accuracy']:.1f}")
        ours = list(aspectlens.load().pipe(texts, mentions=True))
        for name, found in (("SetFitABSA", theirs), ("ours", ours)):
            scores = {score.name: score.value for score in extraction_scores(test, found)}
            print(f"{name}: target + polarity F1 {scores['target_polarity_f1']:.1f}")
        some = self.sentences[:_SETFIT_SENTENCES]
        self.compare(
            "Ours and SetFitABSA",
            lambda: self.ours(self.sentences),
            lambda: len(some) / self._peer(some, [], [])["seconds"],
        )

    def _peer(self, texts: list[str], train: list[Review], test: list[Review]) -> dict:
        labels, questions = (
            [
                (review.text, opinion.target.start, opinion.target.end, opinion.polarity)
                for review in reviews
                for opinion in review.opinions
                if opinion.target and opinion.polarity != "conflict"
            ]
            for reviews in (train, test)
        )
        job, answer = self.folder / "job.json", self.folder / "answer.json"
        job.write_text(json.dumps({"labels": labels, "questions": questions, "texts": texts}))
        python, spacy_model = self.arguments.setfit_python, self.arguments.spacy_model
        command = [python, "-P", _SETFIT_PEER, ".cache/setfit", spacy_model, job, answer]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return json.loads(answer.read_text())


PARTS = ["baseline", "encoder", "workers", "length", "scale", "setfit"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds labelled/ and unlabelled/")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--setfit-python", help="a Python that has setfit[absa]")
    parser.add_argument("--spacy-model", default="en_core_web_sm", help="its name or its folder")
    parser.add_argument("--sentences", type=int, default=6_000)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    with TemporaryDirectory() as folder:
        benchmark = Benchmark(arguments, Path(folder))
        for part in arguments.only:
            if part == "setfit" and not arguments.setfit_python:
                print("SetFitABSA is left out: give --setfit-python.")
            else:
                getattr(benchmark, part)()


if __name__ == "__main__":
    main()
