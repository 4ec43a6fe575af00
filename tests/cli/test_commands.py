import gzip
import socket
import subprocess
import sys

import pytest

from simtrans.cli.main import main

SHOUT = ["--translator", "python:builtins:str.upper"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain", "Für dich.\n\nGut so\n".encode()),
        ("windows", "\ufeffFür dich.\r\n\r\nGut so".encode()),
        ("packed.gz", gzip.compress("Für dich.\n\nGut so\n".encode(), mtime=0)),
    ],
    ids=["plain", "windows", "gzip"],
)
def test_translate_writes_a_line_for_each_line(tmp_path, capsys, name, content):
    (tmp_path / name).write_bytes(content)
    assert main(["translate", str(tmp_path / name), *SHOUT]) == 0
    assert capsys.readouterr().out == "FÜR DICH.\n\nGUT SO\n"


@pytest.mark.parametrize("transport", ["ws", "grpc"])
def test_translate_answers_a_pipe_while_it_is_open(box_server, transport):
    command = [sys.executable, "-m", "simtrans", "translate"]
    with subprocess.Popen(
        [*command, "--server", getattr(box_server, transport)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        for line in ["Guten Morgen.\n", "Schön hier\n"]:
            print(line, end="", file=process.stdin, flush=True)
            assert process.stdout.readline() == line.upper()
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["translate", "missing"], "No such file"),
        (["translate", "latin", *SHOUT], "not UTF-8"),
        (["translate", "latin.gz", *SHOUT], "gzip"),
        (["translate", "--policy", "wait-k", "--lag", "1.5"], "whole number"),
        (["translate", "--server", "ws://127.0.0.1:1", *SHOUT], "the server's"),
        (["train", "policy", "short", "--output", "latin"], "--overwrite"),
        (["train", "policy", "short", "--output", "new"], "no line of short"),
    ],
)
def test_a_fault_is_one_line_that_names_it(tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    for name in ("latin", "latin.gz"):
        (tmp_path / name).write_bytes("Für dich".encode("latin-1"))
    (tmp_path / "short").write_text("Ja.\n")
    assert main(arguments) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_serve_tells_of_a_taken_port(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1]), "--grpc-port", "0"]) == 1
    assert "in use" in capsys.readouterr().err


def test_a_trained_predictor_and_policy_translate(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    lines = [
        f"{subject} haben gestern das {thing} in der Stadt {verb}."
        for subject in ("Wir", "Sie")
        for thing in ("Haus", "Auto")
        for verb in ("gekauft", "gesehen")
    ]
    (tmp_path / "text").write_text("\n".join(lines))
    (tmp_path / "input").write_text("Ich habe eine Frage.")
    models = ["--translator", "google/flan-t5-small", "--predictor", "predictor"]
    assert main(["train", "predictor", "text", "--output", "predictor"]) == 0
    policy = ["--output", "policy", "--sentences", "3", "--rounds", "2"]
    assert main(["train", "policy", "text", *policy, *models]) == 0
    assert main(["translate", "input", "--policy-file", "policy", "--lag", "40", *models]) == 0
    assert capsys.readouterr().out == "I have a question.\n"
