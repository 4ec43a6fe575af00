"""simtrans eval"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from simtrans.cli.options import (
    Commands,
    add_model_options,
    add_server_option,
    check_server_option,
    chosen_pair,
    load_interpreter,
    positive_integer,
)
from simtrans.errors import SimtransError
from simtrans.evaluation.corpus import Sentence, fetch_test_set, read_corpus
from simtrans.evaluation.cues import read_cues
from simtrans.messages import POLICIES, POLICIES_WITHOUT_LAG, Settings

if TYPE_CHECKING:
    from simtrans.evaluation.systems import System

SERVER_SESSIONS = 4


def register(commands: Commands) -> None:
    parser = commands.add_parser("eval", help="measure quality and latency on a test set")
    text = parser.add_mutually_exclusive_group(required=True)
    text.add_argument("--source", type=Path, metavar="F", help="one sentence a line")
    text.add_argument("--test-set", metavar="NAME", help="a set of sacreBLEU's, such as wmt15")
    text.add_argument("--cues", type=Path, metavar="F", help="timed talks: a table of cues")
    parser.add_argument(
        "--docids", type=Path, metavar="F", help="each line's talk: one stream each"
    )
    add_scoring_options(parser, output_required=True)
    parser.add_argument(
        "--policy",
        nargs="+",
        action="extend",
        metavar="P",
        help=f"any of {', '.join(POLICIES)} (default: learned); wait-k:2,4 has lags of its own",
    )
    parser.add_argument("--lag", nargs="+", action="extend", metavar="N", help="one or more")
    parser.add_argument(
        "--at-once", type=positive_integer, metavar="N", help="sessions that run together"
    )
    parser.add_argument(
        "--reward-sentences",
        type=int,
        default=30,
        metavar="N",
        help="the sample for the plot of reward; 0 leaves it out (default: %(default)s)",
    )
    add_server_option(parser)
    add_model_options(parser, source_is_file=True)
    parser.set_defaults(run=run)


def add_scoring_options(parser: ArgumentParser, *, output_required: bool) -> None:
    parser.add_argument(
        "--reference", nargs="+", action="extend", type=Path, metavar="F", help="one or more"
    )
    parser.add_argument("--output", required=output_required, type=Path, metavar="DIR")
    parser.add_argument("--overwrite", action="store_true", help="replace an existing result")
    parser.add_argument(
        "--beta", type=_weight, metavar="B", help="of latency-BLEU (default: the source's length)"
    )


def run(arguments: Namespace) -> None:
    from simtrans.evaluation.output import OutputFolder
    from simtrans.evaluation.report import make_pages
    from simtrans.evaluation.scores import Scored, summarise
    from simtrans.evaluation.sweep import evaluate
    from simtrans.evaluation.table import as_text
    from simtrans.evaluation.talks import load_aligner
    from simtrans.evaluation.yardsticks import sample_rewards

    # Faults in the arguments and the files are told before the model loads.
    check_server_option(arguments)
    pair = {"source": arguments.source_language, "target": arguments.target_language}
    wanted = parse_sweep(arguments.policy or ["learned"], arguments.lag or [])
    wanted = [replace(settings, **pair) for settings in wanted]
    sentences = _read_sentences(arguments)
    if arguments.docids or arguments.cues:
        load_aligner()
    output = OutputFolder(arguments.output, arguments.overwrite)

    system, oracle = _open_systems(arguments, is_sweep=len(wanted) > 1)
    sweep = dict.fromkeys(map(system.resolve, wanted))
    results = [evaluate(system, settings, sentences, output.journal) for settings in sweep]
    scored = [Scored.of(result, arguments.beta) for result in results]
    scores = summarise(scored)
    count = arguments.reward_sentences
    rewards = sample_rewards(system, oracle, sentences, results, count, output.journal)
    output.save(scores, make_pages(scored, scores, rewards), results)
    print(as_text(scores))


def parse_sweep(policies: Sequence[str], lags: Sequence[str]) -> list[Settings]:
    """Each policy at each lag, unless it names lags of its own or takes none."""
    sweep = []
    for policy in policies:
        name, _, own = policy.partition(":")
        chosen = [] if name in POLICIES_WITHOUT_LAG else own.split(",") if own else lags
        sweep += [Settings(policy=name, lag=lag) for lag in map(_lag, chosen)] or [
            Settings(policy=name)
        ]
    return list(dict.fromkeys(sweep))


def _lag(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise SimtransError(f"a lag is a number, as in --lag 2 3.5, not {text!r}") from None


def _weight(text: str) -> float:
    if not 0 <= float(text) < inf:
        raise ArgumentTypeError(f"{text!r} is not a number from 0 up")
    return float(text)


def _read_sentences(arguments: Namespace) -> list[Sentence]:
    if arguments.source:
        if not arguments.reference:
            raise SimtransError("--source needs --reference")
        return read_corpus(arguments.source, arguments.reference, arguments.docids)
    if arguments.reference or arguments.docids:
        raise SimtransError("--reference and --docids go with --source")
    if arguments.cues and arguments.at_once:
        raise SimtransError("--cues runs one session at a time; leave out --at-once")
    if arguments.cues:
        return read_cues(arguments.cues)
    return fetch_test_set(arguments.test_set, "-".join(chosen_pair(arguments).codes))


def _open_systems(arguments: Namespace, *, is_sweep: bool) -> tuple[System, System | None]:
    """Give the system and, if its models are at hand, their oracle."""
    # Lag in seconds includes compute, which neighbours would add to and sharing would hide.
    at_once = 1 if arguments.cues else arguments.at_once
    if arguments.server:
        from simtrans.evaluation.systems import ServerSystem

        return ServerSystem(arguments.server, at_once or SERVER_SESSIONS), None
    from simtrans.driver import CONCURRENT_SPEAKERS
    from simtrans.evaluation.hindsight import OracleSystem
    from simtrans.evaluation.local import LocalSystem

    models = load_interpreter(arguments), at_once or CONCURRENT_SPEAKERS
    share = is_sweep and not arguments.cues
    return LocalSystem(*models, share=share), OracleSystem(*models, share=True)
