import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from simtrans import Interpreter

SMALL = "google/flan-t5-small"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def small():
    return Interpreter(SMALL, device="cpu")


@pytest.fixture(scope="session")
def shouting():
    """An interpreter whose translations are known beforehand: the source in capitals."""
    return Interpreter(str.upper, device="cpu")


@contextmanager
def running_server(translator):
    command = [sys.executable, "-m", "simtrans", "serve", "--port", "0", "--grpc-port", "0"]
    with subprocess.Popen(
        [*command, "--translator", translator, "--device", "cpu"],
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parent)},
    ) as process:
        try:
            banner = "".join(process.stdout.readline() for _ in range(4))
            http, ws, grpc = re.findall(r"\w+://\S+", banner)
            yield SimpleNamespace(http=http.rstrip("/"), ws=ws, grpc=grpc, process=process)
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(20)
            finally:
                process.kill()


@pytest.fixture(scope="session")
def server():
    with running_server(SMALL) as running:
        yield running


@pytest.fixture(scope="session")
def box_server():
    with running_server("python:boxes:moody") as running:
        yield running
