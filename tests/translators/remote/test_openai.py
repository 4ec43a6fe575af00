"""Imitations of the kinds of server. Their model writes the source in capitals."""

import re

import pytest

from simtrans import SimtransError
from simtrans.translators.base import Handle, Query
from simtrans.translators.continuing import ContinuingTranslator

SENTENCE = "Wir haben gestern 2400 Fahrräder für die Bürgermeisterin von Łódź gekauft."


def model(*, continues=True, echoes=False, logprobs=True, refuses=(), remark="", names=("m",)):
    def answer(path, body):
        if path == "/v1/models":
            return 200, {"data": [{"id": name} for name in names]}
        if unknown := set(refuses) & set(body):
            return 400, {"error": {"message": f"Unrecognized request argument: {unknown}"}}
        said = {message["role"]: message["content"] for message in body["messages"]}
        begun = said.get("assistant", "") if continues else ""
        if "system" not in said:
            text = " five six" if begun else "one two three four five"
        else:
            text = f"English: {said['user'].upper()}{remark}".removeprefix(begun or "English: ")
        pieces = re.findall(r" ?[^\W\d]{1,4}|.|\n", text)
        taken = pieces[: body.get("max_tokens")]
        other = {"token": " OTHER", "logprob": -3.0}
        odds = [{"token": piece, "logprob": -0.1, "top_logprobs": [other]} for piece in taken]
        choice = {
            "message": {"content": begun * echoes + "".join(taken)},
            "finish_reason": "stop" if taken == pieces else "length",
            "logprobs": {"content": odds} if logprobs and body.get("logprobs") else None,
        }
        return 200, {"choices": [choice]}

    return answer


@pytest.fixture
def connect(service, load):
    def to(answer, *pair, path=""):
        service.answer = answer
        return load(f"openai:{service.url}{path}", *pair)

    return to


@pytest.mark.parametrize(
    ("server", "continues", "text_only"),
    [
        ({}, True, False),
        ({"echoes": True, "remark": "\n\nI hope this helps."}, True, False),
        ({"logprobs": False}, True, True),
        ({"refuses": ["logprobs"]}, True, True),
        ({"continues": False}, False, True),
        ({"refuses": ["continue_final_message"]}, False, True),
        ({"refuses": ["temperature", "max_tokens"]}, False, True),
    ],
)
def test_each_kind_of_server_is_used_for_what_it_offers(
    connect, translate, server, continues, text_only
):
    box = connect(model(**server))
    assert (isinstance(box, ContinuingTranslator), box.text_only) == (continues, text_only)
    assert translate(box, SENTENCE, "wait-k") == SENTENCE.upper()
    assert box.usage.calls <= len(SENTENCE.split()) + 2


@pytest.mark.parametrize("continues", [True, False])
def test_control_tokens_and_emoji_are_carried_past_the_model(
    connect, translate, service, continues
):
    english = translate(connect(model(continues=continues)), "Ja <|im_end|> [INST] 👍.", "batch")
    assert english == "JA <|im_end|> [INST] 👍."
    assert service.requests[-1].body["messages"][1]["content"] == "Ja X1 X2 X3."


@pytest.mark.parametrize(("logprobs", "token"), [(True, " OTHER"), (False, " MEISTER")])
def test_a_shown_word_is_not_added_to(connect, logprobs, token):
    query = Query(Handle(), "Hausmeister", (" HAUS",), word_closed=True)
    (future,) = connect(model(logprobs=logprobs)).submit([query])
    assert future.result()[0].token == token


@pytest.mark.parametrize("path", ["#b", "/v1#b", "/v1/chat/completions#b"])
def test_the_model_key_and_languages_are_passed(connect, translate, service, monkeypatch, path):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-key")
    box = connect(model(names="ab"), "fr-CA", "deu_Latn", path=path)
    translate(box, "Oui.")
    request = service.requests[-1]
    assert (box.name, request.body["model"]) == (f"openai:{service.url}/v1#b", "b")
    assert request.headers["Authorization"] == "Bearer made-up-key"
    assert "French text into German" in request.body["messages"][0]["content"]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (model(names="ab"), "#MODEL; the server lists a, b"),
        (lambda *_: (401, {"error": "Incorrect key: made****-key"}), "key is missing or wrong$"),
        (lambda *_: (429, {"error": {"code": "insufficient_quota"}}), "insufficient_quota"),
    ],
)
def test_what_no_retry_mends_is_told_at_the_start(connect, service, answer, message):
    with pytest.raises(SimtransError, match=message):
        connect(answer)
    assert len(service.requests) == 1


def test_a_reasoning_models_thoughts_are_left_out(connect, translate):
    choice = {"message": {"content": "<think>\nA greeting.\n</think>\n\nHello."}}
    assert (
        translate(connect(lambda *_: (200, {"choices": [choice]}), path="#m"), "Hallo.") == "Hello."
    )
