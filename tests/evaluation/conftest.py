import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from simtrans.cli.main import main

GERMAN = [
    "Ich bin gestern mit dem Zug nach Ulm gefahren.",
    "Das Wetter war schön. Wir haben lange im Garten gesessen.",
    "Sie hat gesagt, dass sie das Buch morgen lesen wird.",
    "Danke!",
]
ENGLISH = [
    "I traveled to Ulm by train yesterday.",
    "The weather was nice. We sat in the garden for a long time.",
    "She said that she will read the book tomorrow.",
    "Thank you!",
]


@pytest.fixture
def write(tmp_path):
    def write(name, lines):
        (tmp_path / name).write_text("".join(line + "\n" for line in lines), encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def texts(write):
    source, reference = write("test.de", GERMAN), write("test.en", ENGLISH)
    return SimpleNamespace(
        german=GERMAN,
        english=ENGLISH,
        source=source,
        reference=reference,
        options=["--source", source, "--reference", reference],
    )


@pytest.fixture
def command(tmp_path, capsys):
    """Runs a command with --output. Unless told, the translator gives the source in capitals."""

    def run(name, *options, output="out"):
        options = [str(option) for option in options]
        if name == "eval" and not {"--translator", "--server"} & set(options):
            options += ["--translator", "python:builtins:str.upper"]
        folder = tmp_path / output
        status = main([name, *options, "--output", str(folder)])
        printed = capsys.readouterr()
        scores = folder / "scores.json"
        return SimpleNamespace(
            status=status,
            out=printed.out,
            err=printed.err,
            folder=folder,
            scores=json.loads(scores.read_text()) if scores.exists() else None,
            log=lambda part=".": list(
                map(json.loads, (folder / part / "instances.log").read_text().splitlines())
            ),
        )

    return run


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]
