import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace

import pytest
import torch
from tenacity import wait_fixed

from simtrans.driver import Script, play
from simtrans.messages import Settings
from simtrans.stream import word_by_word
from simtrans.translators.loading import load_translator


@pytest.fixture(autouse=True)
def clean_settings(monkeypatch):
    monkeypatch.setattr("simtrans.translators.line.BACKOFF", wait_fixed(0.01))
    for variable in ("OPENAI_API_KEY", "OPENAI_MODEL", "LIBRETRANSLATE_API_KEY"):
        monkeypatch.delenv(variable, raising=False)


@pytest.fixture
def load():
    return lambda name, *pair: load_translator(name, torch.device("cpu"), *pair)


@pytest.fixture
def translate(shouting):
    def through(translator, text, policy="learned", lag=None):
        session = shouting.engine.open(Settings(policy=policy, lag=lag), translator)
        try:
            (script,) = play(shouting.engine, [Script(session, word_by_word(text), None)])
        finally:
            shouting.engine.close(session)
        return "".join(script.answers)

    return through


@pytest.fixture
def service():
    """A server whose `answer` gives a status, a body and perhaps headers, or `None` to hang up."""
    state = SimpleNamespace(answer=None, requests=[])

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            body = json.loads(sent or "null")
            state.requests.append(SimpleNamespace(path=self.path, body=body, headers=self.headers))
            if answer := state.answer(self.path, body):
                status, reply, *headers = answer
                self.send_response(status)
                for header in headers:
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())

        do_GET = do_POST

        def log_message(self, *_arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        state.url = f"http://127.0.0.1:{server.server_port}"
        yield state
        server.shutdown()
