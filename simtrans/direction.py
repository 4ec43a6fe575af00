"""The models for one pair of languages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from simtrans.errors import SimtransError
from simtrans.language import Language
from simtrans.messages import Settings
from simtrans.policy.base import Policy
from simtrans.translators.base import Translator
from simtrans.translators.pair import primary


@dataclass(frozen=True)
class Direction:
    source: str
    target: str
    """Both as primary codes, such as `de`."""
    translator: Translator
    language: Language
    target_language: Language
    make_policy: Callable[[Settings], Policy]

    def spell(self, word: str) -> str | None:
        return self.language.spell(self.translator.can_spell, word)


def choose_direction(directions: Sequence[Direction], source: str, target: str) -> Direction:
    """Give the first that fits. An empty code fits any."""
    for direction in directions:
        if _fits(source, direction.source) and _fits(target, direction.target):
            return direction
    offered = ", ".join(f"{each.source} to {each.target}" for each in directions)
    wanted = [f"{side} {code[:35]!r}" for side, code in [("from", source), ("to", target)] if code]
    raise SimtransError(
        f"cannot translate {' '.join(wanted)}; available: {offered}", "unsupported_language"
    )


def _fits(code: str, offered: str) -> bool:
    try:
        return code in ("", offered) or primary(code) == offered
    except SimtransError:
        return False
