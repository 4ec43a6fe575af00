"""Users' text files, one segment a line."""

import gzip
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from simtrans.errors import SimtransError


def read_lines(path: Path | None) -> Iterator[str]:
    """Yield the lines of a UTF-8 file or of standard input; a name in .gz means gzip."""
    opener: Callable[..., Any] = gzip.open if path and path.suffix == ".gz" else open
    name = path or "standard input"
    try:
        with opener(path or sys.stdin.fileno(), "rt", encoding="utf-8-sig") as file:
            for line in file:
                yield line.rstrip("\n")
    except UnicodeDecodeError as error:
        raise SimtransError(f"{name} is not UTF-8 text; save it as UTF-8") from error
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise SimtransError(f"{name} is not a whole gzip file: {error}") from error
