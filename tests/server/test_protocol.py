"""The contract, spoken by clients that share no code with ours."""

import json
from contextlib import ExitStack, contextmanager
from urllib.request import urlopen

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)
from websockets.sync.client import connect

from simtrans.v1 import translator_pb2 as pb
from simtrans.v1.translator_pb2_grpc import TranslatorStub

START = {"start": {"policy": "batch"}}


@contextmanager
def talking(server, *frames):
    with connect(server.ws) as socket:
        for frame in frames:
            socket.send(frame if isinstance(frame, str | bytes) else json.dumps(frame))
        yield socket


def replies(server, *frames):
    with talking(server, *frames) as socket:
        return list(map(json.loads, socket))


def text_of(answers):
    return "".join(answer["update"]["text"] for answer in answers if "update" in answer)


@pytest.fixture
def channel(box_server):
    with grpc.insecure_channel(box_server.grpc.removeprefix("grpc://")) as opened:
        yield opened


def test_every_message_is_answered_in_the_documented_form(box_server):
    with talking(box_server, {"start": {"source": "de", "policy": "wait-k", "lag": 2}}) as socket:
        ready = json.loads(socket.recv())["ready"]
        assert ready.pop("session")
        settings = {"source": "de", "target": "en", "policy": "wait-k", "lag": 2}
        assert ready == {"translator": "python:boxes:moody", **settings}
        for ack, (frame, text) in enumerate(
            [
                ({"words": {"text": "Rot"}}, ""),
                ({"words": {"text": "blau"}}, "ROT"),
                ({"words": {}}, ""),
                ({"flush": {}}, " BLAU"),
                ({"hypothesis": {"text": "Gelb", "final": False}}, ""),
                ({"end": {}}, " GELB"),
            ],
            start=1,
        ):
            socket.send(json.dumps(frame))
            ended = {"segment_end": True} if ack in (4, 6) else {}
            assert json.loads(socket.recv()) == {"update": {"ack": ack, "text": text, **ended}}
        assert list(map(json.loads, socket)) == [{"done": {}}]


def test_a_flood_of_messages_loses_nothing(box_server):
    words = [f"W{number}x" + "." * (number % 10 == 9) for number in range(600)]
    answers = replies(box_server, START, *({"words": {"text": w}} for w in words), {"end": {}})
    assert text_of(answers) == " ".join(words).upper()
    assert answers[-2]["update"]["ack"] == 601


def test_a_silence_writes_the_pending_words(box_server):
    with talking(box_server, START, {"words": {"text": "Halber Satz"}}) as socket:
        _ready, *updates = (json.loads(socket.recv(30)) for _ in range(3))
    assert [each["update"] for each in updates] == [
        {"ack": 1, "text": ""},
        {"ack": 1, "text": "HALBER SATZ", "segment_end": True},
    ]


@pytest.mark.parametrize(
    ("frame", "code", "cause"),
    [
        ({"words": {"text": "a"}}, "invalid_argument", "must be start"),
        ({"start": {"source": "ja"}}, "unsupported_language", "'ja'"),
        ({"start": {"policy": "eager"}}, "invalid_argument", "wait-k"),
        ({"start": {"policy": "wait-k", "lag": 2.5}}, "invalid_argument", "whole number"),
        ({"start": {"lag": "NaN"}}, "invalid_argument", "lag"),
        ({"start": {"lagg": 3}}, "invalid_argument", "lagg"),
    ],
)
def test_a_bad_start_is_refused(box_server, frame, code, cause):
    (answer,) = replies(box_server, frame)
    assert answer["error"]["code"] == code
    assert cause in answer["error"]["message"]


@pytest.mark.parametrize(
    "frame",
    [
        "Ich",
        "",
        "[1]",
        "null",
        "3",
        b"\xff",
        "[" * 5000,
        '{"words": {"text": "\\ud800"}}',
        '{"\\ud800": 1}',
        {},
        START,
        {"words": "a"},
        {"words": {"text": 3}},
        {"flush": {}, "end": {}},
        {"words": {"text": "a " * 35_000}},
        {"words": {"text": "a" * 5000}},
        {"adjust": {"lag": -1}},
    ],
    ids=lambda frame: ascii(frame)[:30],
)
def test_a_bad_message_gets_an_error_and_loses_no_earlier_word(box_server, frame):
    answers = replies(box_server, START, {"words": {"text": "Bis hier"}}, frame)
    assert text_of(answers) == "BIS HIER"
    assert answers[-2]["update"]["ack"] == 1
    assert answers[-1]["error"]["message"]


def test_a_translators_fault_ends_one_session_and_quotes_no_text(box_server):
    *_, last = replies(box_server, START, {"words": {"text": "geheim kaputt."}})
    assert last == {
        "error": {"code": "internal", "message": "translation failed with RuntimeError"}
    }
    assert text_of(replies(box_server, START, {"words": {"text": "ja"}}, {"end": {}})) == "JA"


def test_a_slow_session_blocks_neither_others_nor_the_health_check(box_server):
    with talking(box_server, START, {"words": {"text": "Halt allein."}}) as slow:
        slow.recv()
        assert urlopen(box_server.http + "/healthz").status == 200
        with pytest.raises(TimeoutError):
            slow.recv(0)
        replies(box_server, START, {"words": {"text": "Weiter allein"}}, {"end": {}})
        assert json.loads(slow.recv(30))["update"]["text"] == "HALT ALLEIN."


def test_pings_are_answered_however_far_a_client_has_sent_ahead(box_server):
    flood = [{"words": {"text": "Halt voraus."}}, *[{"words": {}}] * 20_000, {"end": {}}]
    with talking(box_server, START, *flood) as ahead:
        assert ahead.ping().wait(60)
        replies(box_server, START, {"words": {"text": "Weiter voraus"}}, {"end": {}})
        assert list(map(json.loads, ahead))[-2]["update"]["ack"] == len(flood)


def test_dozens_of_sessions_run_at_once(box_server):
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(talking(box_server, START, {"words": {"text": f"Nr{number}x."}}))
            for number in range(64)
        ]
        for number, socket in enumerate(sockets):
            socket.send('{"end": {}}')
            assert text_of(map(json.loads, socket)) == f"NR{number}X."


def test_it_listens_on_loopback_and_serves_the_page(box_server):
    assert box_server.http.startswith("http://127.0.0.1:")
    assert b"<title>simtrans</title>" in urlopen(box_server.http).read()


def test_closing_a_grpc_request_stream_writes_the_rest(channel):
    requests = [pb.ClientMessage(**START), pb.ClientMessage(words={"text": "Letzte Worte"})]
    answers = list(TranslatorStub(channel).Translate(iter(requests)))
    assert "".join(answer.update.text for answer in answers) == "LETZTE WORTE"
    assert answers[-1].HasField("done")


@pytest.mark.parametrize("service", ["", "simtrans.v1.Translator"])
def test_grpc_health(channel, service):
    request = health_pb2.HealthCheckRequest(service=service)
    status = health_pb2_grpc.HealthStub(channel).Check(request).status
    assert status == health_pb2.HealthCheckResponse.SERVING


def test_grpc_reflection(channel):
    database = ProtoReflectionDescriptorDatabase(channel)
    assert "simtrans.v1.Translator" in database.get_services()
    file = database.FindFileContainingSymbol("simtrans.v1.Translator")
    assert file.service[0].method[0].name == "Translate"
