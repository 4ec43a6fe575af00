import logging
import socket
from email.utils import formatdate
from time import time

import pytest

from simtrans import SimtransError

SENTENCE = "Wir haben <b>gestern</b> ein Haus & einen Hof gekauft."
LANGUAGES = [
    {"code": "de", "targets": ["en", "pt", "pt-BR"]},
    {"code": "en", "targets": ["de"]},
]


def libretranslate(*faults, batch_limit=None):
    waiting = list(faults)

    def answer(path, body):
        if path == "/languages":
            return 200, LANGUAGES
        if waiting:
            return waiting.pop(0)
        if isinstance(body["q"], str):
            return 200, {"translatedText": body["q"].upper()}
        if batch_limit and len(body["q"]) > batch_limit:
            return 400, {"error": "Invalid request: request (3) exceeds text limit (1)"}
        return 200, {"translatedText": [text.upper() for text in body["q"]]}

    return answer


@pytest.fixture
def connect(service, load):
    def to(answer, *pair, path=""):
        service.answer = answer
        return load(f"libretranslate:{service.url}{path}", *pair)

    return to


@pytest.mark.parametrize("path", ["", "/", "/translate"])
def test_a_word_costs_one_call(connect, translate, service, monkeypatch, path):
    monkeypatch.setenv("LIBRETRANSLATE_API_KEY", "made-up-key\n")
    box = connect(libretranslate(), "deu_Latn", "pt_BR", path=path)
    assert translate(box, SENTENCE) == SENTENCE.upper()
    assert box.usage.calls == len(service.requests) - 1 <= len(SENTENCE.split())
    fields = {"source": "de", "target": "pt-BR", "format": "text", "api_key": "made-up-key"}
    assert service.requests[-1].body == {"q": SENTENCE, **fields}


def test_a_batch_limit_is_met_once(connect, translate):
    box = connect(libretranslate(batch_limit=1))
    assert translate(box, SENTENCE) == SENTENCE.upper()
    assert box.usage.calls - box.usage.answered == 1


def test_no_word_is_lost_in_an_outage(connect, translate, monkeypatch):
    monkeypatch.setattr("simtrans.translators.service.FIRST_RATE_PAUSE", 0.01)
    box = connect(libretranslate(None, (500, {}), (502, ""), (429, {}), (408, {}), None))
    assert translate(box, SENTENCE) == SENTENCE.upper()
    assert box.usage.calls - box.usage.answered == 6


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_obeyed(connect, translate, as_date):
    until = int(time()) + 2 if as_date else time() + 1
    header = "Retry-After", formatdate(until, usegmt=True) if as_date else "1"
    assert translate(connect(libretranslate((429, {}, header))), "Ja.") == "JA."
    assert time() >= until


def test_a_pause_beyond_patience_is_not_waited_for(connect, translate):
    box = connect(libretranslate((429, {"error": "Slowdown"}, ("Retry-After", "86400"))))
    with pytest.raises(SimtransError, match=r"gave up.*Slowdown"):
        translate(box, "Ja.")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ((403, {"error": "Invalid API key made-up-key"}), r"403.*Invalid API key \$LIBRE"),
        ((400, {"error": "exceeds text limit"}), "exceeds text limit"),
        ((200, {"text": "made-up-key"}), "unknown form"),
        ((307, {}, ("Location", "/elsewhere")), "HTTP 307"),
    ],
)
def test_a_refusal_is_told_at_once_and_without_the_key(
    connect, translate, monkeypatch, caplog, fault, message
):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("LIBRETRANSLATE_API_KEY", "made-up-key")
    box = connect(libretranslate(fault))
    with pytest.raises(SimtransError, match=message) as caught:
        translate(box, "Ja.")
    assert box.usage.calls == 1
    assert "made-up-key" not in f"{caught.value} {caught.value.__cause__} {caplog.text}"


def test_a_pair_that_the_server_lacks_is_refused_with_its_list(connect):
    with pytest.raises(SimtransError, match=r"'fr'.*available: en, pt, pt-BR") as caught:
        connect(libretranslate(), "de", "fr")
    assert caught.value.code == "unsupported_language"


def test_a_server_with_only_translate_will_do(connect, translate):
    whole = libretranslate()
    box = connect(lambda path, body: whole(path, body) if body else (404, {}))
    assert translate(box, "Ja.") == "JA."


def test_a_server_that_is_not_there_is_told_at_the_start(load, monkeypatch):
    monkeypatch.setattr("simtrans.translators.service.STARTUP_PATIENCE", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(SimtransError, match="cannot reach"):
            load(f"libretranslate:http://127.0.0.1:{unused.getsockname()[1]}")


@pytest.mark.parametrize("address", ["http://me:hunter2@{}", "http://{}/?api_key=hunter2"])
def test_a_secret_in_the_address_is_refused_unseen(load, service, address):
    with pytest.raises(SimtransError, match="LIBRETRANSLATE_API_KEY") as caught:
        load("libretranslate:" + address.format(service.url.removeprefix("http://")))
    assert "hunter2" not in str(caught.value)
