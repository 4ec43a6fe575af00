import json
import re
from urllib.parse import quote

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect as open_socket

from simtrans import SimtransError, connect
from simtrans.cli.main import main
from simtrans.rooms import create_room, follow

TRANSPORTS = ["ws", "grpc"]


def owner(server):
    return {"Authorization": f"Bearer {server.token}"}


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_a_session_needs_the_token_and_a_trusted_certificate(guarded, transport, monkeypatch):
    url = getattr(guarded, transport)
    assert url.startswith(("wss://", "grpcs://"))
    for token in [None, "wrong", guarded.token[:-1], "9999999999.forged"]:
        with pytest.raises(SimtransError) as raised:
            connect(url, token=token, ca_file=guarded.ca_file)
        assert raised.value.code == "unauthenticated"
    with pytest.raises(SimtransError, match="no connection"):
        connect(url, token=guarded.token)
    monkeypatch.setenv("SIMTRANS_TOKEN", guarded.token)
    with connect(url, ca_file=guarded.ca_file) as stream:
        assert stream.words("Herein.") == "HEREIN."


def test_a_short_lived_token_opens_sessions_until_it_expires_and_makes_nothing(guarded, fetch):
    token = fetch(guarded, "/v1/tokens", b"", **owner(guarded))[1]["token"]
    with open_socket(f"{guarded.ws}?token={token}", ssl=guarded.tls) as socket:
        socket.send('{"start": {}}')
        assert "ready" in json.loads(socket.recv())
    for path in ["/v1/tokens", "/v1/rooms"]:
        assert fetch(guarded, f"{path}?token={token}", b"")[0] == 401
    expired = fetch(guarded, "/v1/tokens?seconds=0", b"", **owner(guarded))[1]["token"]
    with pytest.raises(SimtransError, match="expired"):
        connect(guarded.ws, token=expired, ca_file=guarded.ca_file)
    assert fetch(guarded, "/v1/tokens?seconds=86401", b"", **owner(guarded))[0] == 400


def test_a_rooms_links_need_no_token_and_are_this_servers_only(guarded, box_server):
    with pytest.raises(SimtransError, match="own token"):
        create_room(guarded.http, ca_file=guarded.ca_file)
    links = create_room(guarded.http, **guarded.keys)
    with (
        follow(links.captions, ca_file=guarded.ca_file) as viewer,
        connect(links.speaker, ca_file=guarded.ca_file) as stream,
    ):
        assert stream.words("Hallo.") == next(iter(viewer)).text == "HALLO."
    foreign = create_room(box_server.http).speaker.split("?")[1]
    with pytest.raises(SimtransError, match="not valid"):
        connect(f"{guarded.ws}?{foreign}", ca_file=guarded.ca_file)


@pytest.mark.parametrize(
    "origin", ["https://evil.example", "null", "http://127.0.0.1:1", "http://localhost.example"]
)
def test_another_sites_page_cannot_use_a_local_server(box_server, fetch, origin):
    with pytest.raises(InvalidStatus, match="403"), open_socket(box_server.ws, origin=origin):
        pass
    assert fetch(box_server, "/translate", {"q": "Hallo"}, Origin=origin)[0] == 403
    assert fetch(box_server, "/v1/rooms", b"", Origin=origin)[0] == 403


@pytest.mark.parametrize(
    ("host", "status"),
    [("rebound.example:80", 403), ("127.0.0.1.example", 403), ("localhost:1", 200), ("[::1]", 200)],
)
def test_a_local_server_answers_only_to_local_names(box_server, fetch, host, status):
    assert fetch(box_server, "/metrics", Host=host, Origin=f"http://{host}")[0] == status


def test_only_allowed_origins_pass_even_with_the_token(guarded, fetch):
    for origin, status in [("https://meet.example", 201), ("https://meet.example.org", 403)]:
        assert fetch(guarded, "/v1/rooms", b"", Origin=origin, **owner(guarded))[0] == status


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--host 0.0.0.0", "needs a token"),
        ("--host :: --token=", "needs a token"),
        ("--token schlüssel", "ASCII"),
        ("--tls-cert alone.pem", "--tls-key"),
        (f"--tls-cert {__file__} --tls-key {__file__}", "PEM"),
    ],
    ids=range(5),
)
def test_an_unsafe_start_is_refused(options, cause, capsys, monkeypatch):
    monkeypatch.setattr("simtrans.server.logs.configure_logs", lambda _form: None)
    assert main(["serve", *options.split()]) == 1
    assert cause in capsys.readouterr().err


def test_logs_and_metrics_hold_no_text_and_no_key(guarded, fetch):
    path = f"/key/{quote(guarded.token, safe='')}/translate"
    assert fetch(guarded, path, {"q": "Geheimnis"}) == (200, {"translatedText": "GEHEIMNIS"})
    assert fetch(guarded, path, {"q": "Geheimnis kaputt"})[0] == 500
    assert fetch(guarded, "/metrics")[0] == 401
    metrics, log = fetch(guarded, "/metrics", **owner(guarded))[1], guarded.log.read_text()
    assert not re.search("geheimnis|sesame", metrics + log, re.IGNORECASE)
    records = [json.loads(line) for line in log.splitlines()]
    assert records[-1]["outcome"] == "internal"
    assert records[-2]["exc_info"].endswith("RuntimeError")
    values = dict(line.rsplit(" ", 1) for line in metrics.splitlines())
    for name in ["lag_words_count", "answer_seconds_count", "batch_size_count"]:
        assert float(values[f"simtrans_{name}"]) > 0
    assert values['simtrans_errors_total{code="internal"}'] != "0.0"


def test_many_tls_connections_in_a_row_all_open(guarded):
    for _ in range(50):
        with connect(guarded.ws, **guarded.keys) as stream:
            assert stream.words("Ja.") + stream.end() == "JA."
