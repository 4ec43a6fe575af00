"""Two replicas behind the shipped HAProxy configuration, behind a line that can be cut."""

import re
import socket
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from threading import Thread
from time import sleep
from urllib.request import urlopen

from harness import SHOUTING, Server, serving

CONFIGURATION = Path(__file__).parents[2] / "deploy" / "haproxy.cfg"
WEB, GRPC = "8080", "50051"
REPLICA_PORTS = [("8081", "50061"), ("8082", "50062")]
TOKEN = "the benchmark's"


class Line:
    """Passes TCP connections on to a port."""

    def __init__(self, target: int) -> None:
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.open: dict[socket.socket, socket.socket] = {}
        self._muted: set[socket.socket] = set()
        Thread(target=self._accept, args=[target], daemon=True).start()

    def cut(self, client: socket.socket, after_seconds: float) -> None:
        """Until the cut, the server goes on and its answers are lost."""
        self._muted.add(client)
        sleep(after_seconds)
        self._drop(client)

    def _accept(self, target: int) -> None:
        while True:
            client, _ = self._listener.accept()
            server = self.open[client] = socket.create_connection(("127.0.0.1", target))
            for source, sink in [(client, server), (server, client)]:
                source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                Thread(target=self._pump, args=[source, sink, client], daemon=True).start()

    def _pump(self, source: socket.socket, sink: socket.socket, client: socket.socket) -> None:
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if sink not in self._muted:
                    sink.sendall(data)
        self._drop(client)

    def _drop(self, client: socket.socket) -> None:
        if server := self.open.pop(client, None):
            for end in (client, server):
                with suppress(OSError):
                    end.shutdown(socket.SHUT_RDWR)


class Cluster:
    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        names = [WEB, GRPC, *(name for pair in REPLICA_PORTS for name in pair)]
        self._ports = dict(zip(names, _free_ports(len(names)), strict=True))
        self._replicas = [self._start(number) for number in range(len(REPLICA_PORTS))]
        text = re.sub(
            rf"(?:127\.0\.0\.1)?:({'|'.join(names)})\b(?!\")",
            lambda match: f"127.0.0.1:{self._ports[match[1]]}",
            CONFIGURATION.read_text(),
        )
        file = stack.enter_context(NamedTemporaryFile("w"))  # noqa: SIM115
        print(text, file=file, flush=True)
        self.log = stack.enter_context(NamedTemporaryFile("w+"))  # noqa: SIM115
        command = ["haproxy", "-db", "-f", file.name]
        proxy = stack.enter_context(subprocess.Popen(command, stdout=self.log, stderr=self.log))
        stack.callback(proxy.kill)
        while not _is_healthy(self._ports[WEB]):
            assert proxy.poll() is None, Path(self.log.name).read_text()
            sleep(0.1)
        self.web, self.grpc = Line(self._ports[WEB]), Line(self._ports[GRPC])

    def replace(self, number: int, signal: int) -> None:
        self._replicas[number].process.send_signal(signal)
        self._replicas[number].process.wait()
        self._replicas[number] = self._start(number)
        # Until the proxy has seen that it is back.
        sleep(1.5)

    def _start(self, number: int) -> Server:
        web, grpc = (self._ports[name] for name in REPLICA_PORTS[number])
        options = ["--port", web, "--grpc-port", grpc, "--token", TOKEN, "--drain-seconds", 1]
        return self._stack.enter_context(serving(SHOUTING, *options))


@contextmanager
def cluster() -> Iterator[Cluster]:
    with ExitStack() as stack:
        yield Cluster(stack)


def _free_ports(number: int) -> list[int]:
    with ExitStack() as stack:
        taken = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(number)]
        return [each.getsockname()[1] for each in taken]


def _is_healthy(port: int) -> bool:
    with suppress(OSError):
        return urlopen(f"http://127.0.0.1:{port}/healthz").status == 200
    return False
