"""Opens report.html in Chromium, and works its controls by a script added to the page."""

import html
import json
import os
import re
import shutil
import subprocess
from threading import Timer
from urllib.parse import unquote

import pytest

MARKUP = "</script><img src=x onerror=document.title='run'> <b>&amp;"
VISITOR = """<script type="module">
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);
const set = (id, value) => { byId(id).value = value; byId(id).dispatchEvent(new Event("input")); };
while (!byId("forward").onclick) await new Promise((done) => setTimeout(done, 20));
const seen = { lines: [...byId("sentences").options].map((option) => option.value) };
byId("forward").click();
Object.assign(seen, {
  source: byId("source").textContent.trim(), now: all("#source .now"), written: all("#output .now"),
  references: all("#references div"), hypotheses: all("#decisions th"), rows: all("#decisions tr"),
  names: all("#setting option"), title: document.title, bold: all("b"),
  figures: [...document.images].map((image) => image.naturalWidth > 0),
});
set("search", "nowhere");
seen.count = byId("count").textContent;
console.log("SEEN " + encodeURIComponent(JSON.stringify(seen)));
</script>"""


@pytest.fixture
def visit(tmp_path):
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    if not browser:
        pytest.skip("Chromium is not installed")

    def visit(report):
        page = tmp_path / "alone.html"
        page.write_text(report.read_text(encoding="utf-8") + VISITOR, encoding="utf-8")
        flags = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync
            --disable-background-networking --disable-component-update --enable-logging=stderr"""
        command = [browser, *flags.split(), f"--user-data-dir={tmp_path / 'profile'}"]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            command.append("--no-sandbox")
        with subprocess.Popen([*command, page.as_uri()], stderr=subprocess.PIPE, text=True) as run:
            # Ending the browser ends its output, so a page that never answers fails the test.
            patience = Timer(60, run.terminate)
            patience.start()
            try:
                for line in run.stderr:
                    assert "Uncaught" not in line
                    if seen := re.search(r'SEEN ([^"]+)', line):
                        return json.loads(unquote(seen[1]))
            finally:
                patience.cancel()
                run.terminate()
        pytest.fail("the inspector did not start")

    return visit


def test_the_inspector_steps_through_the_worst_sentence_first(command, write, visit):
    source = write("de", ["Das ist gut", "", f"Wir haben {MARKUP}"])
    reference = write("en", ["DAS IST GUT", "", MARKUP])
    seen = visit(
        command("eval", "--source", source, "--reference", reference).folder / "report.html"
    )
    assert (seen["lines"], seen["count"]) == (["2", "0"], "0 of 3 sentences")
    assert (seen["source"], seen["references"]) == (f"Wir haben {MARKUP}", [MARKUP])
    assert (seen["title"], seen["bold"], seen["figures"]) == ("simtrans evaluation", [], [True] * 2)
    assert seen["now"] == ["haben"]
    assert all("… haben" in heading for heading in seen["hypotheses"][:3])
    assert seen["rows"][-1].endswith("wait")


def test_a_logs_name_stays_text(command, write, visit):
    line = {"index": 0, "source": "a b", "source_length": 2, "reference": "x y"}
    log = write("<b>$a^$ & _b", [json.dumps(line | {"prediction": "x y", "delays": [1, 2]})])
    seen = visit(command("score", log).folder / "report.html")
    assert (seen["names"], seen["bold"], seen["written"]) == ([str(log)], [], ["y"])
    assert seen["figures"] == [True, True]


def test_the_reward_plot_has_the_papers_four_curves(command, texts):
    folder = command("eval", *texts.options, "--policy", "wait-k").folder
    page = html.unescape((folder / "report.html").read_text(encoding="utf-8"))
    assert "for batch, monotone, learned 3.5, wait-k 3, oracle" in page
