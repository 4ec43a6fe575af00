"""Keys come from the environment, and are kept out of every message."""

import os
import re

from simtrans.errors import SimtransError

_SECRET_NAME = re.compile("KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
_MIN_SECRET_LENGTH = 6


def read_key(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not re.fullmatch("[!-~]*", key):
        raise SimtransError(f"{variable} has a space or another character that no key has")
    return key


def redact(text: str) -> str:
    """Services and their clients may quote a key in an error."""
    for name, value in os.environ.items():
        if _SECRET_NAME.search(name) and len(value.strip()) >= _MIN_SECRET_LENGTH:
            text = text.replace(value.strip(), f"${name}")
    return text
