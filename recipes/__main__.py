"""Builds a bundled model from public data. Run it again to continue after a stop."""

import argparse
import logging
import sys
from pathlib import Path

from aspectlens.errors import AspectlensError
from aspectlens.inference.manifest import BUNDLED, MULTILINGUAL
from recipes.bundle import bundle
from recipes.config import Config
from recipes.multilingual.stages import MultilingualStages
from recipes.stages import Stages, check_inputs

_MULTILINGUAL_DEFAULTS = {
    "name": "default-multi-1",
    "encoder": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "start": BUNDLED,
    "work": Path(".cache/recipe-multilingual"),
    "output": MULTILINGUAL,
}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m recipes", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds labelled/ and unlabelled/")
    parser.add_argument("-o", "--output", type=Path, default=BUNDLED, help="the model folder")
    for name, purpose in {
        "work": "the folder for checkpoints and the stages' results",
        "labels": "the folder of model-labelled data",
        "name": "the model's name",
        "encoder": "the pretrained encoder: a Hugging Face name or a folder",
        "teacher": "the teacher's pretrained encoder",
        "quote_encoder": "the pretrained encoder that the quote network imitates",
        "scale": "the share of the full number of steps",
        "seed": "the seed",
    }.items():
        default = getattr(Config, name)
        flag = f"--{name.replace('_', '-')}"
        parser.add_argument(flag, type=type(default), default=default, help=purpose)
    parser.add_argument("--from", dest="start", type=Path, help="the English model to learn from")
    parser.add_argument("--multilingual", action="store_true", help="build the second model")
    if parser.parse_args(arguments).multilingual:
        parser.set_defaults(**_MULTILINGUAL_DEFAULTS)
    options = vars(parser.parse_args(arguments))
    output, config = options.pop("output"), Config(**options)
    logging.basicConfig(format="%(message)s")
    for package in ("aspectlens", "recipes"):
        logging.getLogger(package).setLevel(logging.INFO)
    try:
        stages = MultilingualStages(config) if config.multilingual else Stages(config)
        check_inputs(config, stages.input_files())
        bundle(stages, output)
    except AspectlensError as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main()
