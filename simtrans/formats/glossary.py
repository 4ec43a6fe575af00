"""Glossary files, as typed or as a spreadsheet saves them."""

import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path

from simtrans.errors import SimtransError
from simtrans.textfiles import read_lines
from simtrans.transcript.words import split_words

_SEPARATORS = "\t;=,"
_OTHER_SEPARATOR = re.compile(r"[;=]|,[^\s\d]")
_SOURCE_HEADINGS = {"de", "german", "deutsch", "source", "term", "begriff"}
_TARGET_HEADINGS = {"en", "english", "englisch", "target", "translation", "übersetzung"}


def read_glossary(path: Path | str) -> dict[str, str]:
    """Read a term and its translation from each line; a term alone is left as it is."""
    path = Path(path)
    lines = list(read_lines(path))
    if "".join(lines).lstrip().startswith('{"') or path.suffix.lower() == ".json":
        return _read_json(path, "\n".join(lines))
    glossary: dict[str, str] = {}
    for place, cells in _rows(path, lines):
        term, translation, *rest = (" ".join(split_words(cell)) for cell in [*cells, "", ""])
        if any(rest):
            raise SimtransError(f"{place} has more than two columns; quote a term with a separator")
        if translation and not term:
            raise SimtransError(f"{place} has a translation but no term")
        if term.lower() in _TARGET_HEADINGS and translation.lower() in _SOURCE_HEADINGS:
            raise SimtransError(f"{place} puts the translation first; swap the columns")
        is_heading = term.lower() in _SOURCE_HEADINGS and translation.lower() in _TARGET_HEADINGS
        if term and not is_heading and glossary.setdefault(term, translation) != translation:
            raise SimtransError(f"{place} gives {term!r} a second translation")
    return glossary


def _rows(path: Path, lines: list[str]) -> Iterator[tuple[str, list[str]]]:
    entries = {
        f"{path}, line {number}": line
        for number, line in enumerate(lines, 1)
        if line.strip() and not line.startswith(("# ", "sep="))
    }
    # Every second piece is outside quotation marks.
    unquoted = {place: "".join(line.split('"')[::2]) for place, line in entries.items()}
    separator = _choose_separator(unquoted)
    for place, line in entries.items():
        try:
            (cells,) = csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True)
        except csv.Error as error:
            raise SimtransError(f"{place} has a misplaced quotation mark ({error})") from error
        yield place, cells


def _choose_separator(lines: dict[str, str]) -> str:
    whole = "".join(lines.values())
    separator = "\t" if "\t" in whole else max(_SEPARATORS, key=whole.count)
    alone = {place: line for place, line in lines.items() if separator not in line}
    for place, line in alone.items():
        if _OTHER_SEPARATOR.search(line):
            raise SimtransError(f"{place} has another separator than {separator!r}; quote the term")
    if alone and separator == ",":
        # "Müller, Meier & Co" among terms that stand alone may be one of them.
        for place, line in lines.items():
            if re.search(r", \S", line):
                raise SimtransError(f"{place} may be one term or two; quote it, or use = between")
    return separator


def _read_json(path: Path, text: str) -> dict[str, str]:
    try:
        glossary = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise SimtransError(f"{path} is not JSON: {error}") from error
    if not isinstance(glossary, dict) or not all(isinstance(v, str) for v in glossary.values()):
        raise SimtransError(f'{path} must hold one object of the form {{"term": "translation"}}')
    return glossary
