from urllib.parse import quote

import pytest
from libretranslatepy import LibreTranslateAPI

JSON = {"Accept": "application/json", "Content-type": "application/json"}


def jigasi(text, source="de"):
    """The bytes that Jigasi sends. It does not escape the text."""
    rest = '"target": "en","format": "text","api_key": ""'
    return f'{{"q": "{text}","source": "{source[:2]}",{rest}}}'.encode()


@pytest.mark.parametrize("source", ["de-DE", "auto"])
@pytest.mark.parametrize("text", ["Schönen Tag. Bis bald.", 'Er sagte "ja" dazu.', "Ja"])
def test_jigasis_request(box_server, fetch, text, source):
    answer = fetch(box_server, "/translate", jigasi(text, source), **JSON)
    assert answer == (200, {"translatedText": text.upper()})


def test_jigasi_gives_the_token_in_the_path(guarded, fetch):
    for path, status in [("", 401), ("/key/wrong", 401), (f"/key/{quote(guarded.token)}", 200)]:
        assert fetch(guarded, f"{path}/translate", jigasi("Ja."), **JSON)[0] == status


def test_an_existing_client(box_server):
    client = LibreTranslateAPI(box_server.http)
    assert client.translate("Grün & blau", "de", "en") == "GRÜN & BLAU"
    assert {"code": "de", "name": "German", "targets": ["en"]} in client.languages()


def test_lists_and_lines_keep_their_places(box_server, fetch):
    _, answer = fetch(box_server, "/translate", {"q": ["rot\n\nBlau. Gelb", "", "grün"]})
    assert answer == {"translatedText": ["ROT\n\nBLAU. GELB", "", "GRÜN"]}


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"source": "de"}, 400, "q: "),
        ({"q": 3}, 400, "q: "),
        ({"q": "a", "target": "fr"}, 400, "'fr'"),
        ({"q": "<p>a</p>", "format": "html"}, 400, "format: "),
        (b'{"q": "\xff', 400, "JSON"),
        ({"q": "a " * 40_000}, 413, "65536 characters"),
        ({"q": [""] * 3000}, 413, "2000 lines"),
    ],
    ids=range(7),
)
def test_a_bad_request_names_its_fault(box_server, fetch, body, status, cause):
    answer = fetch(box_server, "/translate", body, **JSON)
    assert answer[0] == status
    assert cause in answer[1]["error"]


def test_a_form_with_raw_umlauts_is_read_as_utf8(box_server, fetch):
    assert fetch(box_server, "/translate", "q=Schön".encode())[1] == {"translatedText": "SCHÖN"}
