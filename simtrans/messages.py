"""What goes into a session and what comes out: the protocol's messages as plain records."""

from dataclasses import dataclass

from simtrans.errors import SimtransError

MAX_MESSAGE_CHARACTERS = 65_536
MAX_LAG = 40
POLICIES = ("learned", "batch", "monotone", "wait-k", "local-agreement", "hold-n")
_LEAST_WHOLE_LAG = {"wait-k": 1, "local-agreement": 1, "hold-n": 0}


@dataclass(frozen=True, slots=True)
class Settings:
    source: str = "de"
    target: str = "en"
    policy: str = "learned"
    lag: float | None = None
    """`None` takes the policy's own default."""

    def __post_init__(self) -> None:
        if self.policy not in POLICIES:
            raise SimtransError(f"the policy must be one of {', '.join(POLICIES)}")
        if self.lag is None:
            return
        least = _LEAST_WHOLE_LAG.get(self.policy, 0)
        if not least <= self.lag <= MAX_LAG:
            raise SimtransError(f"lag must be from {least} to {MAX_LAG}, not {self.lag:g}")
        if self.policy in _LEAST_WHOLE_LAG and self.lag != int(self.lag):
            raise SimtransError(f"{self.policy} needs a whole number as lag, not {self.lag:g}")


@dataclass(frozen=True, slots=True)
class Words:
    """One or more whole, final words."""

    text: str = ""

    def __post_init__(self) -> None:
        _check_length(self.text)


@dataclass(frozen=True, slots=True)
class Hypothesis:
    """The recogniser's whole open utterance. It replaces the one before."""

    text: str = ""
    final: bool = False
    id: str = ""

    def __post_init__(self) -> None:
        _check_length(self.text + self.id)


@dataclass(frozen=True, slots=True)
class Flush:
    """The segment is over: write the rest."""


@dataclass(frozen=True, slots=True)
class End:
    """No more input."""


Message = Words | Hypothesis | Flush | End


@dataclass(frozen=True, slots=True)
class Update:
    ack: int
    """How many messages are fully handled."""
    text: str
    """Committed text, with its own spaces."""


def _check_length(text: str) -> None:
    if len(text) > MAX_MESSAGE_CHARACTERS:
        raise SimtransError(
            f"a message may hold {MAX_MESSAGE_CHARACTERS} characters, not {len(text)}", "too_large"
        )
