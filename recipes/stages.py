"""The recipe's stages. Each keeps its result in the work folder, and is not run a second time."""

import hashlib
import json
import logging
import pickle
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import torch

from aspectlens.errors import AspectlensError
from aspectlens.files.writing.destination import replace_file
from aspectlens.files.writing.work_folder import differences
from aspectlens.inference import heads
from aspectlens.inference.folder import ModelFolder, TopicHead, read_folder
from aspectlens.labels.formats import LabelledFile
from aspectlens.training.export import quotes_to_onnx, to_onnx, topics_to_onnx
from aspectlens.training.network import OnePassNetwork
from aspectlens.training.quote_network import QuoteNetwork
from aspectlens.training.restore import from_onnx
from recipes import continued, one_pass, topic_tuning, tuning
from recipes.config import Config
from recipes.corpus import Corpus, read_corpus
from recipes.pretrained import load_encoder, tokenizer_json, vocabulary
from recipes.quote_vectors import english_lessons, train_quote_network
from recipes.shrinking import stage as shrinking
from recipes.sources import TEST_SETS, input_files, set_files
from recipes.topics import train_topic_network

Result = TypeVar("Result")

_log = logging.getLogger(__name__)


def check_inputs(config: Config, data: list[Path]) -> None:
    """Refuses a work folder that was begun with other data or settings."""
    labels = sorted(path for path in config.labels.rglob("*") if path.is_file())
    identity = {
        name: value
        for name, value in asdict(config).items()
        if name not in ("data", "work", "labels", "start")
    }
    identity["start"] = config.start and read_folder(config.start).digest()
    for name, paths in (("data", data), ("model-labelled data", labels)):
        digests = (hashlib.sha256(path.read_bytes()).digest() for path in paths)
        identity[name] = hashlib.sha256(b"".join(digests)).hexdigest()
    saved = config.work / "inputs.json"
    if not saved.exists():
        config.work.mkdir(parents=True, exist_ok=True)
        replace_file(saved, json.dumps(identity, indent=2).encode())
    elif changed := differences(json.loads(saved.read_bytes()), identity):
        raise AspectlensError(
            f"The work in {config.work} was begun with other inputs: {', '.join(changed)}. "
            "Delete that folder to start afresh, or name another with --work."
        )


class Stages:
    """A property runs its stage, and those that it needs, unless their results are saved."""

    language = "en"

    def __init__(self, config: Config) -> None:
        self.config = config

    def input_files(self) -> list[Path]:
        return input_files(self.config.data)

    @cached_property
    def corpus(self) -> Corpus:
        return self.once("corpus", lambda: read_corpus(self.config))

    @cached_property
    def student(self) -> tuple[bytes, torch.Tensor]:
        """The one-pass graph, and the offsets of each annotation style."""

        def train() -> tuple[bytes, torch.Tensor]:
            student = self.train_student()
            return to_onnx(student.cpu()).SerializeToString(), student.styles.detach()

        return self.once("student", train)

    @cached_property
    def topics(self) -> TopicHead:
        def train() -> TopicHead:
            student = from_onnx(self.student[0], heads.ALL_HEADS)
            earlier = self.earlier_topics()
            network = train_topic_network(self.config, self.topic_corpus, student, earlier).cpu()
            return TopicHead(topics_to_onnx(network).SerializeToString(), network.settings())

        return self.once("topics", train)

    @cached_property
    def quotes(self) -> bytes:
        def train() -> bytes:
            return quotes_to_onnx(self.train_quotes().cpu()).SerializeToString()

        return self.once("quotes", train)

    @cached_property
    def tuned(self) -> ModelFolder:
        graph, styles = self.student
        folder = ModelFolder(
            self.config.name,
            graph,
            tokenizer_json(self.config.encoder).encode(),
            heads=heads.ALL_HEADS,
            language=self.language,
            capabilities=(*ModelFolder.capabilities, "kinds"),
        )
        folder = self.once("tuned", lambda: tuning.tuned(self.dev_files(), folder, styles))
        folder = replace(folder, topics=self.topics, quote_graph=self.quotes)
        return self.once("tuned-topics", lambda: topic_tuning.tuned(self.config, folder))

    @cached_property
    def shrunk(self) -> ModelFolder:
        def shrink() -> ModelFolder:
            streams = one_pass.student_streams(self.corpus)
            return shrinking.shrunk(self.config, self.tuned, streams, self.dev_files())

        return self.once("shrunk", shrink) if self.config.budget.shrinking_steps else self.tuned

    @property
    def topic_corpus(self) -> Corpus:
        return self.corpus

    def dev_files(self) -> dict[str, LabelledFile]:
        return tuning.dev_files(self.config)

    def test_files(self) -> list[Path]:
        data = self.config.data
        return [
            p for name in TEST_SETS for p in set_files(data, name, "test") or set_files(data, name)
        ]

    def sentence_counts(self) -> dict[str, int]:
        return self.corpus.sentence_counts()

    def origins(self) -> dict[str, dict[str, str]]:
        """The weights that training went on from, and those that taught it."""
        config = self.config
        start = config.start and read_folder(config.start)
        earlier = start and {"name": start.name, "digest": start.digest()}
        return {
            "from": earlier or {"name": config.encoder},
            "teacher": earlier or {"name": config.teacher},
            "quote_teacher": {"name": config.quote_encoder},
        }

    def earlier_topics(self) -> TopicHead | None:
        return self.config.start and read_folder(self.config.start).topics

    def train_student(self) -> OnePassNetwork:
        config, corpus = self.config, self.corpus
        if config.start:
            return continued.train_further(config, corpus)
        teacher = one_pass.train_teacher(config, corpus)
        student = one_pass.untrained(config.encoder, config, dropout=0.03)
        streams = one_pass.student_streams(corpus)
        return one_pass.train_student(config, corpus, student, teacher, streams)

    def train_quotes(self) -> QuoteNetwork:
        config = self.config
        if vocabulary(config.quote_encoder) != vocabulary(config.encoder):
            raise AspectlensError("--quote-encoder and --encoder must share one vocabulary.")
        network = QuoteNetwork.like(load_encoder(config.quote_encoder))
        return train_quote_network(
            config, self.corpus, network, [english_lessons(config, self.corpus)]
        )

    def once(self, name: str, make: Callable[[], Result]) -> Result:
        path = self.config.work / f"{name}.pickle"
        if not path.exists():
            _log.info("Stage: %s", name)
            replace_file(path, pickle.dumps(make()))
        return pickle.loads(path.read_bytes())
