import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simtrans import Flush, Hypothesis, SimtransError, Words
from simtrans.formats import Aws, Deepgram, Vosk, WebSpeech, WhisperStreaming
from simtrans.formats.recognisers import Protocol

VOSK = """\
{
  "partial" : ""
}
{
  "partial" : "wir brauchen ein rat"
}
{
  "result" : [{
      "conf" : 1.000000,
      "end" : 0.900000,
      "start" : 0.600000,
      "word" : "wir"
    }, {
      "conf" : 0.871200,
      "end" : 2.400000,
      "start" : 1.800000,
      "word" : "rathaus"
    }],
  "text" : "wir brauchen ein rathaus"
}
{"alternatives": [{"confidence": 230.1, "text": " ja"}, {"confidence": 228.4, "text": " da"}]}
"""


@pytest.fixture
def heard(shouting):
    """The words that reach the translator, without case and punctuation."""

    def hear(reader, records):
        messages = (message for record in records for message in reader.read(record))
        with shouting.open("batch") as stream:
            text = "".join(update.text for update in stream.answer_all(messages))
        return " ".join(word.strip(".,?").lower() for word in text.split())

    return hear


def deepgram(text, first=0, channel=0, **flags):
    words = [{"word": w, "start": n, "end": n + 1} for n, w in enumerate(text.split(), first)]
    channel = {"channel_index": [channel, 2], "channel": {"alternatives": []}}
    channel["channel"]["alternatives"].append({"transcript": text, "words": words})
    return {"type": "Results", "is_final": False} | channel | flags


def aws(text, partial, id, **more):
    result = {"Alternatives": [{"Transcript": text}], "IsPartial": partial, "ResultId": id}
    return {"Transcript": {"Results": [result | {"StartTime": 0.5, "EndTime": 2.0} | more]}}


def event(*texts, confidence=0.9):
    """A text that ends in ~ is an interim result."""
    results = [
        {"transcript": text.rstrip("~"), "isFinal": text[-1:] != "~", "confidence": confidence}
        for text in texts
    ]
    return {"resultIndex": 0, "results": results}


def test_vosk_spreads_its_messages_over_lines(caplog):
    assert list(Vosk().read_all(["Press Ctrl+C to stop", *VOSK.splitlines()])) == [
        Hypothesis(""),
        Hypothesis("wir brauchen ein rat"),
        Hypothesis("wir brauchen ein rathaus", True, "", 0.6, 2.4),
        Hypothesis(" ja", True),
    ]
    assert caplog.messages == ["line 1 is not a message of Vosk; skipped"]


def test_deepgram_gives_times_and_passes_over_other_events():
    reader = Deepgram()
    assert reader.read({"type": "UtteranceEnd", "channel": [0, 1], "last_word_end": 2.4}) == []
    record = json.dumps(deepgram("Guten Tag", 3, is_final=True, speech_final=True))
    assert reader.read(record) == [Hypothesis("Guten Tag", True, "", 3, 5)]


def test_a_deepgram_final_that_falls_short_doubles_nothing(heard):
    records = [
        deepgram("wir fahren morgen nach"),
        deepgram("wir fahren morgen nach Ulm"),
        deepgram("wir fahren", is_final=True),
        deepgram("morgen nach Ulm und", 2),
        deepgram("morgen nach Ulm und Bonn.", 2, is_final=True),
        deepgram("Und Bonn.", 7, is_final=True),
    ]
    assert heard(Deepgram(), records) == "wir fahren morgen nach ulm und bonn und bonn"


def test_aws_results_are_known_by_their_ids(heard):
    assert Aws().read({"TranscriptEvent": aws("Ja.", False, "a")}) == [
        Hypothesis("Ja.", True, "a", 0.5, 2.0)
    ]
    records = [
        {"Transcript": {"Results": []}},
        aws("Das ist das Ende.", True, "a"),
        *[aws("Das ist das Ende der Straße.", False, "a")] * 2,
        aws("Ja.", False, "b"),
        aws("Ja.", False, "c"),
    ]
    assert heard(Aws(), records) == "das ist das ende der strasse ja ja"


def test_whisper_streaming_has_two_forms():
    lines = ["0 1720  Guten Tag,", "4186.3606 1720 2500 3 Leute", "2500 3000 12 mehr\0\0"]
    assert list(WhisperStreaming().read_all(lines)) == [
        Words(" Guten Tag,", 0, 1.72),
        Words("3 Leute", 1.72, 2.5),
        Words("12 mehr", 2.5, 3),
    ]


def test_the_protocols_own_frames():
    lines = ['{"words": {"text": "Ja", "end_time": 2}}', "", '{"flush": {}}']
    assert list(Protocol().read_all(lines)) == [Words("Ja", None, 2), Flush()]


STAGES = ["guten", "guten Morgen", "guten Morgen zusammen"]
GREETING = "guten morgen zusammen"


@pytest.mark.parametrize(
    ("events", "words"),
    [
        ([event(stage) for stage in STAGES], GREETING),
        ([event(*STAGES[:n]) for n in (1, 2, 2, 3, 3)], GREETING),
        ([event(*[*STAGES, STAGES[-1]][:n]) for n in (1, 2, 3, 4)], GREETING),
        ([event(*STAGES[:n], confidence=0) for n in (1, 2, 3)], GREETING),
        ([event("ein Rat", confidence=0), event("ein Rathaus")], "ein rathaus"),
        ([event("gut~"), event("guten~", " Mor~"), event("guten Morgen", " zusammen~")], GREETING),
        ([event("Ja."), event("Ja.", " Ja.")], "ja ja"),
        ([event("Ja."), event("Ja.", "Ja.")], "ja ja"),
        ([event("Ja."), {"type": "end"}, event("Ja.")], "ja ja"),
        ([event("ja"), event("ja", " ja genau")], "ja ja genau"),
        ([event("guten Morgen"), event("zusammen")], GREETING),
        ([event("ja", " nein"), event("ja")], "ja nein ja"),
        ([event("guten Morgen~"), {"type": "end"}, event("zusammen~")], GREETING),
    ],
)
def test_web_speech_gives_each_word_once(heard, events, words):
    assert heard(WebSpeech(), events) == words


@pytest.mark.parametrize(
    ("reader", "text", "cause"),
    [
        (Vosk, json.dumps(aws("Ja", True, "a")), "line 1: not a message of Vosk"),
        (Vosk, '{"text": "ja"}\n{"text": ja}', "line 2: not a message"),
        (Vosk, '{\n"text": "ja"', "line 1: the input ends"),
        (Vosk, "{\n" + f'"a": "{"a" * 9999}",\n' * 200, "may hold"),
        (WhisperStreaming, '{"text": "ja"}', "no message of whisper_streaming"),
        (Deepgram, "\n".join(json.dumps(deepgram("ja", 0, n)) for n in (0, 1)), "line 2: .*mix"),
        (Aws, '{"Message": "Your request timed out"}', "timed out"),
        (Protocol, '{"start": {}}', "leave out `start`"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_names_its_line_and_cause(reader, text, cause):
    with pytest.raises(SimtransError, match=cause):
        list(reader().read_all(text.splitlines()))


KEYS = "text partial result alternatives channel transcript words start Transcript Results results"
ANY_JSON = st.recursive(
    st.sampled_from([None, True, -1, 2.5, "ja"]),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(KEYS.split()), inner),
    max_leaves=6,
)


@given(st.sampled_from([Vosk, Deepgram, Aws, WhisperStreaming, WebSpeech, Protocol]), ANY_JSON)
def test_any_json_is_read_or_refused(reader, record):
    try:
        assert all(isinstance(message.text, str) for message in reader().read(record))
    except SimtransError as error:
        assert error.code == "invalid_argument"
