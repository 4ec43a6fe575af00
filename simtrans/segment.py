"""One sentence in translation: the words read, the tokens written, and what may be shown."""

import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field

from simtrans.alignment import has_letters
from simtrans.asking import Asking
from simtrans.hypotheses import Hypotheses, by_output
from simtrans.lookahead import choose_token
from simtrans.loops import without_loops
from simtrans.messages import Explanation
from simtrans.search import REWARD_AFTER_EARLY_WORDS, REWARD_PER_CHARACTER, Tail, search
from simtrans.transcript.boundaries import ends_in_stop
from simtrans.transcript.shield import Shield, Speller
from simtrans.transcript.words import Heard
from simtrans.translators.base import (
    END,
    Continuation,
    Handle,
    Query,
    leaves_word_whole,
    opens_word,
)

BEAM_WIDTH = 4

# A translator that loops is cut off here. English has fewer characters than German, but more
# words, since it takes compounds apart.
MAX_LENGTH_RATIO = 1.6
LENGTH_ALLOWANCE = 20
SHORTEST_WORD_CHARACTERS = 3
CHARACTERS_PER_EXTRA_WORD = 6
WORD_ALLOWANCE = 3


@dataclass
class SegmentState:
    words: list[str] = field(default_factory=list)
    covered: list[str] = field(default_factory=list)
    """The words as the translator sees them."""
    shield: Shield = field(default_factory=Shield)
    tokens: list[str] = field(default_factory=list)
    """Whole words, never taken back."""
    delays: list[int] = field(default_factory=list)
    """For each of those words, how many source words had been read."""
    verb_position: int | None = None
    """Of the last finite verb in the source, as far as the policy has noticed."""
    guessed_from: int = 0
    """How many of the words the predictor has read."""
    finished: bool = False
    """The rest is written. A session may be saved while it still asks for a correction."""
    unsent: str = ""
    tentative: str = ""
    start_time: float | None = None
    end_time: float | None = None
    notes: list[list[str]] = field(default_factory=list)
    """What the policy wants to remember from one word to the next."""


class Segment:
    def __init__(self, state: SegmentState) -> None:
        self.state = state
        self.draft: list[str] = []
        """The word that is being written. Nobody has seen it yet."""
        self.explanation = Explanation()
        self._handle = Handle()
        # A cache of its own, so that asking for tentative text changes no committed word.
        self._tentative_handle = Handle()

    @property
    def read(self) -> int:
        return len(self.state.words)

    @property
    def tokens(self) -> tuple[str, ...]:
        return (*self.state.tokens, *self.draft)

    @property
    def written(self) -> int:
        """Words begun."""
        return len(self.state.delays) + self._drafting_word

    @property
    def stall(self) -> int:
        """Words read since one was last shown."""
        return self.read - max(self.state.delays[-1:], default=0)

    @property
    def word_closed(self) -> bool:
        return not self._drafting_word

    @property
    def source(self) -> str:
        return " ".join(self.state.covered)

    @property
    def completed_source(self) -> str:
        """Translators go on with words of their own if a sentence looks unfinished."""
        source = self.source
        return source if ends_in_stop(source) or source.endswith((",", ";", ":")) else source + "."

    @property
    def is_translatable(self) -> bool:
        """Given only punctuation or emoji, a translator makes something up."""
        return any(map(has_letters, self.state.words))

    def add(self, word: Heard, spell: Speller, translation: str | None = None) -> None:
        state = self.state
        covered = state.shield.cover(word.text, spell, translation)
        # Translators are trained on sentences that start with a capital.
        if not self.read and covered.islower():
            covered = spell(covered[0].upper() + covered[1:]) or covered
        state.words.append(word.text)
        state.covered.append(covered)
        self.explanation.read.append(word.text)
        if state.start_time is None:
            state.start_time = word.start_time
        if word.end_time is not None:
            state.end_time = word.end_time

    def punctuate(self, mark: str) -> None:
        """Put a mark behind the last word."""
        for words in (self.state.words, self.state.covered):
            words[-1] = words[-1].removesuffix(",") + mark

    def propose(
        self, guesses: tuple[str, ...] = (), rivals: Sequence[Tail] = (), source: str = ""
    ) -> Asking[list[Continuation]]:
        """Ask for the next token of the bare prefix, or of `source`, then of each guess."""
        closed = self.word_closed and not rivals
        source = source or self.source
        return self._ask(
            Query(self._handle, source, self.tokens, guesses, (*rivals,), closed, goes_on=True)
        )

    def choose(
        self, token: str, hypotheses: Hypotheses, most_words: float, guesses: tuple[str, ...] = ()
    ) -> Asking[str]:
        """The token, or another that the hypotheses list and after which they go on better."""

        def ask(tails: Sequence[Tail]) -> Asking[list[Hypotheses]]:
            first, rivals = self._outputs(tails)
            query = Query(
                self._handle, self.source, first, guesses, rivals, goes_on=True, optional=True
            )
            return by_output((yield from self._ask(query)), len(guesses))

        return choose_token(ask, lambda other: self.may_write(other, most_words), token, hypotheses)

    def translate_prefix(self) -> Asking[Tail]:
        """Translate the bare prefix to its end, writing nothing."""
        return self._search(self._handle, self.source, 1, final=False)

    def guess_rest(self) -> Asking[None]:
        """Set the tentative text: how the translation would end if the source ended here."""
        rest = yield from self._complete(self._tentative_handle, 1, final=False)
        self.state.tentative = deepcopy(self.state.shield).uncover("".join(rest))

    def has_room_for(self, token: str) -> bool:
        return self._fits((*self.tokens, token))

    def may_write(self, token: str, most_words: float) -> bool:
        return self.written + opens_word(token) <= most_words and self.has_room_for(token)

    def write(self, token: str) -> None:
        if opens_word(token) and "".join(self.draft).strip():
            self._show_draft()
        self.draft.append(token)

    def wait(self, upcoming: str) -> None:
        """Stop before `upcoming`. Show the draft if it is whole; otherwise forget it."""
        if not leaves_word_whole(upcoming) or self._may_go_on_behind(upcoming):
            self.draft.clear()
        # The source goes on, so the translation must not end.
        while upcoming == END and self.draft and not has_letters(self.draft[-1]):
            self.draft.pop()
        if self._drafting_word and not has_letters("".join(self.draft)):
            self.draft.clear()
        self._show_draft()

    def finish(self) -> Asking[None]:
        """Write the rest."""
        state = self.state
        if not self.is_translatable:
            state.unsent += "".join(" " + word for word in state.words)
            return
        for token in (yield from self._complete(self._handle, BEAM_WIDTH, final=True)):
            self.write(token)
        self._show_draft()
        state.unsent += state.shield.take_unwritten()
        state.finished = True

    def translate_afresh(self) -> Asking[str]:
        """How the whole would be translated if nothing had been written."""
        fresh = Segment(SegmentState(self.state.words, self.state.covered))
        return "".join((yield from fresh._complete(self._handle, BEAM_WIDTH, final=True)))

    def append(self, text: str) -> None:
        """Write words that the translator will not be asked to go on from."""
        for word in text.split():
            self.write(" " + word)
        self._show_draft()

    @property
    def _drafting_word(self) -> bool:
        return bool(self.draft) and opens_word(self.draft[0])

    def _may_go_on_behind(self, mark: str) -> bool:
        """As in 3,500, U.S. and Amazon.com."""
        text = "".join(self.draft).strip()
        if text[-1:].isdigit():
            return mark in (".", ",", ":")
        is_initial = len(text.rpartition(".")[2]) == 1 and text != "I"
        is_dotted = text and re.search(re.escape(text) + r"\.\w", self.source)
        return mark == "." and bool(is_initial or is_dotted)

    def _complete(self, handle: Handle, width: int, *, final: bool) -> Asking[Tail]:
        rest = yield from self._search(handle, self.completed_source, width, final=final)
        if rest and self.completed_source != self.source:
            return (*rest[:-1], rest[-1].removesuffix("."))
        return rest

    def _search(self, handle: Handle, source: str, width: int, *, final: bool) -> Asking[Tail]:
        def ask(tails: Sequence[Tail]) -> Asking[list[Continuation]]:
            closed = not any(opens_word(token) for tail in tails for token in tail)
            first, rivals = self._outputs(tails)
            return self._ask(Query(handle, source, first, (), rivals, closed, final))

        owed = len(source) - sum(map(len, self.tokens))
        reward = REWARD_AFTER_EARLY_WORDS if self.tokens else REWARD_PER_CHARACTER
        return search(ask, lambda tail: self._fits(self.tokens + tail), width, owed, reward)

    def _outputs(self, tails: Sequence[Tail]) -> tuple[Tail, tuple[Tail, ...]]:
        first, *rivals = (self.tokens + tail for tail in tails)
        return first, tuple(rivals)

    def _ask(self, query: Query) -> Asking[list[Continuation]]:
        continuations = yield query
        outputs = [output for output in query.outputs for _ in query.sources]
        return [
            without_loops(continuation, output, self.state.words)
            for continuation, output in zip(continuations, outputs, strict=not query.optional)
        ]

    def _fits(self, tokens: Sequence[str]) -> bool:
        characters = len(self.source)
        spare = max(characters - SHORTEST_WORD_CHARACTERS * self.read, 0)
        most_words = self.read + spare / CHARACTERS_PER_EXTRA_WORD + WORD_ALLOWANCE
        return (
            sum(map(len, tokens)) <= MAX_LENGTH_RATIO * characters + LENGTH_ALLOWANCE
            and sum(map(opens_word, tokens)) <= most_words
        )

    def _show_draft(self) -> None:
        state = self.state
        if text := "".join(self.draft).strip():
            if self._drafting_word or not state.tokens:
                state.delays.append(self.read)
                text = " " + text
            state.tokens += self.draft
            state.unsent += state.shield.uncover(text)
        self.draft = []
