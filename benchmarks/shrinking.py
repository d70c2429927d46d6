"""Ways to make the encoder smaller: the speed of each, and what it loses on the dev files."""

import argparse
import time
from collections.abc import Iterable
from itertools import islice, pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import torch

from aspectlens.inference.folder import ModelFolder, read_folder
from aspectlens.inference.graph import Floats, Graph, Outputs
from aspectlens.inference.model import Model
from aspectlens.inference.pieces import Ids, PieceEncoder
from aspectlens.inference.reader import Reader
from aspectlens.inference.tagging import softmax
from aspectlens.training.batches import TAGGERS
from aspectlens.training.network import early_layers
from recipes.config import Config
from recipes.one_pass import student_streams
from recipes.shrinking.imitation import Imitation
from recipes.shrinking.stage import PROBES, Loss, cut, dev_scores, restored, with_network
from recipes.stages import Stages

_SHARES = (0.85, 0.74, 0.6)
_FEWEST_LAYERS, _EXIT_LAYER = 8, 8
_SURENESS = (0.7, 0.55)


class EarlyExit:
    """Takes the lower layers' answer where it is sure of every tag, or else the whole graph's."""

    def __init__(self, lower: Graph, whole: Graph, sureness: float) -> None:
        self._lower, self._whole, self._sureness = lower, whole, sureness
        self.pieces = self.spared_pieces = 0

    def run(self, inputs: Iterable[Ids], topics: Floats | None = None) -> dict[Ids, Outputs]:
        inputs = list(inputs)
        early = self._lower.run(inputs) if topics is None else {}
        sure = {ids: outputs for ids, outputs in early.items() if self._is_sure(outputs)}
        self.pieces += sum(map(len, early))
        self.spared_pieces += sum(map(len, sure))
        return sure | self._whole.run((ids for ids in inputs if ids not in sure), topics)

    def _is_sure(self, outputs: Outputs) -> bool:
        least = min(softmax(outputs.scores[t][1:-1]).max(-1).min(initial=1) for t in TAGGERS)
        return least > self._sureness


class Benchmark:
    def __init__(self, stages: Stages, folder: ModelFolder, steps: int) -> None:
        self.folder, self.steps = folder, steps
        self.files, self.imitation = (
            stages.dev_files(),
            Imitation(folder, student_streams(stages.corpus)),
        )
        self.before = dev_scores(Model(folder), self.files)
        self.batches = list(islice(self.imitation.batches("trials"), 20))

    def narrower(self) -> None:
        network = restored(self.folder)
        for before, share in pairwise((1, *_SHARES)):
            cut(network, self.imitation, share / before, PROBES)
            self._report(f"{share:.0%} of the weights", network)

    def fewer(self) -> None:
        """The layer whose absence costs least goes first. Those below the topic branch stay."""
        network = restored(self.folder)
        stack, config = network.encoder.encoder, network.encoder.config

        def loss_with(layers: torch.nn.ModuleList) -> float:
            stack.layer = layers
            with torch.no_grad():
                return float(sum(self.imitation.losses(network, self.batches[0]).values()))

        while config.num_hidden_layers > _FEWEST_LAYERS:
            layers, config.num_hidden_layers = stack.layer, config.num_hidden_layers - 1
            choices = (
                layers[:n] + layers[n + 1 :] for n in range(early_layers(config), len(layers))
            )
            stack.layer = min(choices, key=loss_with)
            if config.num_hidden_layers % 2 == 0:
                self._report(f"{config.num_hidden_layers} layers", network)

    def exit(self) -> None:
        """The lower layers' heads are fitted by least squares. Speed is reckoned by layers."""
        network = restored(self.folder)
        layers = network.encoder.config.num_hidden_layers
        passes = (network.encoder(b.ids, output_hidden_states=True) for b in self.batches)
        pairs = [(p.hidden_states[_EXIT_LAYER], p.last_hidden_state) for p in passes]
        lower, last = (
            torch.cat([s.flatten(0, 1) for s in side]) for side in zip(*pairs, strict=True)
        )
        lower = torch.nn.functional.pad(lower, (0, 1), value=1.0)
        for head in (network.scores, network.evidence_query, network.target_key):
            fitted = torch.linalg.lstsq(lower.double(), head(last).double()).solution.float()
            head.weight.data, head.bias.data = fitted[:-1].T, fitted[-1]
        network.encoder.config.num_hidden_layers = _EXIT_LAYER
        graphs = Graph(with_network(self.folder, network)), Graph(self.folder)
        for sureness in _SURENESS:
            model, graph = Model(self.folder), EarlyExit(*graphs, sureness)
            encoder = PieceEncoder(self.folder.tokenizer.decode())
            model.reader = Reader(graph, encoder, self.folder.thresholds)
            loss = Loss.between(self.before, dev_scores(model, self.files))
            spared = graph.spared_pieces / graph.pieces * (1 - _EXIT_LAYER / layers)
            print(
                f"An exit if {sureness:.0%} sure: {1 / (1 - spared):.2f} times, {loss}", flush=True
            )

    def _report(self, name: str, network: torch.nn.Module) -> None:
        with TemporaryDirectory() as scratch:
            self.imitation.train(network, self.steps, Path(scratch, f"{name}.checkpoint"))
        smaller = with_network(self.folder, network.requires_grad_(False))
        loss = Loss.between(self.before, dev_scores(Model(smaller), self.files))
        graphs = Graph(with_network(self.folder, restored(self.folder))), Graph(smaller)
        speed = median(self._seconds(graphs[0]) / self._seconds(graphs[1]) for _ in range(3))
        print(f"{name}: {speed:.2f} times, {loss}", flush=True)

    def _seconds(self, graph: Graph) -> float:
        started = time.process_time()
        graph.run(tuple(row) for batch in self.batches[::5] for row in batch.ids.tolist())
        return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds labelled/ and unlabelled/")
    parser.add_argument("model", type=Path, help="the folder of a model that is not shrunk")
    parser.add_argument("ways", nargs="+", choices=["narrower", "fewer", "exit"])
    parser.add_argument("--steps", type=int, default=30, help="of imitation, after each cut")
    parser.add_argument("--work", type=Path, default=Config.work, help="where the corpus is kept")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    arguments.work.mkdir(parents=True, exist_ok=True)
    stages = Stages(Config(arguments.data, arguments.work))
    benchmark = Benchmark(stages, read_folder(arguments.model), arguments.steps)
    for way in arguments.ways:
        getattr(benchmark, way)()


if __name__ == "__main__":
    main()
