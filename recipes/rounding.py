"""What 8-bit rounding costs: a model folder beside the network that it was exported from."""

import argparse
from pathlib import Path

from aspectlens.inference.decoding import Decoder
from aspectlens.inference.folder import parse_folder
from aspectlens.inference.manifest import BUNDLED, open_manifest
from aspectlens.inference.pieces import PieceEncoder
from recipes.bundle import DISTILLED_NAME, OPINION_FILES, scores_on_test_files
from recipes.distil import distilled_network
from recipes.train import first_network
from recipes.unrounded import Unrounded

_SCORES = ("polarity_accuracy", "target_polarity_f1", "triplet_f1")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds labelled/")
    parser.add_argument("--model", type=Path, default=BUNDLED, help="what recipes.bundle wrote")
    arguments = parser.parse_args()
    with open_manifest(arguments.model) as manifest:
        folder, rounded = parse_folder(arguments.model, manifest), manifest["scores"]
    network = distilled_network() if folder.name == DISTILLED_NAME else first_network()
    encoder = PieceEncoder(folder.tokenizer.decode())
    model = Unrounded(network, encoder, Decoder(folder.thresholds, folder.temperature))
    exact = scores_on_test_files(arguments.data, model, OPINION_FILES)
    for score in _SCORES:
        costs = [
            exact[name][score] - rounded[name][score] for name in exact if score in exact[name]
        ]
        mean = sum(costs) / len(costs)
        print(f"{score}: {mean:.2f} on average, {min(costs):.1f} to {max(costs):.1f}")


if __name__ == "__main__":
    main()
