"""What leaving the path costs, and what waiting costs at a price of 1."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import Protocol

from simtrans.evaluation.meaning import loses_negation, loses_word
from simtrans.evaluation.reward import bleu_against
from simtrans.language import Language
from simtrans.training.lattice import Detour, Lattice
from simtrans.translators.base import opens_word

WORST_DEFICIT = 14.0
"""A detour that gives up this much log probability is simply wrong, and costs 1."""
DEFICIT_OF_ANY_DETOUR = 2.0
BLEU_WORDS_PER_COST = 6.0
"""A cost of 1 is the loss of this many words' worth of BLEU."""
MEANING_COST = 0.5
LAG_COST = 0.04


class Costs(Protocol):
    """Of one sentence."""

    def detour(self, detour: Detour) -> float: ...

    def wait(self, read: int, written: int) -> float: ...


Reward = Callable[[Lattice, str | None, Language], Costs]
"""Takes the sentence's reference, if there is one, and the target language."""


@dataclass
class _Sentence:
    lattice: Lattice
    reference: str | None
    target: Language

    def __post_init__(self) -> None:
        path = self.lattice.path
        self.offline = "".join(path)
        self.bleu = bleu_against([self.reference or self.offline])
        # A word is shown only once it is whole.
        self.words_shown = [0, *accumulate(map(opens_word, [*path[1:], " "]))]

    def bleu_lost(self, text: str) -> float:
        share = (self.bleu(self.offline) - self.bleu(text)) / 100
        return share * self.words_shown[-1] / BLEU_WORDS_PER_COST


class QualityLessLag(_Sentence):
    def detour(self, detour: Detour) -> float:
        # On development text, the deficit foretells the loss against a reference far better
        # than the distance from the path does.
        losses = [self.bleu_lost(detour.text)] if self.reference or detour.deficit is None else []
        if detour.deficit is not None:
            losses.append((detour.deficit + DEFICIT_OF_ANY_DETOUR) / WORST_DEFICIT)
        key = self.lattice.particle_word
        loses_meaning = loses_negation(detour.text, self.offline, self.target) or bool(
            key and loses_word(detour.text, key)
        )
        return min(max(sum(losses) / len(losses), 0.0), 1.0) + MEANING_COST * loses_meaning

    def wait(self, read: int, written: int) -> float:
        length = len(self.lattice.source)
        lag = read - self.words_shown[written] * length / max(self.words_shown[-1], 1)
        # Cubed, since stalls are felt; and an early one holds up more words.
        return LAG_COST * max(lag, 0) ** 3 * (length - read) / length**2


class LatencyBleu(_Sentence):
    """The reward of Grissom II et al. (2014). The price stands for 1 / β."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self._missing = cache(lambda written: self.bleu_lost("".join(self.lattice.path[:written])))

    def detour(self, detour: Detour) -> float:
        return self.bleu_lost(detour.text)

    def wait(self, read: int, written: int) -> float:
        return 3 * self._missing(written) / len(self.lattice.source)


REWARDS: dict[str, Reward] = {"quality-lag": QualityLessLag, "latency-bleu": LatencyBleu}
