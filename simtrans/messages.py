"""What goes into a session and what comes out: the protocol's messages as plain records."""

from dataclasses import dataclass, field
from math import inf
from typing import TypedDict

from simtrans.errors import SimtransError

MAX_MESSAGE_CHARACTERS = 65_536
MAX_LAG = 40
MAX_GLOSSARY_TERMS = 2_000
MAX_TERM_CHARACTERS = 200
POLICIES_WITHOUT_LAG = ("batch", "monotone")
POLICIES = ("learned", "batch", "monotone", "wait-k", "local-agreement", "hold-n")
_LEAST_WHOLE_LAG = {"wait-k": 1, "local-agreement": 1, "hold-n": 0}


@dataclass(frozen=True, slots=True)
class Settings:
    source: str = ""
    target: str = ""
    """An empty code takes the first pair on offer."""
    policy: str = "learned"
    lag: float | None = None
    """`None` takes the policy's own default."""
    tentative: bool = False
    explain: bool = False
    resumable: bool = False
    glossary: dict[str, str] = field(default_factory=dict, hash=False)
    """Source terms and their fixed translations. An empty translation leaves the term alone."""

    def __post_init__(self) -> None:
        _check_glossary(self.glossary)
        if self.policy not in POLICIES:
            raise SimtransError(f"the policy must be one of {', '.join(POLICIES)}")
        if self.lag is None:
            return
        least = _LEAST_WHOLE_LAG.get(self.policy, 0)
        if not least <= self.lag <= MAX_LAG:
            raise SimtransError(f"lag must be from {least} to {MAX_LAG}, not {self.lag:g}")
        if self.policy in _LEAST_WHOLE_LAG and self.lag != int(self.lag):
            raise SimtransError(f"{self.policy} needs a whole number as lag, not {self.lag:g}")


class Options(TypedDict, total=False):
    """The settings that callers give by keyword."""

    source: str
    target: str
    tentative: bool
    explain: bool
    glossary: dict[str, str]


@dataclass(frozen=True, slots=True)
class Words:
    """One or more whole, final words."""

    text: str = ""
    start_time: float | None = None
    end_time: float | None = None

    def __post_init__(self) -> None:
        _check_length(self.text)
        _check_times(self.start_time, self.end_time)


@dataclass(frozen=True, slots=True)
class Hypothesis:
    """The recogniser's whole open utterance. It replaces the one before."""

    text: str = ""
    final: bool = False
    id: str = ""
    start_time: float | None = None
    end_time: float | None = None

    def __post_init__(self) -> None:
        _check_length(self.text + self.id)
        _check_times(self.start_time, self.end_time)


@dataclass(frozen=True, slots=True)
class Flush:
    """The segment is over: write the rest."""


@dataclass(frozen=True, slots=True)
class End:
    """No more input."""


@dataclass(frozen=True, slots=True)
class Adjust:
    """Changes the lag from here on; `None` takes the policy's default."""

    lag: float | None = None


Message = Words | Hypothesis | Flush | End | Adjust


@dataclass(frozen=True, slots=True)
class Step:
    action: str
    """wait, commit, next_word or verb. The last two predict."""
    token: str


@dataclass(slots=True)
class Explanation:
    read: list[str] = field(default_factory=list)
    """The source words read since the last update."""
    next_word: str = ""
    verb: str = ""
    verb_pending: float = 0.0
    steps: list[Step] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Update:
    ack: int
    """How many messages are fully handled."""
    text: str
    """Committed text, with its own spaces."""
    segment_end: bool = False
    tentative: str | None = None
    """The present guess at the rest of the segment, if it was asked for."""
    start_time: float | None = None
    end_time: float | None = None
    """When the segment's source, as far as it is read, was spoken."""
    explanation: Explanation | None = None
    checkpoint: str | None = None
    """If the session is resumable: what `Engine.restore` needs to carry on from here."""


def _check_length(text: str) -> None:
    if len(text) > MAX_MESSAGE_CHARACTERS:
        raise SimtransError(
            f"a message may hold {MAX_MESSAGE_CHARACTERS} characters, not {len(text)}", "too_large"
        )


def _check_times(*times: float | None) -> None:
    if not all(0 <= time < inf for time in times if time is not None):
        raise SimtransError("start_time and end_time are seconds, from 0 up")


def _check_glossary(glossary: dict[str, str]) -> None:
    if len(glossary) > MAX_GLOSSARY_TERMS:
        raise SimtransError(
            f"a glossary may hold {MAX_GLOSSARY_TERMS} terms, not {len(glossary)}", "too_large"
        )
    if any(len(text) > MAX_TERM_CHARACTERS for entry in glossary.items() for text in entry):
        raise SimtransError(
            f"a glossary term or its translation may have {MAX_TERM_CHARACTERS} characters",
            "too_large",
        )
    if not all(map(str.strip, glossary)):
        raise SimtransError("a glossary term is empty")
