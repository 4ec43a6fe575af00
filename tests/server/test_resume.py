import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from websockets.sync.client import connect as open_socket

from simtrans.rooms import create_room, follow

CUTS = Path(__file__).parents[2] / "benchmarks" / "serving" / "cuts.py"


@contextmanager
def resuming(url, checkpoint=""):
    with open_socket(url) as socket:
        socket.send(
            json.dumps({"start": {"policy": "batch", "resumable": True, "resume": checkpoint}})
        )
        yield socket, json.loads(socket.recv(60))


def say(socket, text):
    socket.send(json.dumps({"words": {"text": text}}))
    return json.loads(socket.recv(60))["update"]


def test_a_checkpoint_carries_on_at_another_server(box_server, guarded):
    with resuming(box_server.ws) as (socket, _):
        first = say(socket, "Der erste.")
        second = say(socket, "Der halbe")
    start = {"start": {"resume": second["checkpoint"]}}
    headers = {"Authorization": f"Bearer {guarded.token}"}
    with open_socket(guarded.ws, ssl=guarded.tls, additional_headers=headers) as socket:
        socket.send(json.dumps(start))
        ready = json.loads(socket.recv(60))["ready"]
        third = say(socket, "Satz.")
    assert (ready["received"], ready["policy"], third["ack"]) == (2, "batch", 3)
    assert first["text"] + third["text"] == "DER ERSTE. DER HALBE SATZ."


def test_a_speaker_gets_again_what_only_the_viewers_had_got(box_server):
    links = create_room(box_server.http)
    url = f"{box_server.ws}?{links.speaker.split('?')[1]}"
    with follow(links.captions) as viewer, resuming(url) as (half_open, greeting):
        missed = [say(half_open, "Schon gesagt."), say(half_open, "Das auch.")]
        with resuming(url, greeting["ready"]["checkpoint"]) as (socket, second):
            assert second["ready"]["received"] == 2
            assert [json.loads(socket.recv(60))["update"] for _ in missed] == missed
            assert json.loads(half_open.recv(60))["error"]["code"] == "replaced"
            assert say(socket, "Neu.")["ack"] == 3
        captions = iter(viewer)
        assert [next(captions).text for _ in range(3)] == ["SCHON GESAGT.", "DAS AUCH.", "NEU."]


@pytest.mark.parametrize("checkpoint", ["x", "{}", "[]", '{"format": 2}', '{"session": "{}"}'])
@pytest.mark.parametrize("in_room", [False, True])
def test_a_damaged_checkpoint_is_refused(box_server, checkpoint, in_room):
    query = create_room(box_server.http).speaker.split("?")[1] if in_room else ""
    with resuming(f"{box_server.ws}?{query}", checkpoint) as (_, answer):
        assert answer["error"]["code"] == "invalid_argument"


def test_no_word_is_lost_or_doubled_by_cuts_and_a_kill_behind_haproxy(program):
    program("haproxy"), program("node")
    command = [sys.executable, CUTS, "--cuts", "20", "--kills", "1"]
    lines = subprocess.check_output(command, text=True, timeout=600).splitlines()
    assert [line.rsplit(", ", 1)[1] for line in lines] == ["the same"] * 9
