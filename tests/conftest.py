import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from simtrans import Interpreter

SMALL = "google/flan-t5-small"

# A developer's own token or host must not reach the servers under test.
for name in [name for name in os.environ if name.startswith("SIMTRANS_")]:
    del os.environ[name]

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
def running_server(translator, *options, wait=True, env=None, **popen):
    """Later options win, so a test can name its ports."""
    command = [sys.executable, "-m", "simtrans", "serve", "--port", "0", "--grpc-port", "0"]
    with subprocess.Popen(
        [*command, "--translator", translator, "--device", "cpu", *map(str, options)],
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parent)} | (env or {}),
        **popen,
    ) as process:
        try:
            running = SimpleNamespace(process=process)
            if wait:
                banner = "".join(process.stdout.readline() for _ in range(4))
                http, running.ws, running.grpc = re.findall(r"\w+://\S+", banner)
                running.http = http.rstrip("/")
            yield running
        finally:
            process.kill()


@pytest.fixture(scope="session")
def start_server():
    return running_server


@pytest.fixture(scope="session")
def server():
    with running_server(SMALL) as running:
        yield running


@pytest.fixture(scope="session")
def box_server():
    with running_server("python:boxes:moody") as running:
        yield running
