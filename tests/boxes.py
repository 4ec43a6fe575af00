"""Text-only translators for servers under test."""

import time


def moody(text):
    if "kaputt" in text:
        raise RuntimeError(f"cannot translate {text}")
    if "langsam" in text:
        time.sleep(3)
    return text.upper()
