"""One training run, from labelled reviews and vectors to what a model folder holds."""

import torch

from aspectlens.papers.architectures import ARCHITECTURES, svm
from aspectlens.papers.runtime.folder import PaperFolder
from aspectlens.papers.runtime.vocabulary import Vocabulary
from aspectlens.papers.training.corpus import Corpus
from aspectlens.papers.training.examples import make_examples
from aspectlens.papers.training.export import to_onnx
from aspectlens.papers.training.network import NetworkConfig
from aspectlens.papers.training.settings import Setting
from aspectlens.papers.training.trainer import Trainer
from aspectlens.papers.training.vectors import Vectors


class Run:
    """A network with its examples and trainer. The SVM takes no `vectors`."""

    def __init__(
        self,
        architecture: str,
        setting: Setting,
        seed: int,
        corpus: Corpus,
        vectors: Vectors | None,
    ) -> None:
        # On one thread, sums come in one order: the model does not depend on the number of cores.
        torch.set_num_threads(1)
        torch.manual_seed(seed)
        self.architecture, self.corpus = architecture, corpus
        kind = ARCHITECTURES[architecture]
        if vectors and kind.needs_vectors:
            self.words, table = vectors.words, torch.from_numpy(vectors.table)
        else:
            self.words = tuple(sorted(corpus.word_counts().keys() | svm.lexicon().keys()))
            table = svm.word_table(self.words)
        network = kind(NetworkConfig(table, len(corpus.labels), setting))
        if setting.start_range:
            for weights in network.parameters():
                torch.nn.init.uniform_(weights, -setting.start_range, setting.start_range)
        vocabulary = Vocabulary(self.words)
        self.train = make_examples(corpus.train, corpus, vocabulary, kind.detects)
        self.dev = make_examples(corpus.dev, corpus, vocabulary, kind.detects)
        self.trainer = Trainer(network, setting, seed)

    def folder(self) -> PaperFolder:
        """The best checkpoint so far, as a model folder."""
        network, corpus = self.trainer.best_network, self.corpus
        return PaperFolder(
            self.architecture,
            self.architecture,
            corpus.subject,
            corpus.language,
            corpus.labels,
            corpus.topics if network.detects else (),
            self.trainer.progress.best.threshold,
            to_onnx(network),
            self.words,
        )
