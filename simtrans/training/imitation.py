"""One imitation learner. SEARN and its relatives are settings of roll-in, roll-out and cost."""

from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor
from tqdm import trange

from simtrans.policy.network import Classifier, Mixture, PolicyNetwork
from simtrans.training.fitting import Verdicts, fit_classifier
from simtrans.training.graph import Graph, Play

STEP_SIZE = 0.7
"""The share of the expert, and of earlier classifiers, that each round replaces: SEARN's β."""
LOG_PRICES = (-2.25, -1.25, -0.5, 0.25, 1.0, 2.0)
"""Of waiting. One policy learns them all, so that it serves every lag."""


@dataclass(frozen=True)
class Method:
    roll_in: Literal["expert", "mixture", "learner"]
    roll_out: Literal["mixture", "either"] | None
    """`either` is the expert or the learner throughout. Without one, every mistake costs 1."""
    aggregates: bool
    """Whether a classifier learns from all rounds, or from the last and is mixed in."""


METHODS = {
    "searn": Method("mixture", "mixture", aggregates=False),
    "dagger": Method("mixture", None, aggregates=True),
    "v-dagger": Method("mixture", "mixture", aggregates=True),
    "lols": Method("learner", "either", aggregates=True),
    "cloning": Method("expert", None, aggregates=True),
}


def imitate(graph: Graph, method: Method, rounds: int, seed: int) -> PolicyNetwork:
    torch.manual_seed(seed % 2**63)
    log_prices = graph.offer_costs.new_tensor(LOG_PRICES)
    expert = learner = graph.expert(log_prices)
    token_costs = graph.offer_costs if method.roll_out else (graph.offer_costs != 0).float()
    classifiers: list[Classifier] = []
    shares: list[float] = []
    earlier: Verdicts | None = None
    for number in trange(1 if method.roll_in == "expert" else rounds, desc="rounds", unit="round"):
        mixture = learner.mixed(expert, (1 - STEP_SIZE) ** number)
        plays = {"expert": expert, "mixture": mixture, "learner": learner}
        if method.roll_out:
            followers = [mixture] if method.roll_out == "mixture" else [expert, learner]
            values = torch.stack([graph.values(each, log_prices) for each in followers]).mean(0)
            gains = _gains(graph, values, log_prices)
        else:
            gains = (expert.writes[graph.offer_states] * _is_best(graph)) * 2 - 1
        visits = (graph.visits(plays[method.roll_in])[0] * graph.is_inner[:, None])[
            graph.offer_states
        ]
        verdicts = Verdicts(visits * gains.relu(), visits * (-gains).relu())
        if method.aggregates:
            earlier = verdicts = verdicts + earlier if earlier else verdicts
            classifiers, shares = [], []
        classifiers.append(fit_classifier(graph.offers, log_prices, verdicts, token_costs))
        shares = [*(share * (1 - STEP_SIZE) for share in shares), STEP_SIZE]
        chooser = Mixture(classifiers, shares)
        learner = play_of(graph, chooser, log_prices)
    return PolicyNetwork(chooser, _fit_gate(graph, learner, log_prices))


def play_of(graph: Graph, chooser: Mixture, log_prices: Tensor) -> Play:
    costs, chances = chooser(graph.offers, log_prices)
    return graph.play(costs, chances > 0.5)


def _gains(graph: Graph, values: Tensor, log_prices: Tensor) -> Tensor:
    """What writing each offer saves against waiting [offers, prices]."""
    waiting = graph.waiting(log_prices) + values[graph.after_wait]
    return (waiting - values[graph.after_write])[graph.offer_states] - graph.offer_costs[:, None]


def _is_best(graph: Graph) -> Tensor:
    is_best = torch.zeros_like(graph.offer_costs)
    is_best[graph.cheapest(graph.offer_costs)] = 1.0
    return is_best[:, None]


def _fit_gate(graph: Graph, play: Play, log_prices: Tensor) -> Mixture:
    arrivals, writes = graph.visits(play)[1][graph.is_inner], play.writes[graph.is_inner]
    verdicts = Verdicts(arrivals * writes, arrivals * (1 - writes))
    return Mixture([fit_classifier(graph.progress, log_prices, verdicts)], [1.0])
