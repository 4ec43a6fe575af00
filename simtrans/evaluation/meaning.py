"""Whether a translation has lost what a late negation or a separable particle says."""

from collections.abc import Sequence

from simtrans.alignment import fold
from simtrans.language import Language

_STEM = 4


def loses_negation(translation: str, offline: str, target: Language) -> bool:
    return target.negates(offline) and not target.negates(translation)


def without_particle(words: Sequence[str], source: Language) -> list[str] | None:
    """The sentence without the first separable particle that ends a clause, if there is one."""
    for at, word in enumerate(words[2:], 2):
        bare = word.rstrip('.,;:!?"“”')
        if bare != word and bare in source.particles:
            return [*words[: at - 1], words[at - 1] + word.removeprefix(bare), *words[at + 1 :]]
    return None


def particle_word(offline: str, offline_without_particle: str) -> str:
    """The first longer word that the particle brings into the translation, if any."""
    words = (word for word in offline.split() if len(fold(word)) >= _STEM)
    return next((word for word in words if loses_word(offline_without_particle, word)), "")


def loses_word(translation: str, word: str) -> bool:
    """Another form of the word will do."""
    return not any(fold(other).startswith(fold(word)[:_STEM]) for other in translation.split())
