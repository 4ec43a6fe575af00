"""Moves stable words into the segment, and finds its end. A word in doubt waits for the next."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from simtrans.alignment import has_letters
from simtrans.asking import Asking, Call
from simtrans.language import Language
from simtrans.segment import Segment
from simtrans.transcript.boundaries import ends_after, ends_between, is_punctuated
from simtrans.transcript.phrases import Phrases
from simtrans.transcript.punctuator import LOOKAHEAD, Gap, Reading
from simtrans.transcript.shield import Speller
from simtrans.transcript.words import Heard, split_edges

UNPUNCTUATED_WORDS = 30
"""After so many words without a mark, the recogniser is taken to give none."""
DOUBT = (0.12, 0.85)
"""While a sentence end has a probability between these, another word is awaited."""
END_THRESHOLD = 0.5
CLAUSES_END_SEGMENTS = (12, 32)
"""Between these lengths a comma counts more and more as an end, so that none is cut blindly."""


@dataclass
class IntakeState:
    held: list[Heard] = field(default_factory=list)
    last: str = ""
    since_mark: int = 0
    unpunctuated: bool = False
    cased: bool = False
    """The recogniser has given a capital in this segment."""
    stopped: bool = False
    """A filler has ended the sentence, though the stop may now look like an ordinal's."""


class Intake:
    def __init__(
        self,
        state: IntakeState,
        language: Language,
        glossary: Mapping[str, str],
        spell: Speller,
    ) -> None:
        self._state = state
        self._language = language
        self._phrases = Phrases(glossary, language)
        self._spell = spell

    def hear(self, word: Heard, segment: Segment) -> None:
        state, language = self._state, self._language
        _, core, closing = split_edges(word.text)
        is_acronym = core.isupper() and not state.last.isupper()
        if core.casefold().rstrip("…") in language.fillers and not is_acronym:
            if closing in (".", "!", "?") and (state.held or segment.read):
                self._end_sentence(closing, segment)
            return
        is_stutter = word.text in language.stutters and word.text == state.last.casefold()
        if is_stutter and (state.held or segment.read):
            return
        state.last = word.text
        state.since_mark = 0 if is_punctuated(word.text, language) else state.since_mark + 1
        if not (state.held or segment.read) and word.text.islower():
            state.unpunctuated = True
        state.unpunctuated |= state.since_mark >= UNPUNCTUATED_WORDS
        state.unpunctuated &= state.since_mark > 0
        state.held.append(word)

    def admit(self, segment: Segment, *, complete: bool) -> Asking[bool]:
        """Add the words that are beyond doubt, or all if `complete`. Tell if the segment ends."""
        state, language = self._state, self._language
        words = segment.state.words
        stopped, state.stopped = state.stopped, False
        while not (stopped or (words and ends_after(words, language))):
            if not state.held:
                return False
            ahead = [word.text for word in state.held]
            if words and ends_between(words[-1], ahead[0], language):
                break
            phrase = self._phrases.first(
                words[-2:], ahead, spoken=state.unpunctuated, complete=complete
            )
            if phrase is None:
                return False
            text = phrase.text
            state.cased = (state.cased and bool(words)) or text != text.lower()
            if state.unpunctuated and language.punctuator:
                gap = Gap(words, ahead[:LOOKAHEAD])
                reading = yield Call(language.punctuator.read, gap)
                mark = _choose_mark(reading, gap, complete) if words else ""
                if mark is None:
                    return False
                if mark and has_letters(words[-1][-1]):
                    segment.punctuate(mark)
                if mark in (".", "?"):
                    break
                # Addresses and the like must stay as they are.
                if text == ahead[0] and text.isalpha() and not state.cased:
                    text = reading.word if reading.word.lower() == text else text
            first, last = state.held[0], state.held[phrase.length - 1]
            del state.held[: phrase.length]
            heard = Heard(text, first.start_time, last.end_time)
            segment.add(heard, self._spell, phrase.translation)
            # "vierzig." ends a sentence, though "40." might be an ordinal.
            if phrase.translation is None and ends_after([last.text], language):
                break
        return True

    def _end_sentence(self, stop: str, segment: Segment) -> None:
        held = self._state.held
        self._state.since_mark, self._state.unpunctuated = 0, False
        if held:
            held[-1] = held[-1]._replace(text=held[-1].text.removesuffix(",") + stop)
        else:
            segment.punctuate(stop)
            self._state.stopped = True


def _choose_mark(reading: Reading, gap: Gap, complete: bool) -> str | None:
    odds = reading.marks
    short, long = CLAUSES_END_SEGMENTS
    pressure = max(0.0, (len(gap.before) - short) / (long - short))
    end = odds["."] + odds["?"] + pressure * odds[","]
    if DOUBT[0] < end < DOUBT[1] and len(gap.after) < LOOKAHEAD and not complete:
        return None
    if end > END_THRESHOLD:
        return "?" if odds["?"] > odds["."] else "."
    return "," if odds[""] < 0.5 else ""
