"""Users' text files and pipes."""

import codecs
import gzip
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from select import select
from shutil import copymode
from typing import Any, TextIO

from simtrans.errors import SimtransError

_CHUNK_BYTES = 1 << 16


def read_lines(path: Path | None) -> Iterator[str]:
    """Yield the lines of a file or of standard input. Only LF and CRLF end a line."""
    return split_lines(read_chunks(path))


def read_chunks(path: Path | None, patience: float | None = None) -> Iterator[str]:
    """Yield UTF-8 text as it arrives; a name in .gz means gzip.

    With `patience`, also yield an empty chunk whenever nothing came for that many seconds.
    """
    name = path or "standard input"
    decoder = codecs.getincrementaldecoder("utf-8-sig")()
    returns = feeds = 0
    try:
        with _opener(path)(path or sys.stdin.fileno(), "rb") as file:
            while data := file.read1(_CHUNK_BYTES):
                returns, feeds = returns + data.count(b"\r"), feeds + data.count(b"\n")
                if text := decoder.decode(data):
                    yield text
                while patience and not select([file], [], [], patience)[0]:
                    yield ""
            decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        raise SimtransError(f"{name} is not UTF-8 text; save it as UTF-8") from error
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise SimtransError(f"{name} is not a whole gzip file: {error}") from error
    # A file that was converted to CRLF twice has two for each line.
    if returns > 2 * feeds:
        raise SimtransError(f"{name} ends its lines with CR alone; save it with LF or CRLF")


def split_lines(chunks: Iterable[str]) -> Iterator[str]:
    """A CR inside a line becomes a space."""
    unfinished: list[str] = []
    for chunk in chunks:
        *finished, rest = chunk.split("\n")
        for piece in finished:
            yield _without_returns("".join([*unfinished, piece]))
            unfinished.clear()
        if rest:
            unfinished.append(rest)
    if unfinished:
        yield _without_returns("".join(unfinished))


@contextmanager
def open_output(path: Path | None) -> Iterator[TextIO]:
    """Open a file or standard output. An existing file stays until the new one is complete."""
    if not path:
        yield sys.stdout
        return
    written = Path(f"{path.resolve()}.partial") if path.is_file() else path
    with _opener(path)(written, "wt", encoding="utf-8") as file:
        yield file
    if written != path:
        copymode(path, written)
        written.replace(path.resolve())


def _opener(path: Path | None) -> Callable[..., Any]:
    return gzip.open if path and path.suffix == ".gz" else open


def _without_returns(line: str) -> str:
    return line.rstrip("\r").replace("\r", " ")
