"""Damaged input gets a result or a named error, within a memory cap."""

import gzip
import json
import os
from contextlib import contextmanager, suppress
from random import Random
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import grpc
import psutil
import pytest
from google.protobuf.json_format import ParseDict
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect as open_socket

from simtrans import SimtransError, connect, formats
from simtrans.evaluation.corpus import read_corpus
from simtrans.evaluation.cues import read_cues
from simtrans.evaluation.logs import load_results
from simtrans.formats.recognisers import Protocol
from simtrans.rooms import create_room
from simtrans.textfiles import read_lines
from simtrans.v1 import translator_pb2 as pb

pytestmark = pytest.mark.skipif(not psutil.LINUX, reason="the memory cap needs Linux")

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "150"))
SPARE_BYTES = 1 << 30
VALUES = [None, True, -1, 0, 1.5, 1e308, 1 << 70, "", " ", "NaN", "\0", "a" * 3000, "😀.", [], {}]
SPLINTERS = [b"\0", b"\xff", b"\r", b"\n", b"\t", b'"', b"-", b"1e999", b"\\ud800", b"\xef\xbb\xbf"]
SPLINTERS += [b"[" * 3000, b"9" * 5000]


@contextmanager
def memory_cap(pid):
    process = psutil.Process(pid)
    before = process.rlimit(psutil.RLIMIT_DATA)
    process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + SPARE_BYTES, before[1]))
    try:
        yield
    finally:
        process.rlimit(psutil.RLIMIT_DATA, before)


def damage_bytes(data, random):
    for _ in range(random.randint(1, 3)):
        start = random.randint(0, len(data))
        end = start + random.choice([0, 0, 1, 4, len(data)])
        piece = random.choice([*SPLINTERS, b"", random.randbytes(1), data[start // 2 : start]])
        data = data[:start] + piece + data[end:]
    return data


def damage_value(value, random):
    if not (isinstance(value, dict | list) and value) or random.random() < 0.1:
        return random.choice(VALUES)
    value = value.copy()
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = damage_value(value[key], random)
    return value


def damaged(sample, random):
    if isinstance(sample, bytes):
        return damage_bytes(sample, random)
    if random.random() < 0.5:
        return damage_bytes(json.dumps(sample).encode(), random)
    return json.dumps(damage_value(sample, random)).encode()


TALK = [
    {"start": {"policy": "wait-k", "lag": 2, "tentative": True, "glossary": {"Bahn": "Rail"}}},
    {"words": {"text": "Die Bahn", "start_time": 1, "end_time": 2}},
    {"adjust": {"lag": 1}},
    {"hypothesis": {"text": "kommt heute.", "final": True, "id": "a"}},
    {"flush": {}},
]


@pytest.fixture
def survivor(box_server):
    with memory_cap(box_server.process.pid):
        yield box_server
    with connect(box_server.ws) as stream:
        assert stream.words("Noch da.") == "NOCH DA."


def last_reply(url, frames):
    with open_socket(url) as socket:
        with suppress(ConnectionClosed):
            for frame in [*frames, '{"end": {}}']:
                socket.send(frame)
        while not {"done", "error"} & set(reply := json.loads(socket.recv(60))):
            pass
        return reply


def test_websocket_frames(survivor):
    random = Random(0)
    for _ in range(ROUNDS):
        frames = [json.dumps(message) for message in TALK]
        place = random.randrange(len(TALK))
        frames[place] = damaged(TALK[place], random)
        assert last_reply(survivor.ws, frames).get("error", {}).get("code") != "internal", frames


@pytest.mark.parametrize("in_room", [False, True])
def test_checkpoints(survivor, in_room):
    query = create_room(survivor.http).speaker.split("?")[1] if in_room else ""
    url, random = f"{survivor.ws}?{query}", Random(1)
    with open_socket(url) as socket:
        socket.send(json.dumps({"start": TALK[0]["start"] | {"resumable": True}}))
        socket.send(json.dumps(TALK[1]))
        checkpoint = json.loads([socket.recv(60), socket.recv(60)][1])["update"]["checkpoint"]
    for _ in range(ROUNDS):
        resume = damaged(json.loads(checkpoint), random).decode(errors="replace")
        frames = map(json.dumps, [{"start": {"resume": resume, "resumable": True}}, *TALK[1:]])
        assert last_reply(url, frames).get("error", {}).get("code") != "internal", resume


def test_grpc_messages(survivor):
    random = Random(2)
    with grpc.insecure_channel(survivor.grpc.removeprefix("grpc://")) as channel:
        call = channel.stream_stream("/simtrans.v1.Translator/Translate")
        for _ in range(ROUNDS):
            requests = [ParseDict(each, pb.ClientMessage()).SerializeToString() for each in TALK]
            place = random.randrange(len(TALK))
            requests[place] = damaged(requests[place], random)
            last = pb.ServerMessage.FromString(list(call(iter(requests), timeout=60))[-1])
            assert last.HasField("done") or last.error.code not in ("", "internal"), requests


FORM = b'--x\r\nContent-Disposition: form-data; name="q"\r\n\r\nJa.\r\n--x--\r\n'


@pytest.mark.parametrize(
    ("kind", "sample"),
    [
        ("application/json", {"q": ["Ja."], "source": "de", "api_key": "k"}),
        ("application/x-www-form-urlencoded", b"q=Gr%C3%BCn&source=de&target=en"),
        ("multipart/form-data; boundary=x", FORM),
    ],
    ids=["json", "form", "multipart"],
)
def test_libretranslate_requests(survivor, kind, sample):
    random = Random(3)
    for _ in range(ROUNDS):
        body = damaged(sample, random)
        try:
            urlopen(Request(survivor.http + "/translate", body, {"Content-Type": kind})).close()
        except HTTPError as error:
            assert error.code in (400, 413), body


def recogniser(kind):
    return lambda path: list(kind().read_all(read_lines(path)))


def subtitles(path):
    return list(formats.cue_messages(formats.read_subtitles(read_lines(path))))


SPAN = [{"start": 0.5, "end": 1.0}]
LOGGED = {"index": 0, "source": "a b", "source_length": 2, "reference": "x", "prediction": "x"}
AWS = {"Alternatives": [{"Transcript": "Ja"}], "IsPartial": True, "ResultId": "a", "EndTime": 1}
READERS = {
    "text.gz": (lambda path: list(read_lines(path)), gzip.compress(b"Ja.\nNein.\n", mtime=0)),
    "corpus.txt": (lambda path: read_corpus(path, [path], path), "Schön.\nNein.\n".encode()),
    "cues.tsv": (read_cues, b"doc\tstart_s\tend_s\tde\ten\na\t1.5\t2\tJa.\tYes.\n"),
    "instances.log": (lambda path: load_results([path], []), LOGGED | {"delays": [1]}),
    "talk.srt": (subtitles, b"1\n00:00:01,000 --> 00:00:02,000\n<i>Ja</i> &amp; nein\n\n"),
    "talk.vtt": (subtitles, b"WEBVTT\n\nNOTE a\n\n00:01.000 --> 00:02.000\n<v A>Ja &#228;\n"),
    "terms.csv": (formats.read_glossary, b'de,en\nBahn,Rail\n"a, b",c\n'),
    "terms.json": (formats.read_glossary, {"Bahn": "Rail"}),
    "vosk": (recogniser(formats.Vosk), {"text": "ja", "result": SPAN}),
    "deepgram": (
        recogniser(formats.Deepgram),
        {"channel": {"alternatives": [{"transcript": "ja", "words": SPAN}]}, "is_final": False},
    ),
    "aws": (recogniser(formats.Aws), {"Transcript": {"Results": [AWS]}}),
    "whisper": (recogniser(formats.WhisperStreaming), b"0 1200 Guten Tag\n"),
    "webspeech": (
        recogniser(formats.WebSpeech),
        {"results": [{"isFinal": True, "0": {"transcript": "ja", "confidence": 0}}]},
    ),
    "protocol": (recogniser(Protocol), TALK[3]),
}


@pytest.mark.parametrize("name", READERS)
def test_file_readers(name, tmp_path):
    (read, sample), path, random = READERS[name], tmp_path / name, Random(4)
    path.write_bytes(sample if isinstance(sample, bytes) else json.dumps(sample).encode())
    assert read(path)
    with memory_cap(os.getpid()):
        for _ in range(2 * ROUNDS):
            path.write_bytes(damaged(sample, random))
            with suppress(SimtransError):
                read(path)
