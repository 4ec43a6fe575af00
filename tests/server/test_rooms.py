import json
import socket as sockets
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest
from websockets.sync.client import connect as open_socket

from simtrans import SimtransError, Words, connect
from simtrans.rooms import create_room, follow


@pytest.fixture
def links(box_server):
    return create_room(box_server.http)


def open_captions(server, links, **options):
    address = server.ws.replace("translate", "captions")
    return open_socket(f"{address}?{links.captions.split('?')[1]}", **options)


def read_lines(viewer, count):
    lines, finished = {}, []
    for caption in viewer:
        lines[caption.line] = lines.get(caption.line, "") + caption.text
        if caption.final:
            finished.append((caption.speaker, lines[caption.line]))
        if len(finished) == count:
            break
    return finished


def test_viewers_get_each_speakers_lines_apart(box_server, links):
    over_grpc = f"{box_server.grpc}?{links.speaker.split('?')[1]}"
    with (
        follow(links.captions) as first,
        follow(links.overlay) as second,
        connect(links.speaker, "monotone", speaker="Gast") as guest,
        connect(over_grpc, "monotone", speaker=" <b>Pult\n") as host,
    ):
        guest.words("Rot blau")
        host.words("Warm kalt")
        guest.words("grün.")
        host.words("nass.")
        expected = [("Gast", "ROT BLAU GRÜN."), ("<b>Pult", "WARM KALT NASS.")]
        assert read_lines(first, 2) == read_lines(second, 2) == expected


def test_a_late_viewer_gets_recent_lines_and_the_transcript_has_all(links):
    with connect(links.speaker, "batch", speaker="Gast") as stream:
        stream.words("Rot. Blau. Gelb.")
    with follow(links.captions, recent=2) as viewer:
        assert read_lines(viewer, 2) == [("Gast", "BLAU."), ("Gast", "GELB.")]
    lines = urlopen(links.transcript).read().decode().splitlines()
    assert [line.split("] ")[1] for line in lines] == ["Gast: ROT.", "Gast: BLAU.", "Gast: GELB."]
    stored = json.load(urlopen(links.transcript + "&format=json"))
    assert [line["text"] for line in stored["lines"]] == ["ROT.", "BLAU.", "GELB."]


@pytest.mark.parametrize("retry_seconds", [0, 60])
def test_a_speaker_who_hangs_up_loses_no_word(links, retry_seconds):
    with follow(links.captions) as viewer:
        with connect(links.speaker, "batch", retry_seconds=retry_seconds) as stream:
            stream.send(Words("Letzte Worte"))
        assert read_lines(viewer, 1) == [("", "LETZTE WORTE")]


def test_a_viewers_link_cannot_publish(box_server, links):
    with pytest.raises(SimtransError, match="only shows"):
        connect(links.captions)
    other_secret = create_room(links.speaker).speaker.rsplit(".", 1)[1]
    with pytest.raises(SimtransError, match="only shows"):
        connect(f"{links.captions}.{other_secret}")
    with open_captions(box_server, links) as socket:
        socket.send('{"words": {"text": "Hallo."}}')
        assert json.loads(list(socket)[-1])["error"]["code"] == "forbidden"


@pytest.mark.parametrize("key", ["", "abc", "abc.def", "a.b.c.d"])
def test_a_made_up_link_shows_nothing(box_server, key):
    with pytest.raises(SimtransError, match="not valid"):
        follow(f"{box_server.http}/captions?room={key}")


def test_a_stalled_viewer_delays_nobody_and_later_catches_up(box_server, links):
    # With small segments the server's buffers are small, and hold a fraction of the words.
    line = sockets.socket()
    line.setsockopt(sockets.IPPROTO_TCP, sockets.TCP_MAXSEG, 536)
    line.connect(("127.0.0.1", urlsplit(box_server.ws).port))
    words = [f"{number}{'x' * 3000}" for number in range(400)]
    with open_captions(box_server, links, sock=line) as stalled, follow(links.captions) as viewer:
        stalled.recv()
        with connect(links.speaker, "batch") as stream:
            for word in words:
                stream.send(Words(word + " ."))
            stream.end()
        assert next(caption for caption in viewer if words[-1] in caption.text)
        heard = ""
        while words[-1] not in heard:
            heard += json.loads(stalled.recv(30))["line"]["text"]
        assert all(word in heard for word in words)


def test_closing_a_viewer_ends_its_iteration(links):
    with ThreadPoolExecutor() as threads:
        viewer = follow(links.captions)
        captions = threads.submit(list, viewer)
        viewer.close()
        assert captions.result(30) == []
