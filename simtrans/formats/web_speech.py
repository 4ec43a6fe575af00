"""The reader for a browser's speech recognition events."""

from dataclasses import dataclass
from typing import Any

from simtrans.alignment import common_length, fold
from simtrans.formats.reader import Reader
from simtrans.messages import Hypothesis, Message
from simtrans.transcript.words import split_words


@dataclass(frozen=True)
class _Result:
    text: str
    final: bool
    guess: bool
    """Android marks interim results as final, with a confidence of 0."""

    @property
    def folded(self) -> list[str]:
        return list(map(fold, split_words(self.text)))

    def is_continued_by(self, later: _Result) -> bool:
        old, new = self.folded, later.folded
        if self.final and not self.guess:
            return new[: len(old)] == old
        return " ".join(new).startswith(" ".join(old)) or 2 * common_length(old, new) >= len(old)


class WebSpeech(Reader):
    """Every event holds all results since `start()`. Android gets `resultIndex` wrong."""

    name = "the Web Speech API"

    def __init__(self) -> None:
        self._results: list[_Result] = []
        self._fixed = 0
        """How many words since `start()` have been sent as final."""
        self._open: list[str] = []

    def _convert(self, record: Any) -> list[Message] | None:
        match record:
            case {"results": list(entries)}:
                return self._revise([result for result in map(_read, entries) if result.folded])
            case {"type": "start" | "end"}:
                return self._restart()
        return None

    def _revise(self, results: list[_Result]) -> list[Message]:
        if not results:
            return []
        messages = self._restart() if self._has_restarted(results) else []
        self._results = results
        utterances = _without_restatements(results)
        words: list[str] = []
        for utterance in utterances:
            words += split_words(utterance.text)
            settled = not utterance.guess or utterance is not utterances[-1]
            if utterance.final and settled and len(words) > self._fixed:
                messages.append(Hypothesis(" ".join(words[self._fixed :]), final=True))
                self._fixed = len(words)
        self._open = words[self._fixed :]
        return [*messages, Hypothesis(" ".join(self._open))] if self._open else messages

    def _has_restarted(self, results: list[_Result]) -> bool:
        """A final result never leaves the list, unless recognition was started anew."""
        finals = [result for result in self._results if result.final]
        return len(results) < len(finals) or not all(
            map(_Result.is_continued_by, finals, results, strict=False)
        )

    def _restart(self) -> list[Message]:
        rest, self._open, self._results, self._fixed = self._open, [], [], 0
        return [Hypothesis(" ".join(rest), final=True)] if rest else []


def _read(entry: Any) -> _Result:
    best = entry.get("0", entry)
    return _Result(best["transcript"], entry["isFinal"], best.get("confidence") == 0)


def _without_restatements(results: list[_Result]) -> list[_Result]:
    """Android lists each stage of an utterance. Results that do follow have a space between."""
    kept, cumulative = results[:1], False
    for result in results[1:]:
        last = kept[-1]
        spaced = result.text[0].isspace() or last.text[-1].isspace()
        # Without another sign of Android, an equal result was really said twice.
        said_twice = last.folded == result.folded and not (cumulative or last.guess)
        if last.final and not spaced and not said_twice and last.is_continued_by(result):
            kept[-1], cumulative = result, True
        else:
            kept.append(result)
    return kept
