import socket
import subprocess
import sys

import pytest

from simtrans import Adjust, End, SimtransError, Words, connect

TRANSPORTS = ["ws", "grpc"]
TEXT = "Wir haben gestern mit den Kindern ein großes Haus gekauft. Das war gut"


@pytest.mark.parametrize("transport", [*TRANSPORTS, "http"])
def test_a_server_writes_the_same_pieces_as_the_library(server, small, transport):
    with connect(getattr(server, transport)) as stream:
        assert (stream.translator, stream.lag) == ("google/flan-t5-small", 3.5)
        pieces = list(stream.translate(TEXT))
    assert pieces == list(small.translate(TEXT))
    assert len(pieces) > 2


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_sending_need_not_wait_for_answers(box_server, transport):
    with connect(getattr(box_server, transport), "wait-k") as stream:
        for message in [*map(Words, TEXT.split()), End()]:
            stream.send(message)
        assert "".join(update.text for update in stream.updates()) == TEXT.upper()
        with pytest.raises(SimtransError, match="follow end"):
            stream.words("noch")


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_a_servers_error_is_raised_with_its_code(box_server, transport):
    with connect(getattr(box_server, transport)) as stream, pytest.raises(SimtransError) as raised:
        stream.words("kaputt.")
    assert raised.value.code == "internal"


@pytest.mark.parametrize("scheme", TRANSPORTS)
def test_an_absent_server_is_told(scheme):
    with socket.socket() as deaf, pytest.raises(SimtransError, match="no connection"):
        deaf.bind(("127.0.0.1", 0))
        connect(f"{scheme}://127.0.0.1:{deaf.getsockname()[1]}")


@pytest.mark.parametrize("transport", TRANSPORTS)
def test_a_bad_adjust_ends_the_session_after_its_earlier_words(box_server, transport):
    with connect(getattr(box_server, transport), "wait-k", 9) as stream:
        for message in [Words("Bis hier"), Adjust(2.5), Words("nicht mehr")]:
            stream.send(message)
        updates = []
        with pytest.raises(SimtransError, match="whole number"):
            updates.extend(stream.updates())
    assert "".join(update.text for update in updates) == "BIS HIER"
    assert updates[-1].ack == 1


def test_an_address_needs_a_scheme():
    with pytest.raises(SimtransError, match="ws://"):
        connect("127.0.0.1:8080")


def test_a_client_does_not_import_torch():
    code = "import sys, simtrans.cli.main; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
