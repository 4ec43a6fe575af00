"""Users' text files, one segment a line."""

import gzip
from collections.abc import Iterator
from pathlib import Path

from simtrans.errors import SimtransError


def read_lines(path: Path) -> Iterator[str]:
    """Yield the lines of a UTF-8 file, gzipped if it is named so, without their ends."""
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            for line in file:
                yield line.rstrip("\n")
    except UnicodeDecodeError as error:
        raise SimtransError(f"{path} is not UTF-8 text; save it as UTF-8") from error
