import logging
import os
import signal
import subprocess
import sys
from queue import SimpleQueue
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simtrans import Caption, SimtransError, connect, create_room
from simtrans.cli.main import main
from simtrans.integrations.batches import batch, pieces_of
from simtrans.integrations.meetings import Teams, Zoom

LONG = " ".join(f"größer{number}" for number in range(40))
only_zoom = pytest.mark.parametrize("meeting", ["zoom"], indirect=True)


@pytest.fixture
def relay(meeting, monkeypatch, tmp_path):
    def run(text, url=meeting.url):
        (tmp_path / "text").write_text(text, encoding="utf-8")
        descriptor = os.open(tmp_path / "text", os.O_RDONLY)
        monkeypatch.setattr(sys, "stdin", SimpleNamespace(fileno=lambda: descriptor))
        monkeypatch.setenv("SIMTRANS_CAPTION_URL", url)
        return main(["relay", meeting.kind])

    return run


def test_captions_fit_and_survive_mishaps(meeting, relay, caplog):
    caplog.set_level(logging.DEBUG)
    meeting.mishaps = [500, 0, 404]
    assert relay(f"a=b&c <i> 👍\n\n{LONG}\nBye") == 0
    first, *middle, last = meeting.captions()
    assert (first, " ".join(middle), last) == ("a=b&c <i> 👍", LONG, "Bye")
    limit = {"zoom": 80, "teams": 120}[meeting.kind]
    assert all(limit - 10 < len(caption) <= limit for caption in middle[:-1])
    assert "SECRET" not in caplog.text


@only_zoom
def test_zoom_counts_on_from_an_earlier_run_but_not_for_a_retry(meeting, relay):
    meeting.last_number, meeting.mishaps = 41, [400, 403]
    assert relay("One.\nTwo.\n", meeting.url + "&seq=7&lang=de-DE") == 0
    assert meeting.numbers == [42, 42, 42, 43]


def test_a_caption_that_is_given_up_holds_up_no_other(meeting, caplog):
    meeting.mishaps = [{"zoom": 400, "teams": 404}[meeting.kind]]
    kind = {"zoom": Zoom, "teams": Teams}[meeting.kind]
    with kind(meeting.url, "en-US", retry_seconds=0) as sender:
        assert [sender.show("One."), sender.show("Two.")] == [False, True]
    assert meeting.captions() == ["Two."]
    assert "has the meeting started?" in caplog.text


@pytest.mark.parametrize("meeting", ["teams"], indirect=True)
def test_a_lost_caption_sets_the_exit_status(meeting, relay, capsys):
    meeting.mishaps = [400]
    assert relay("One.\nTwo.\n") == 1
    assert "1 of the captions" in capsys.readouterr().err
    assert meeting.captions() == ["Two."]


def test_a_refused_url_ends_the_relay(meeting):
    kind = {"zoom": Zoom, "teams": Teams}[meeting.kind]
    url = meeting.url.replace("SECRET", "EXPIRED")
    with kind(url, "en-US", 0) as sender, pytest.raises(SimtransError, match="new one") as raised:
        sender.show("One.")
    assert "EXPIRED" not in str(raised.value)


@only_zoom
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda url: url.replace("&ns", " ns"), "lacks ns"),
        (lambda url: url.replace("http:", "ftp:"), "https://"),
        (lambda url: url.replace("//", "//["), "not a URL"),
        (lambda url: "", "SIMTRANS_CAPTION_URL"),
    ],
)
def test_a_bad_url_is_told_but_not_quoted(meeting, relay, capsys, spoil, cause):
    assert relay("One.", spoil(meeting.url)) == 1
    told = capsys.readouterr().err
    assert cause in told and "SECRET" not in told


@only_zoom
def test_a_rooms_captions_name_their_speakers(meeting, box_server):
    links = create_room(box_server.http)
    command = [sys.executable, "-m", "simtrans", "relay", "zoom", "--url", meeting.url]
    with subprocess.Popen([*command, "--room", links.captions], stderr=subprocess.PIPE) as process:
        try:
            assert b"following" in process.stderr.readline()
            for speaker, text in [("Podium", "Guten Tag."), ("Saal", "Danke.")]:
                with connect(links.speaker, "batch", speaker=speaker) as stream:
                    stream.words(text)
                assert meeting.shown.get(timeout=60) == f"{speaker}: {text.upper()}"
        finally:
            process.send_signal(signal.SIGTERM)


def test_waiting_words_go_out_and_the_last_awaits_its_punctuation():
    inbox = SimpleQueue()
    captions = batch(iter(inbox.get, None), 80, 0.01)
    inbox.put(Caption("1", "", "We have a", False))
    assert [next(captions), next(captions)] == ["We have", "a"]
    inbox.put(None)
    assert list(captions) == []


def test_speakers_words_do_not_mix():
    pieces = [
        Caption("1", "A", "We have", False),
        Caption("2", "B", "No", False),
        Caption("1", "A", " time", False),
        Caption("2", "B", " way", False),
        Caption("1", "A", ".", True),
    ]
    assert list(batch(pieces, 80, 600)) == ["A: We have time.", "B: No way"]


@given(st.lists(st.text("ab- \t\n", max_size=30)))
def test_batches_keep_every_letter_within_the_limit(chunks):
    captions = list(batch(pieces_of(chunks), 12, 600))
    assert "".join(captions).replace(" ", "") == "".join("".join(chunks).split())
    assert all(0 < len(caption) <= 12 for caption in captions)
    if all(len(word) <= 12 for word in "".join(chunks).split()):
        assert " ".join(captions).split() == "".join(chunks).split()
