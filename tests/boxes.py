"""Text-only translators for servers under test."""

import time


def moody(text):
    if "kaputt" in text.lower():
        raise RuntimeError(f"cannot translate {text}")
    if "langsam" in text.lower():
        time.sleep(3)
    return text.upper()
