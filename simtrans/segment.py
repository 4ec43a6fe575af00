"""One sentence in translation: the words read, the tokens written, and what may be shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from simtrans.alignment import has_letters
from simtrans.asking import Asking
from simtrans.search import Tail, search
from simtrans.transcript.boundaries import ends_in_stop
from simtrans.transcript.shield import Shield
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
CHARACTERS_PER_EXTRA_WORD = 10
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
    unsent: str = ""
    notes: list[list[str]] = field(default_factory=list)
    """What the policy wants to remember from one word to the next."""


class Segment:
    def __init__(self, state: SegmentState) -> None:
        self.state = state
        self.draft: list[str] = []
        """The word that is being written. Nobody has seen it yet."""
        self._handle = Handle()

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

    def add(self, word: str, can_spell: Callable[[str], bool]) -> None:
        covered = self.state.shield.cover(word, can_spell)
        # Translators are trained on sentences that start with a capital.
        if not self.read and can_spell(capitalised := covered[0].upper() + covered[1:]):
            covered = capitalised
        self.state.words.append(word)
        self.state.covered.append(covered)

    def propose(self, guesses: tuple[str, ...] = ()) -> Asking[list[Continuation]]:
        """Ask for the next token of the bare prefix, then of each guess."""
        continuations: list[Continuation] = yield Query(
            self._handle, self.source, self.tokens, guesses, word_closed=self.word_closed
        )
        return continuations

    def look_ahead(self) -> Asking[Tail]:
        """Translate the bare prefix to its end, writing nothing."""
        return self._search(self.source, 1, final=False)

    def has_room_for(self, token: str) -> bool:
        return self._fits((*self.tokens, token))

    def write(self, token: str) -> None:
        if opens_word(token) and "".join(self.draft).strip():
            self._show_draft()
        self.draft.append(token)

    def wait(self, upcoming: str) -> None:
        """Stop before `upcoming`. Show the draft if it is whole; otherwise forget it."""
        text = "".join(self.draft)
        may_be_decimal = text[-1:].isdigit() and upcoming in (".", ",", ":")
        if not leaves_word_whole(upcoming) or may_be_decimal:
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
        rest = yield from self._search(self.completed_source, BEAM_WIDTH, final=True)
        if rest and self.completed_source != self.source:
            rest = (*rest[:-1], rest[-1].removesuffix("."))
        for token in rest:
            self.write(token)
        self._show_draft()
        state.unsent += state.shield.take_unwritten()

    @property
    def _drafting_word(self) -> bool:
        return bool(self.draft) and opens_word(self.draft[0])

    def _search(self, source: str, width: int, *, final: bool) -> Asking[Tail]:
        def ask(tails: Sequence[Tail]) -> Asking[list[Continuation]]:
            first, *rivals = (self.tokens + tail for tail in tails)
            closed = not any(opens_word(token) for tail in tails for token in tail)
            continuations: list[Continuation] = yield Query(
                self._handle, source, first, rivals=tuple(rivals), word_closed=closed, final=final
            )
            return continuations

        return search(ask, lambda tail: self._fits(self.tokens + tail), width)

    def _fits(self, tokens: Sequence[str]) -> bool:
        characters = len(self.source)
        most_words = self.read + characters / CHARACTERS_PER_EXTRA_WORD + WORD_ALLOWANCE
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
