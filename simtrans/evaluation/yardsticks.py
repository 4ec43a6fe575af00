"""The runs behind the 2014 paper's plot: batch, monotone, learned and the oracle, on a sample."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from simtrans.evaluation.corpus import Sentence
from simtrans.evaluation.reward import rewards
from simtrans.evaluation.scores import Result
from simtrans.evaluation.sweep import evaluate
from simtrans.evaluation.systems import System
from simtrans.messages import Settings

Rewards = dict[str, list[list[float]]]
"""For each system and sentence, the reward after each source word."""


def sample_rewards(
    system: System,
    oracle: System | None,
    sentences: Sequence[Sentence],
    results: Sequence[Result],
    count: int,
    journal: Path,
) -> Rewards:
    """Reuse the results where they serve; the first is always among the curves."""
    spoken = [at for at, sentence in enumerate(sentences) if sentence.words]
    count = min(count, len(spoken))
    lines = [spoken[step * len(spoken) // count] for step in range(count)]
    if not lines:
        return {}
    sample = [replace(sentences[at], document=None, cue=None) for at in lines]
    # A sentence cut from a talk is not comparable with one translated on its own.
    known = {
        result.name: [result.instances[at] for at in lines]
        for result in results
        if sentences[0].document is None
    }
    evaluated = [Settings(policy=each.policy, lag=each.lag) for each in results if each.policy]
    learned = next((each for each in evaluated if each.policy == "learned"), Settings())
    wanted = [Settings(policy="batch"), Settings(policy="monotone"), learned, evaluated[0]]
    runs = {system.label(each): (system, each) for each in map(system.resolve, wanted)}
    if oracle:
        runs["oracle"] = oracle, Settings()
    return {
        name: list(map(rewards, known.get(name) or evaluate(*run, sample, journal).instances))
        for name, run in runs.items()
    }
