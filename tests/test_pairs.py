import json
from subprocess import PIPE
from urllib.request import urlopen

import pytest

from simtrans import Interpreter, SimtransError, connect
from simtrans.driver import Script, play
from simtrans.engine import Engine
from simtrans.messages import Settings
from simtrans.stream import word_by_word


def test_french_is_translated_early_without_a_predictor():
    french = Interpreter("google/flan-t5-small", source="fr-FR", device="cpu")
    pieces = list(french.translate("Je suis un homme et nous avons un grand problème en Europe."))
    assert len(pieces) > 2
    assert "".join(pieces).endswith("problem in Europe.")


def test_each_language_has_its_own_abbreviations_and_fillers():
    english = Interpreter(str.upper, source="eng_Latn", target="de")
    pieces = english.translate("Mr. Weber is um here. Good.", "batch")
    assert list(pieces) == ["MR. WEBER IS HERE.", " GOOD."]


def test_a_language_without_files_works():
    assert "".join(Interpreter(str.upper, source="fi").translate("Hyvää huomenta.")) == (
        "HYVÄÄ HUOMENTA."
    )


def test_one_engine_holds_several_pairs_and_names_them(shouting):
    engine = Engine(shouting.direction, Interpreter(str.lower, source="fr").direction)

    def translate(**pair):
        (script,) = play(engine, [Script(engine.open(Settings(**pair)), word_by_word("Aa."), None)])
        return "".join(script.answers)

    assert [translate(), translate(source="fra"), translate(target="en-GB")] == [
        "AA.",
        "aa.",
        "AA.",
    ]
    for source in ["es", "no such code"]:
        with pytest.raises(SimtransError, match="available: de to en, fr to en"):
            translate(source=source)


@pytest.mark.parametrize("pair", [{"source": "ja"}, {"target": "zho_Hans"}])
def test_a_language_without_spaces_is_refused(pair):
    with pytest.raises(SimtransError, match="no spaces"):
        Interpreter(str.upper, **pair)


def test_one_server_holds_several_pairs(start_server):
    also = "fr-FR:en=python:builtins:str.lower,en:de=python:builtins:str.swapcase"
    with start_server("python:builtins:str.upper", "--also", also) as server:
        for pair, expected in [({}, "AA."), ({"source": "fra"}, "aa."), ({"target": "de"}, "aA.")]:
            with connect(server.grpc, **pair) as stream:
                assert "".join(stream.translate("Aa.")) == expected
        with pytest.raises(SimtransError, match="available: de to en, fr to en, en to de"):
            connect(server.ws, source="es")
        offered = json.load(urlopen(server.http + "/languages"))
        assert {each["code"]: each["targets"] for each in offered} == {
            "de": ["en"],
            "en": ["de"],
            "fr": ["en"],
        }


def test_a_pair_named_twice_is_refused(start_server):
    with start_server("unused", "--also", "deu:en-GB", wait=False, stderr=PIPE) as server:
        assert "de:en is named twice" in server.process.stderr.read()
