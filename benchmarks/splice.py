"""The game of Grissom II et al. (2014): one of four actions for each source word, and its oracle.

A game is a list of turns, one for each source word. A turn gives the translation that each action
would yield. The last turn has only `commit`, with the whole sentence's translation.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from heapq import nlargest

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

WAIT, COMMIT, NEXT_WORD, VERB = ACTIONS = ("wait", "commit", "next word", "verb")
ORDER = 4
MAX_STATES = 10_000

Words = tuple[str, ...]
Turn = Mapping[str, Words]

_tokenize = Tokenizer13a()


def splice(written: Words, translation: Words) -> Words:
    """Keep what is written, and add what the translation has beyond that length."""
    return written + translation[len(written) :]


def outputs(game: Sequence[Turn], actions: Sequence[str]) -> Iterator[Words]:
    """The output after each source word."""
    written: Words = ()
    for turn, action in zip(game, actions, strict=True):
        written = splice(written, turn[action])
        yield written


@dataclass(frozen=True)
class Solution:
    actions: tuple[str, ...]
    reward: float
    exact: bool
    """False if states had to be dropped, which makes the reward a lower bound."""


def solve(
    game: Sequence[Turn], reference: str, beta: float | None = None, max_states: int = MAX_STATES
) -> Solution:
    """Find the actions with the highest latency-BLEU, by dynamic programming.

    Outputs that match the reference alike earn the same from then on, so of the paths to them only
    the best is kept. Merging all outputs of one length would be quicker, but wrong.
    """
    judge = cache(_Judge(reference))
    beta = len(game) if beta is None else beta
    paths: list[tuple[float, Words, tuple[str, ...]]] = [(0.0, (), ())]
    exact = True

    def if_waiting_from_here(path: tuple[float, Words, tuple[str, ...]]) -> float:
        reward, written, actions = path
        meanwhile = (len(game) - len(actions) - 1) / len(game) * judge(written)[0]
        return reward + meanwhile + beta * judge(splice(written, game[-1][COMMIT]))[0]

    for number, turn in enumerate(game, 1):
        weight = 1 / len(game) + (beta if number == len(game) else 0)
        best: dict[Hashable, tuple[float, Words, tuple[str, ...]]] = {}
        for reward, written, actions in paths:
            for action, translation in turn.items():
                output = splice(written, translation)
                bleu, state = judge(output)
                if state not in best or reward + weight * bleu > best[state][0]:
                    best[state] = reward + weight * bleu, output, (*actions, action)
        paths = list(best.values())
        if len(paths) > max_states and number < len(game):
            paths, exact = nlargest(max_states, paths, if_waiting_from_here), False
    reward, _, actions = max(paths, key=lambda path: path[0])
    return Solution(actions, reward, exact)


class _Judge:
    """Gives an output's sentence BLEU, and all about it that any continuation's depends on."""

    def __init__(self, reference: str) -> None:
        tokens = tuple(_tokenize(reference).split())
        self._length = len(tokens)
        self._wanted = Counter(
            tokens[at : at + n] for n in range(1, ORDER + 1) for at in range(len(tokens) - n + 1)
        )

    def __call__(self, output: Words) -> tuple[float, Hashable]:
        matches: Counter[Words] = Counter()
        correct = [0] * ORDER
        endings: list[Words] = []
        tokens = [token for word in output for token in _tokenize(word).split()]
        for token in tokens:
            longer = [(*ending, token) for ending in [(), *endings]]
            endings = [gram for gram in longer if gram in self._wanted]
            for gram in endings:
                if matches[gram] < self._wanted[gram]:
                    matches[gram] += 1
                    correct[len(gram) - 1] += 1
        totals = [max(len(tokens) - n, 0) for n in range(ORDER)]
        bleu = BLEU.compute_bleu(
            correct, totals, len(tokens), self._length, "exp", effective_order=True
        )
        return bleu.score, (len(output), len(tokens), frozenset(matches.items()), tuple(endings))
