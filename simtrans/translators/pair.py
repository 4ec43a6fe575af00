"""Language codes, and the names that each translator has for them."""

from collections.abc import Iterable
from dataclasses import dataclass

from langcodes import Language, tag_distance, tag_is_valid

from simtrans.errors import SimtransError


def primary(code: str) -> str:
    """`de` for `de`, `de-DE` and `deu_Latn`."""
    language = tag_is_valid(code) and Language.get(code).prefer_macrolanguage().language
    if not language:
        raise SimtransError(f"{code!r} is no language code", "unsupported_language")
    return language


def english_name(code: str) -> str:
    return Language.get(primary(code)).display_name()


def choose_code(wanted: str, offered: Iterable[str], translator: str) -> str:
    """Of a translator's codes for the wanted language, take the nearest in script and region."""
    codes = sorted(filter(tag_is_valid, offered))
    if same := [code for code in codes if primary(code) == primary(wanted)]:
        return min(
            same,
            key=lambda code: (
                tag_distance(wanted, code),
                Language.get(code) != Language.get(wanted),
            ),
        )
    raise SimtransError(
        f"{translator} does not offer {wanted!r} here; available: {', '.join(codes) or 'none'}",
        "unsupported_language",
    )


@dataclass(frozen=True)
class Pair:
    source: str = "de"
    target: str = "en"

    @property
    def codes(self) -> tuple[str, str]:
        return primary(self.source), primary(self.target)

    @property
    def names(self) -> tuple[str, str]:
        return english_name(self.source), english_name(self.target)


DEFAULT_PAIR = Pair()
