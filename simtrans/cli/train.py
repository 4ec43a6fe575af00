"""simtrans train"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from simtrans.cli.options import (
    Commands,
    add_device_option,
    add_model_options,
    add_translator_options,
    chosen_pair,
    load_interpreter,
    positive_integer,
)
from simtrans.errors import SimtransError

# Named here, so that the help need not wait for torch.
METHODS = ("searn", "dagger", "v-dagger", "lols", "cloning")
REWARDS = ("quality-lag", "latency-bleu")


def register(commands: Commands) -> None:
    parser = commands.add_parser("train", help="train one of the small models on text")
    kinds = parser.add_subparsers(required=True, metavar="KIND")

    predictor = kinds.add_parser("predictor", help="the verb and next-word models")
    _add_shared_options(predictor)
    predictor.add_argument("--epochs", type=positive_integer, default=2, help="default: 2")
    predictor.add_argument(
        "--kenlm", action="store_true", help="write a folder of n-gram models instead"
    )
    add_device_option(predictor)
    predictor.add_argument("--sentences", type=positive_integer, help="default: all")
    predictor.set_defaults(run=_train_predictor)

    punctuator = kinds.add_parser("punctuator", help="restores case and punctuation in speech")
    _add_shared_options(punctuator)
    punctuator.add_argument("--sentences", type=positive_integer, help="default: all")
    punctuator.add_argument("--epochs", type=positive_integer, default=1, help="default: 1")
    punctuator.set_defaults(run=_train_punctuator)

    open_end = kinds.add_parser("open-end", help="what a local model reads behind a prefix")
    _add_shared_options(open_end)
    _add_counts(open_end, sentences=1500, updates=1000)
    open_end.add_argument("--seed", type=int, default=0)
    add_translator_options(open_end)
    open_end.set_defaults(run=_train_open_end)

    policy = kinds.add_parser("policy", help="the wait, commit or predict policy")
    _add_shared_options(policy)
    _add_counts(policy, sentences=600, rounds=3)
    for name, choices in (("--method", METHODS), ("--reward", REWARDS)):
        policy.add_argument(name, choices=choices, default=choices[0], help="default: %(default)s")
    policy.add_argument(
        "--references",
        nargs="+",
        type=Path,
        default=[],
        metavar="FILE",
        help="a translation of each text, line by line",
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


def _add_shared_options(parser: ArgumentParser) -> None:
    parser.add_argument("texts", nargs="+", type=Path, metavar="TEXT", help="one sentence a line")
    parser.add_argument("--output", required=True, type=Path, metavar="PATH")
    parser.add_argument("--overwrite", action="store_true", help="replace an existing output")
    parser.add_argument(
        "--work", type=Path, default="work", metavar="DIR", help="checkpoints (default: work)"
    )


def _add_counts(parser: ArgumentParser, **defaults: int) -> None:
    for name, default in defaults.items():
        parser.add_argument(
            f"--{name}", type=positive_integer, default=default, help=f"default: {default}"
        )


def _prepare_output(arguments: Namespace, *, is_folder: bool = False) -> None:
    if arguments.output.exists() and arguments.output.is_dir() != is_folder:
        raise SimtransError(f"{arguments.output} must be a {'folder' if is_folder else 'file'}")
    if arguments.output.exists() and not arguments.overwrite:
        raise SimtransError(f"{arguments.output} exists; choose another name or pass --overwrite")
    arguments.output.parent.mkdir(parents=True, exist_ok=True)


def _train_predictor(arguments: Namespace) -> None:
    _prepare_output(arguments, is_folder=arguments.kenlm)
    from simtrans.devices import choose_device
    from simtrans.training.predictor import train_kenlm_predictor, train_predictor

    job = arguments.texts, arguments.output, arguments.work, arguments.sentences
    if arguments.kenlm:
        train_kenlm_predictor(*job)
    else:
        train_predictor(*job, arguments.epochs, choose_device(arguments.device))


def _train_punctuator(arguments: Namespace) -> None:
    _prepare_output(arguments)
    from simtrans.training.punctuator import train_punctuator

    trained = train_punctuator(
        arguments.texts, arguments.work, arguments.sentences, arguments.epochs
    )
    trained.save(arguments.output)


def _train_open_end(arguments: Namespace) -> None:
    _prepare_output(arguments)
    from simtrans.interpreter import Interpreter
    from simtrans.language import Language
    from simtrans.training.open_end import train_open_end
    from simtrans.training.sentences import sample_sentences

    pair, seed = chosen_pair(arguments), arguments.seed
    source = Language.load(pair.codes[0])
    sentences = list(sample_sentences(arguments.texts, arguments.sentences, source, seed))
    models = Interpreter(
        arguments.translator, source=pair.source, target=pair.target, device=arguments.device
    )
    trained = train_open_end(models, pair, sentences, arguments.updates, seed, arguments.work)
    trained.save(arguments.output)


def _train_policy(arguments: Namespace) -> None:
    _prepare_output(arguments)
    from simtrans.language import Language
    from simtrans.training import imitation, rewards
    from simtrans.training.calibration import CALIBRATION_SENTENCES, calibrate
    from simtrans.training.policy import training_graph
    from simtrans.training.sentences import sample_sentences
    from simtrans.training.surveying import survey_all

    source, target = map(Language.load, chosen_pair(arguments).codes)
    texts, seed, work = arguments.texts, arguments.seed, arguments.work
    sentences = sample_sentences(texts, arguments.sentences, source, seed, arguments.references)
    count = min(CALIBRATION_SENTENCES, arguments.sentences)
    # Short sentences teach nothing, but they count in the lag.
    held_to = sample_sentences(arguments.calibrate or texts, count, source, seed + 1, min_words=2)
    models = load_interpreter(arguments)
    lattices = survey_all(models.direction, models.predictor, list(sentences), work)
    reward = rewards.REWARDS[arguments.reward]
    graph = training_graph(lattices, list(sentences.values()), reward, target, models.device)
    network = imitation.imitate(graph, imitation.METHODS[arguments.method], arguments.rounds, seed)
    calibrate(models.engine, models.predictor, network, list(held_to), work).save(arguments.output)
