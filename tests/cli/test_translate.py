import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from simtrans import session
from simtrans.cli import translate
from simtrans.cli.main import main

SRT = """\
00:00:10,000 --> 00:00:10,300
<i>Wir sind heute</i>

00:00:10,300 --> 00:00:11,000
in Ulm.
"""


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch, shouting):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(translate, "load_interpreter", lambda _: shouting)
    (tmp_path / "talk.SRT").write_text(SRT)
    (tmp_path / "talk.txt").write_text("Wir sind heute in Ulm.")


def test_subtitles_are_written_by_the_name_of_the_output(tmp_path):
    assert main(["translate", "talk.SRT", "--output", "en.vtt"]) == 0
    assert (tmp_path / "en.vtt").read_text() == (
        "WEBVTT\n\n00:00:10.000 --> 00:00:11.000\nWIR SIND HEUTE IN ULM.\n\n"
    )


def test_a_replay_gives_json_lines_with_times(capsys, monkeypatch):
    monkeypatch.setattr(session, "SILENCE_SECONDS", 600)
    assert main(["translate", "talk.SRT", "--realtime", "--output-format", "jsonl"]) == 0
    updates = list(map(json.loads, capsys.readouterr().out.splitlines()))
    assert "".join(update["text"] for update in updates) == "WIR SIND HEUTE IN ULM."
    expected = {"version": 1, "segment_end": True, "start_time": 10, "end_time": 11}
    assert updates[-1].items() >= expected.items()


def test_guesses_stay_apart_from_the_committed_text(capsys):
    assert main(["translate", "talk.txt", "--tentative", "--policy", "batch"]) == 0
    out, err = capsys.readouterr()
    assert out == "WIR SIND HEUTE IN ULM.\n"
    assert "… WIR SIND HEUTE" in err.splitlines()


def test_a_glossary_reaches_a_server(tmp_path, capsys, box_server):
    (tmp_path / "terms.csv").write_text("heute;today\nUlm\n")
    assert (
        main(["translate", "talk.txt", "--glossary", "terms.csv", "--server", box_server.ws]) == 0
    )
    assert capsys.readouterr().out == "WIR SIND today IN Ulm.\n"


def test_the_words_before_a_bad_message_are_written(tmp_path, capsys):
    (tmp_path / "log").write_text('{"partial": "Ja, gut"}\n{"what": 1}\n')
    assert main(["translate", "log", "--input-format", "vosk"]) == 1
    assert capsys.readouterr() == ("JA, GUT\n", "simtrans: line 2: not a message of Vosk\n")


@pytest.mark.parametrize(
    ("kind", "first", "second", "output"),
    [
        ("text", "Wir, also", " ihr. Ja.\nGut.\n", "WIR, ALSO IHR. JA.\nGUT.\n"),
        ("vosk", '{"partial": "Wir, also"}\n', '{"text": "Wir, also ja."}\n', "WIR, ALSO\nJA.\n"),
    ],
    ids=["text", "vosk"],
)
def test_a_silent_pipe_gets_its_pending_words(monkeypatch, kind, first, second, output):
    monkeypatch.setattr(session, "SILENCE_SECONDS", 0.2)
    monkeypatch.setattr(translate, "WORD_PATIENCE_SECONDS", 0.01)
    os.mkfifo("in")
    os.mkfifo("out")

    def speak():
        with open("out") as translation:  # noqa: PTH123
            with open("in", "w") as source:  # noqa: PTH123
                print(first, end="", file=source, flush=True)
                early = translation.read(len("WIR, ALSO"))
                source.write(second)
            return early + translation.read()

    with ThreadPoolExecutor() as pool:
        written = pool.submit(speak)
        options = ["--input-format", kind, "--policy", "batch", "--output", "out"]
        assert main(["translate", "in", *options]) == 0
        assert written.result() == output


def test_ctrl_c_lets_the_pipe_run_dry(box_server):
    command = [sys.executable, "-m", "simtrans", "translate", "--server", box_server.ws]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "--policy", "batch"], **pipes) as process:
        print("Ja, gut", end=" ", file=process.stdin, flush=True)
        assert process.stdout.read(7) == "JA, GUT"
        process.send_signal(signal.SIGINT)
        print("Danke, Ende", file=process.stdin, flush=True)
        process.stdin.close()
        assert process.stdout.read() == " DANKE, ENDE\n"
    assert process.returncode == 130


def test_output_is_utf_8_in_any_locale(tmp_path, box_server):
    command = [sys.executable, "-m", "simtrans", "translate", "--server", box_server.grpc]
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    written = subprocess.check_output(command, input="Für dich.".encode(), env=ascii_only)
    assert written == "FÜR DICH.\n".encode()


def test_a_token_opens_a_guarded_server(start_server, monkeypatch, capsys):
    token = {"SIMTRANS_TOKEN": "a-token-of-some-length-0123456789"}
    with start_server("python:builtins:str.upper", env=token) as server:
        arguments = ["translate", "talk.txt", "--server", server.ws]
        assert main(arguments) == 1
        assert "token" in capsys.readouterr().err
        monkeypatch.setenv(*token.popitem())
        assert main(arguments) == 0
    assert capsys.readouterr().out == "WIR SIND HEUTE IN ULM.\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["talk.txt", "--realtime"], "needs input with times"),
        (["talk.txt", "--input-format", "srt"], "no line has times"),
        (["talk.txt", "--tentative", "--output-format", "srt"], "cannot hold"),
        (["talk.SRT", "--output", "talk.txt"], "--overwrite"),
        (["talk.txt", "--output", "talk.txt", "--overwrite"], "is the input"),
        (["talk.txt", "--glossary", "missing"], "No such file"),
    ],
)
def test_a_fault_is_told_and_harms_no_file(tmp_path, capsys, arguments, cause):
    assert main(["translate", *arguments]) == 1
    assert cause in capsys.readouterr().err
    assert (tmp_path / "talk.txt").read_text() == "Wir sind heute in Ulm."
