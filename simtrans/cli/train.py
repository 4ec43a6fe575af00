"""simtrans train"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from simtrans.cli.options import (
    Commands,
    add_model_options,
    chosen_pair,
    load_interpreter,
    positive_integer,
)
from simtrans.errors import SimtransError


def register(commands: Commands) -> None:
    parser = commands.add_parser("train", help="train a predictor, policy or punctuator on text")
    kinds = parser.add_subparsers(required=True, metavar="KIND")

    predictor = kinds.add_parser("predictor", help="the verb and next-word models")
    _add_shared_options(predictor, "DIR")
    predictor.add_argument("--sentences", type=positive_integer, help="default: all")
    predictor.set_defaults(run=_train_predictor)

    punctuator = kinds.add_parser("punctuator", help="restores case and punctuation in speech")
    _add_shared_options(punctuator, "FILE")
    punctuator.add_argument("--sentences", type=positive_integer, help="default: all")
    punctuator.add_argument("--epochs", type=positive_integer, default=1, help="default: 1")
    punctuator.set_defaults(run=_train_punctuator)

    policy = kinds.add_parser("policy", help="the wait, commit or predict policy, with SEARN")
    _add_shared_options(policy, "FILE")
    for name, default in (("--sentences", 2000), ("--rounds", 4)):
        policy.add_argument(
            name, type=positive_integer, default=default, help=f"default: {default}"
        )
    policy.add_argument("--seed", type=int, default=0)
    policy.add_argument(
        "--calibrate",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="text on which `lag` is made to hold (default: the training text)",
    )
    add_model_options(policy)
    policy.set_defaults(run=_train_policy)


def _add_shared_options(parser: ArgumentParser, output_kind: str) -> None:
    parser.add_argument("texts", nargs="+", type=Path, metavar="TEXT", help="one sentence a line")
    parser.add_argument("--output", required=True, type=Path, metavar=output_kind)
    parser.add_argument("--overwrite", action="store_true", help="replace an existing output")
    parser.add_argument(
        "--work", type=Path, default="work", metavar="DIR", help="checkpoints (default: work)"
    )


def _prepare_output(arguments: Namespace) -> None:
    if arguments.output.exists() and not arguments.overwrite:
        raise SimtransError(f"{arguments.output} exists; choose another name or pass --overwrite")
    arguments.output.parent.mkdir(parents=True, exist_ok=True)


def _train_predictor(arguments: Namespace) -> None:
    _prepare_output(arguments)
    from simtrans.training.predictor import train_predictor

    train_predictor(arguments.texts, arguments.output, arguments.work, arguments.sentences)


def _train_punctuator(arguments: Namespace) -> None:
    _prepare_output(arguments)
    from simtrans.training.punctuator import train_punctuator

    trained = train_punctuator(
        arguments.texts, arguments.work, arguments.sentences, arguments.epochs
    )
    trained.save(arguments.output)


def _train_policy(arguments: Namespace) -> None:
    _prepare_output(arguments)
    from simtrans.language import Language
    from simtrans.training.calibration import CALIBRATION_SENTENCES, calibrate
    from simtrans.training.searn import Searn
    from simtrans.training.sentences import sample_sentences

    language, seed = Language.load(chosen_pair(arguments).codes[0]), arguments.seed
    sentences = sample_sentences(arguments.texts, arguments.sentences, language, seed)
    held_to = sample_sentences(
        arguments.calibrate or arguments.texts,
        min(CALIBRATION_SENTENCES, len(sentences)),
        language,
        seed + 1,
    )
    models = load_interpreter(arguments)
    searn = Searn(models.engine, models.predictor, models.device, arguments.work, seed)
    network = searn.train(sentences, arguments.rounds)
    trained = calibrate(models.engine, models.predictor, network, held_to, arguments.work)
    trained.save(arguments.output)
