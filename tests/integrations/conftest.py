"""Loopback stand-ins for Zoom and Teams, which enforce the rules that their makers document."""

import importlib.util
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from urllib.parse import parse_qs, urlsplit

import pytest

SIGNED = {
    "zoom": "/closedcaption?id=2006&ns=GZ+kEA==&expire=86400&sparams=id%2cns&signature=SECRET",
    "teams": "/cartcaption?meetingid=%7b%22tId%22%3a%2272%22%7d&token=SECRET",
}
HANG_UP = 0


class StandIn(HTTPServer):
    def __init__(self, kind):
        super().__init__(("127.0.0.1", 0), Handler)
        self.kind = kind
        self.url = f"http://127.0.0.1:{self.server_port}{SIGNED[kind]}"
        self.shown = SimpleQueue()
        self.mishaps = []
        """The statuses with which the next valid captions are turned away."""
        self.numbers = []
        self.last_number = 0
        self.last_text = None

    def captions(self):
        return [self.shown.get() for _ in range(self.shown.qsize())]

    def take(self, path, content_type, text):
        query = parse_qs(urlsplit(path).query)
        if not path.startswith(SIGNED[self.kind] + "&"):
            return 403 if self.kind == "zoom" else 401
        if not content_type.startswith("text/plain") or query["lang"][0].lower() != "en-us":
            return 400
        if self.kind == "zoom" and not self.is_in_sequence(*map(int, query["seq"]), text):
            return 403
        if not 0 < len(text) <= 120:
            return 400
        if self.mishaps:
            return self.mishaps.pop(0)
        self.shown.put(text)
        return 200

    def is_in_sequence(self, number, text):
        """One more for new text, and the same for a retry."""
        expected = self.last_number + (text != self.last_text)
        self.last_number, self.last_text = number, text
        self.numbers.append(number)
        return number == expected


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        known = self.path == SIGNED["zoom"].replace("?", "/seq?")
        self.reply(200 if known else 405, str(self.server.last_number))

    def do_POST(self):
        text = self.rfile.read(int(self.headers["content-length"])).decode()
        self.reply(self.server.take(self.path, self.headers["content-type"], text), self.path)

    def reply(self, status, body):
        if status != HANG_UP:
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture(params=SIGNED)
def meeting(request):
    with StandIn(request.param) as stand_in:
        Thread(target=stand_in.serve_forever, args=(0.01,)).start()
        yield stand_in
        stand_in.shutdown()


@pytest.fixture(scope="session")
def load_client():
    def load(name):
        path = Path(__file__).parents[2] / "clients" / f"{name}.py"
        spec = importlib.util.spec_from_file_location(name, path)
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    return load
