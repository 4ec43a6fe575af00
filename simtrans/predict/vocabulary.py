"""The closed set of symbols that a model reads."""

from collections.abc import Iterable

START, END, UNKNOWN = "<s>", "</s>", "<unk>"


def word_shape(word: str) -> str:
    """What stands for a rare word. Its ending and an inner ge or zu show a verb's form."""
    if not word[-1].isalpha():
        return "<0>"
    stem = word[:-4]
    infix = "ge" if "ge" in stem else "zu" if "zu" in stem[2:] else ""
    return f"<{infix}-{word[-2:]}>"


class Vocabulary:
    """Lower-case words and shapes, so that cased and uncased input read alike."""

    def __init__(self, symbols: Iterable[str]) -> None:
        self.ids = {symbol: index for index, symbol in enumerate(symbols)}

    def encode(self, tokens: Iterable[str]) -> list[str]:
        return [self._symbol(token.lower()) for token in tokens]

    def _symbol(self, word: str) -> str:
        if word in self.ids:
            return word
        shape = word_shape(word)
        return shape if shape in self.ids else UNKNOWN
