"""The page, the caption view and the overlay, in Chromium."""

from io import BytesIO
from urllib.parse import quote

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from simtrans import connect
from simtrans.rooms import create_room

MARKUP = "<img/src=x/onerror=alert(1)></p><script>alert(1)</script>&amp;"
RECOGNISER = """window.SpeechRecognition = class {
  start() { window.recogniser = this; }
  stop() { this.onend(); }
  hear(transcript, isFinal) { this.onresult({ results: [{ isFinal, 0: { transcript } }] }); }
};"""
WATCH = """selector => new MutationObserver(() => {
  window.seen ||= document.querySelector(selector)?.textContent;
}).observe(document.body, { childList: true, subtree: true })"""

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser(program):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture
def visit(browser):
    faults, requests = [], []
    with browser.new_context(ignore_https_errors=True) as context:
        context.add_init_script(RECOGNISER)
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("dialog", faults.append)
        context.on("request", lambda request: requests.append(request.url))

        def visit(url, state="connected"):
            page = context.new_page()
            page.sent = []
            page.on(
                "websocket", lambda socket: socket.on("framesent", lambda f: page.sent.append(f))
            )
            page.goto(url)
            expect(page.locator("#status")).to_have_attribute("data-state", state)
            return page

        yield visit
    assert faults == []
    assert all("://127.0.0.1:" in url for url in requests)


def test_an_example_shows_the_english_the_guess_and_each_decision(server, small, visit):
    page = visit(server.http)
    page.set_viewport_size({"width": 320, "height": 640})
    page.evaluate(WATCH, "#verb")
    page.get_by_role("button", name="Play an example").click()
    expect(page.locator("#late-note")).to_contain_text("Would have begun at word")
    german = page.locator("#steps .german").all_text_contents()
    english = "".join(small.translate(german))
    expect(page.locator("#live")).to_have_text(english)
    expect(page.locator("#late")).to_have_text(english)
    assert "".join(page.locator("#steps .english").all_text_contents()) == english
    assert {"wait", "commit", "finish"} <= set(page.locator("#steps .tag").all_text_contents())
    assert page.evaluate("window.seen")
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_typed_words_are_tentative_first_and_the_slider_sets_the_lag(server, visit):
    page = visit(server.http)
    page.get_by_label("Lag").fill("8")
    expect(page.locator("#lag-value")).to_have_text("8 words")
    page.evaluate(WATCH, "#live .tentative")
    page.get_by_label("German").fill("Wir haben das Haus gekauft")
    expect(page.get_by_label("German")).to_have_value("gekauft")
    page.keyboard.press("Enter")
    expect(page.locator("#steps .german").last).to_have_text("gekauft")
    expect(page.locator("#steps .tag").last).to_have_text("finish")
    assert page.evaluate("window.seen")
    assert '{"adjust":{"lag":8}}' in page.sent
    expect(page.locator("#live .tentative").last).to_be_empty()


def test_spoken_words_come_once_even_if_the_recogniser_stops_early(box_server, visit):
    page = visit(box_server.http)
    expect(page.locator("#hint")).to_contain_text("send the audio to its maker")
    page.get_by_role("button", name="Speak").click()
    assert page.evaluate("recogniser.lang") == "de-DE"
    page.evaluate(
        """recogniser.hear('Wir brauchen ein Rat'); recogniser.hear('Wir brauchen ein Rathaus');
        recogniser.onend(); recogniser.hear('am Markt', true)"""
    )
    page.get_by_role("button", name="Speak").click()
    expect(page.locator("#late")).to_have_text("WIR BRAUCHEN EIN RATHAUS AM MARKT")


def test_a_room_from_the_page_to_every_view_with_markup_as_text(box_server, visit):
    page = visit(box_server.http)
    page.get_by_placeholder("Your name").fill(MARKUP)
    page.get_by_role("button", name="Start a room").click()
    captions, overlay = (
        visit(page.get_by_role("link", name=name).evaluate("link => link.href"))
        for name in ("Captions", "Overlay")
    )
    page.get_by_label("German").fill(f"Siehe {MARKUP} dort. ")
    for view in (page.locator("#live"), captions.locator("#lines"), overlay.locator("#lines")):
        expect(view.locator(".committed")).to_have_text(f"SIEHE {MARKUP} DORT.", ignore_case=True)
        assert view.locator("img, script").count() == 0
    expect(captions.locator(".speaker")).to_have_text(MARKUP)
    corner = Image.open(BytesIO(overlay.screenshot(omit_background=True))).getpixel((5, 5))
    assert corner == (0, 0, 0, 0)
    with captions.expect_download() as download:
        captions.get_by_role("link", name="Transcript").click()
    assert f"{MARKUP}: SIEHE" in download.value.path().read_text()
    expect(
        visit(captions.url.replace("captions", ""), "failed").get_by_role("alert")
    ).to_contain_text("only shows")


def test_a_late_viewer_reads_recent_lines_and_a_wrong_link_says_so(box_server, visit):
    links = create_room(box_server.http)
    with connect(links.speaker) as stream:
        stream.words("Schon vorbei.")
    expect(visit(links.captions).get_by_role("log")).to_have_text("SCHON VORBEI.")
    status = visit(f"{box_server.http}/overlay?room=a.b", "failed").get_by_role("status")
    expect(status).to_contain_text("not valid")


def test_the_page_asks_for_the_token_and_keeps_it_out_of_the_address(guarded, visit):
    page = visit(guarded.http, "failed")
    page.get_by_label("token").fill(guarded.token)
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_have_text("python:boxes:moody")
    assert visit(f"{guarded.http}/?token={quote(guarded.token)}").url == guarded.http + "/"


def test_after_a_fault_the_next_words_get_a_new_session(box_server, visit):
    page = visit(box_server.http)
    page.get_by_label("German").fill("Kaputt. ")
    expect(page.get_by_role("alert")).to_contain_text("Translation failed")
    expect(page.get_by_label("German")).to_have_value("Kaputt. ")
    page.get_by_label("German").fill("Heil. ")
    expect(page.locator("#live")).to_have_text("HEIL.")
    expect(page.locator("#problem")).to_be_empty()
