"""A server's settings. Each is a flag and an environment variable of the same name."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from simtrans.errors import SimtransError


def _limit(default: int, meaning: str) -> Any:
    return field(default=default, metadata={"help": meaning})


@dataclass(frozen=True)
class Limits:
    max_sessions: int = _limit(256, "open sessions")
    max_rooms: int = _limit(1000, "rooms in use or with a transcript")
    max_viewers: int = _limit(5000, "viewers of all rooms together")
    max_queued_bytes: int = _limit(32 << 20, "input that one session has sent ahead")
    max_word_characters: int = _limit(4096, "characters without a space")
    max_idle_seconds: int = _limit(3600, "time in which a session neither sends nor reads")

    def exceeded(self, name: str, code: str) -> SimtransError:
        meaning = self.__dataclass_fields__[name].metadata["help"]
        flag = "--" + name.replace("_", "-")
        return SimtransError(f"over the limit on {meaning}: {flag} is {getattr(self, name)}", code)


@dataclass(frozen=True)
class Config:
    host: str
    port: int
    grpc_port: int
    token: str = field(repr=False)
    allow_origin: list[str]
    tls_cert: Path | None
    tls_key: Path | None
    drain_seconds: int
    limits: Limits

    @property
    def authority(self) -> str:
        return f"[{self.host}]" if ":" in self.host else self.host
