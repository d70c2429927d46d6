"""The multilingual recipe: the English stages, with a smaller encoder and more to learn from."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from aspectlens.inference.heads import QUESTION_MARKER
from aspectlens.inference.pieces import PieceEncoder
from aspectlens.labels.formats import LabelledFile
from aspectlens.training.examples import Example
from aspectlens.training.network import OnePassNetwork
from aspectlens.training.quote_network import QuoteNetwork
from recipes import quote_vectors
from recipes.config import Config
from recipes.corpus import WRITTEN, Corpus, Pool, counts_by_source, read_corpus
from recipes.multilingual import native_pass, one_pass, sources
from recipes.multilingual.alignment import Places
from recipes.multilingual.corpus import (
    ForeignCorpus,
    foreign_dev_files,
    read_foreign_corpus,
    read_written,
)
from recipes.multilingual.encoder import write_small_encoder
from recipes.multilingual.quotes import foreign_lessons
from recipes.point_labels import as_review
from recipes.pretrained import load_encoder, tokenizer_json
from recipes.sources import set_files
from recipes.stages import Stages

_ENGLISH_CLAUSES = 0.5  # of those that the English quote network learns from


class MultilingualStages(Stages):
    language = "mul"

    def __init__(self, config: Config) -> None:
        self.given = config
        super().__init__(replace(config, encoder=str(config.work / "encoder")))

    @cached_property
    def english(self) -> Corpus:
        return self.once("corpus", lambda: read_corpus(self.given))

    @cached_property
    def foreign(self) -> ForeignCorpus:
        def read() -> ForeignCorpus:
            encoder = PieceEncoder(tokenizer_json(self.given.encoder))
            return read_foreign_corpus(self.given.data, encoder)

        return self.once("foreign", read)

    @cached_property
    def corpus(self) -> Corpus:
        """The English corpus, with the other languages' dev sets and topics."""
        folder = self.given.work / "encoder"
        self.once("encoder", lambda: write_small_encoder(self.given.encoder, self._words(), folder))
        english, foreign = self.english, self.foreign
        return replace(
            english,
            dev=english.dev | foreign.dev,
            topic_sets=english.topic_sets | foreign.topic_sets,
        )

    @cached_property
    def written(self) -> tuple[Pool, list[Example]]:
        encoder = PieceEncoder(tokenizer_json(self.config.encoder))
        return self.once("written", lambda: read_written(self.config, encoder))

    @cached_property
    def aligned(self) -> Places:
        return self.once("aligned", lambda: one_pass.aligned(self.config, self.foreign))

    @property
    def topic_corpus(self) -> Corpus:
        """Each sixth of the translations counts as a domain, so they weigh much as English does."""
        translated = [" ".join(pair.words) for pair in self.foreign.translations]
        domains = {f"translated {n}": translated[n::6] for n in range(6)}
        domains["native"] = self.foreign.unlabelled
        return replace(self.corpus, unlabelled=self.corpus.unlabelled | domains)

    def input_files(self) -> list[Path]:
        return super().input_files() + sources.input_files(self.config.data)

    def dev_files(self) -> dict[str, LabelledFile]:
        """The other languages' dev files, and English ones for what only they label."""
        english = super().dev_files()
        files = {name: english[name] for name in ("points", "semeval14-restaurant", "dmaste-home")}
        written = [as_review(e) for e in self.written[1] if e.marker != QUESTION_MARKER]
        files["points"] = LabelledFile("records", files["points"].reviews[::3] + written)
        return files | foreign_dev_files(self.config.data)

    def test_files(self) -> list[Path]:
        data = self.config.data
        english = set_files(data, "semeval16-restaurant", "test")
        return english + [path for path in sources.test_files(data) if path.stem == "test"]

    def sentence_counts(self) -> dict[str, int]:
        counts = counts_by_source(self.foreign.labelled, {})
        counts[sources.PARALLEL_SET] = len(self.foreign.translations)
        counts = self.english.sentence_counts() | counts
        counts[WRITTEN] += len(self.written[0].examples)
        return counts | {"unlabelled": counts["unlabelled"] + len(self.foreign.unlabelled)}

    def origins(self) -> dict[str, dict[str, str]]:
        return super().origins() | {"from": {"name": self.given.encoder}}

    def earlier_topics(self) -> None:
        """The English model's topic network is of no use with another encoder."""

    def train_student(self) -> OnePassNetwork:
        streams = one_pass.streams(self.corpus, self.foreign, self.aligned)
        network = one_pass.train_student(self.config, self.corpus, streams)
        streams = native_pass.streams(self.corpus, self.foreign, [self.written[0]])
        native_pass.train(self.config, self.corpus, network, streams)
        return network

    def train_quotes(self) -> QuoteNetwork:
        english = quote_vectors.english_lessons(self.config, self.corpus, _ENGLISH_CLAUSES)
        lessons = [english, foreign_lessons(self.config, self.foreign)]
        network = QuoteNetwork.with_whole_words(load_encoder(self.config.encoder))
        return quote_vectors.train_quote_network(self.config, self.corpus, network, lessons)

    def _words(self) -> Iterator[str]:
        for pool in self.english.labelled + self.foreign.labelled:
            yield from (word for example in pool.examples for word in example.words)
        yield from (word for pair in self.foreign.translations for word in pair.words)
        for sentences in (self.foreign.unlabelled, *self.english.unlabelled.values()):
            yield from (word for sentence in sentences for word in sentence.split())
