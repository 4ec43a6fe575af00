import json
import socket as sockets
from contextlib import ExitStack
from time import sleep
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect as open_socket

from simtrans import SimtransError, Words, connect
from simtrans.rooms import create_room, follow


@pytest.fixture
def gauge(fetch):
    def reaches(server, name, value):
        headers = {"Authorization": f"Bearer {getattr(server, 'token', '')}"}
        for _ in range(1200):
            if f"\nsimtrans_{name} {value}.0\n" in fetch(server, "/metrics", **headers)[1]:
                return True
            sleep(0.05)
        return False

    return reaches


def test_a_full_server_refuses_new_sessions_and_serves_the_present(guarded, fetch, gauge):
    assert gauge(guarded, "sessions", 0)
    with ExitStack() as stack:
        streams = [stack.enter_context(connect(guarded.ws, **guarded.keys)) for _ in range(4)]
        for url in (guarded.ws, guarded.grpc):
            with pytest.raises(SimtransError, match="--max-sessions is 4") as raised:
                connect(url, **guarded.keys)
            assert raised.value.code == "full"
        assert fetch(guarded, "/translate", {"q": "a", "api_key": guarded.token})[0] == 429
        assert [stream.words("Ja.") for stream in streams] == ["JA."] * 4
    assert gauge(guarded, "sessions", 0)


def test_too_many_viewers(guarded, gauge):
    link = create_room(guarded.http, **guarded.keys).captions
    assert gauge(guarded, "viewers", 0)
    with ExitStack() as stack, pytest.raises(SimtransError, match="--max-viewers is 2"):
        for _ in range(3):
            stack.enter_context(follow(link, ca_file=guarded.ca_file))
    assert gauge(guarded, "viewers", 0)


@pytest.mark.parametrize("transport", ["ws", "grpc"])
def test_too_much_queued_input(guarded, gauge, transport):
    url = getattr(guarded, transport)
    with connect(url, "batch", **guarded.keys) as stream, connect(url, **guarded.keys) as other:
        stream.send(Words(f"Halt {transport}."))
        stream.send(Words(" " * 60_000))
        stream.send(Words("wartet"))
        assert gauge(guarded, "queued_messages", 3)
        stream.send(Words(" " * 60_000))
        assert gauge(guarded, "queued_messages", 2)
        other.words(f"Weiter {transport}.")
        updates = []
        with pytest.raises(SimtransError, match="--max-queued-bytes is 100000"):
            updates.extend(stream.updates())
    assert "".join(update.text for update in updates) == f"HALT {transport.upper()}."
    assert gauge(guarded, "queued_messages", 0)


def test_idle_sessions_and_too_many_rooms(start_server):
    options = ["--max-idle-seconds", 1, "--max-rooms", 1]
    with start_server("python:boxes:moody", *options) as server:
        with open_socket(server.ws) as silent:
            assert "--max-idle-seconds is 1" in json.loads(silent.recv(60))["error"]["message"]
        first, second = create_room(server.http), create_room(server.http)
        with follow(first.captions), pytest.raises(SimtransError, match="--max-rooms is 1"):
            connect(second.speaker)


def test_a_frame_over_the_limit_closes_the_connection(box_server):
    with open_socket(box_server.ws) as socket, pytest.raises(ConnectionClosed):
        socket.send("x" * (5 << 20))
        socket.recv(60)


def test_a_client_that_pings_and_never_reads_is_dropped(box_server):
    line = sockets.create_connection(("127.0.0.1", urlsplit(box_server.ws).port), 60)
    line.sendall(
        b"GET /v1/translate HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
        b"Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
    )
    assert b" 101 " in line.recv(4096)
    pings = (b"\x89\xfd" + bytes(4 + 125)) * 8000
    with line, pytest.raises(ConnectionError):
        for _ in range(100):
            line.sendall(pings)
