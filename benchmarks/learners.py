"""Compares imitation learners, rewards and ablations by playing them on held-out lattices.

A play on a lattice has no noise from references, so a few hundred sentences tell designs apart.
Its cost is that of the default reward: about the wrong tokens in every hundred.
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from simtrans.cli.options import add_model_options, load_interpreter
from simtrans.evaluation.scores import bootstrap_counts
from simtrans.language import Language
from simtrans.latency import laal
from simtrans.policy.evidence import Action
from simtrans.policy.network import LEAST_CHANCE_TO_WRITE, PolicyNetwork
from simtrans.training.graph import Graph, Play, build_graph
from simtrans.training.imitation import METHODS, imitate, play_of
from simtrans.training.lattice import Lattice
from simtrans.training.policy import training_graph, without_outlook
from simtrans.training.rewards import REWARDS, QualityLessLag
from simtrans.training.sentences import sample_sentences
from simtrans.training.surveying import survey_all
from simtrans.translators.base import opens_word

LAGS = (3.0, 4.0)
LOG_PRICES = torch.linspace(4.0, -4.0, 17)
CPU = torch.device("cpu")


def walk(graph: Graph, lattices: Sequence[Lattice], play: Play, looks: torch.Tensor) -> np.ndarray:
    """[prices, sentences, LAAL and cost and tokens and words at which the translator was asked]"""
    read, after_wait, after_write = (
        column.tolist() for column in (graph.read, graph.after_wait, graph.after_write)
    )
    written, skip_costs = graph.written.tolist(), graph.skip_costs.tolist()
    outcomes = []
    for columns in zip(play.writes.T, play.token_costs.T, looks.T, strict=True):
        writes, costs, may_write = (column.tolist() for column in columns)
        outcomes.append([])
        for state, lattice in zip(graph.starts.tolist(), lattices, strict=True):
            length, path = len(lattice.source), lattice.path
            delays, cost, asked, is_new = [], 0.0, 0, True
            while read[state]:
                delays += [read[state]] * (written[state] - len(delays))
                asked += is_new and may_write[state]
                is_new = not writes[state] or (is_new and not may_write[state])
                cost += skip_costs[state] if is_new else costs[state]
                state = (after_wait if is_new else after_write)[state]
            delays += [length] * (len(path) - len(delays))
            ends = [
                d for d, token in zip(delays, [*path[1:], " "], strict=True) if opens_word(token)
            ]
            outcomes[-1].append((laal(ends, length), cost, len(path), asked / length))
    return np.array(outcomes)


def walk_network(
    graph: Graph, lattices: Sequence[Lattice], network: PolicyNetwork, gated: bool = True
) -> np.ndarray:
    play = play_of(graph, network.chooser, LOG_PRICES)
    looks = torch.ones_like(play.writes, dtype=torch.bool)
    if gated:
        looks[graph.is_inner] = network.gate(graph.progress, LOG_PRICES)[1] > LEAST_CHANCE_TO_WRITE
    return walk(graph, lattices, play, looks)


def costs_at_lags(outcomes: np.ndarray) -> np.ndarray:
    """[the whole sample and then each resample, lags]"""
    size = outcomes.shape[1]
    means = np.einsum("ds,psm->dmp", bootstrap_counts(size) / size, outcomes)
    return np.array([np.interp(LAGS, lag, 100 * cost / tokens) for lag, cost, tokens, _ in means])


def report(name: str, outcomes: np.ndarray, default: np.ndarray) -> None:
    own = costs_at_lags(outcomes)
    low, high = np.percentile((own - costs_at_lags(default))[1:], [2.5, 97.5], axis=0)
    cells = [f"{own[0, at]:.2f} ({low[at]:+.2f} to {high[at]:+.2f})" for at in range(len(LAGS))]
    lag, _, _, asked = outcomes.mean(axis=1).T
    print(f"| {name} | {' | '.join(cells)} | {np.interp(3.5, lag, asked):.0%} |", flush=True)


def without(*actions: Action) -> Callable[[Lattice], Lattice]:
    """The bare prefix's answer stands in for those guesses."""

    def ablate(lattice: Lattice) -> Lattice:
        rows = [
            replace(
                row,
                views=[
                    (tuple(own[0] if at in actions else each for at, each in enumerate(own)), old)
                    for own, old in row.views
                ],
            )
            for row in lattice.rows
        ]
        return replace(lattice, rows=rows)

    return ablate


def without_predicting(graph: Graph) -> Graph:
    kept = graph.offer_actions == Action.COMMIT
    return replace(
        graph,
        offer_states=graph.offer_states[kept],
        offer_actions=graph.offer_actions[kept],
        offer_costs=graph.offer_costs[kept],
        offers=graph.offers[kept],
    )


def held_out_graph(lattices: Sequence[Lattice], target: Language) -> Graph:
    return build_graph(((each, QualityLessLag(each, None, target)) for each in lattices), CPU)


def compare(
    train: Sequence[Lattice], dev: Sequence[Lattice], target: Language, rounds: int
) -> None:
    def graph_of(lattices: Sequence[Lattice], reward: str = "quality-lag") -> Graph:
        return training_graph(lattices, [None] * len(lattices), REWARDS[reward], target, CPU)

    def learn(graph: Graph, method: str = "searn") -> PolicyNetwork:
        return imitate(graph, METHODS[method], rounds, seed=0)

    graph, held_out = graph_of(train), held_out_graph(dev, target)
    network = learn(graph)
    default = walk_network(held_out, dev, network)
    report("searn", default, default)
    report("without the gate", walk_network(held_out, dev, network, gated=False), default)
    report("without predict", walk_network(without_predicting(held_out), dev, network), default)
    expert = held_out.expert(LOG_PRICES - 1)
    report("hindsight", walk(held_out, dev, expert, torch.ones_like(expert.writes).bool()), default)
    for method in [name for name in METHODS if name != "searn"]:
        report(method, walk_network(held_out, dev, learn(graph, method)), default)
    other = learn(graph_of(train, "latency-bleu"))
    report("searn on latency-BLEU", walk_network(held_out, dev, other), default)
    for name, ablate in {
        "without the verb": without(Action.VERB),
        "without the next word": without(Action.NEXT_WORD),
        "without consensus": without(Action.VERB, Action.NEXT_WORD),
        "without the outlook": without_outlook,
    }.items():
        ablated, own = learn(graph_of(list(map(ablate, train)))), list(map(ablate, dev))
        report(name, walk_network(held_out_graph(own, target), own, ablated), default)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+", type=Path, help="as for `simtrans train policy`")
    parser.add_argument("--dev", type=Path, required=True)
    parser.add_argument("--sentences", type=int, default=600)
    parser.add_argument("--dev-sentences", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--work", type=Path, default="work")
    add_model_options(parser)
    arguments = parser.parse_args()
    models = load_interpreter(arguments)
    train, dev = (
        survey_all(
            models.direction,
            models.predictor,
            list(sample_sentences(texts, count, models.language, seed=0)),
            arguments.work,
        )
        for texts, count in [
            (arguments.texts, arguments.sentences),
            ([arguments.dev], arguments.dev_sentences),
        ]
    )
    compare(train, dev, models.direction.target_language, arguments.rounds)


if __name__ == "__main__":
    main()
