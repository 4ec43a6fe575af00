import signal
from subprocess import PIPE

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from simtrans import SimtransError, Words, connect


@pytest.fixture
def turns_red(fetch):
    def turns_red(server, status):
        with grpc.insecure_channel(server.grpc.removeprefix("grpc://")) as channel:
            changes = health_pb2_grpc.HealthStub(channel).Watch(
                health_pb2.HealthCheckRequest(), timeout=60
            )
            assert any(change.status == change.NOT_SERVING for change in changes)
        return fetch(server, "/healthz") == (503, status)

    return turns_red


def test_while_the_model_loads_health_is_red_and_ctrl_c_is_quiet(start_server, fetch, free_port):
    options = ["python:boxes:never_loading", "--port", free_port]
    with start_server(*options, wait=False, stderr=PIPE) as server:
        server.http = f"http://127.0.0.1:{free_port}"
        assert server.process.stdout.readline() == "loading\n"
        assert fetch(server, "/healthz") == (503, "loading")
        server.process.send_signal(signal.SIGINT)
        assert server.process.communicate(timeout=60) == ("", "")
        assert server.process.returncode == 130


def test_a_model_that_cannot_load_is_told_in_one_line(start_server):
    with start_server("python:boxes:absent", wait=False, stderr=PIPE) as server:
        (line,) = server.process.communicate(timeout=120)[1].splitlines()
        assert "cannot load" in line
        assert server.process.returncode == 1


def test_a_dead_engine_is_told_to_every_session_and_health_check(start_server, turns_red):
    with (
        start_server("python:boxes:moody") as server,
        connect(server.ws, retry_seconds=0) as culprit,
        connect(server.grpc, retry_seconds=0) as bystander,
    ):
        culprit.send(Words("Absturz."))
        for stream in (culprit, bystander):
            with pytest.raises(SimtransError, match="engine has stopped"):
                list(stream.updates())
        assert turns_red(server, "stopped")
        for url in (server.ws, server.grpc):
            with pytest.raises(SimtransError):
                connect(url)


def test_sigterm_drains_and_a_client_carries_on_after_the_restart(start_server, turns_red):
    with start_server("python:boxes:moody", "--drain-seconds", 600) as server:
        ports = [url.rsplit(":", 1)[1] for url in (server.http, server.grpc)]
        with (
            connect(server.grpc, "batch", retry_seconds=0) as finishing,
            connect(server.ws, "batch", retry_seconds=0) as lingering,
            connect(server.grpc, "batch", retry_seconds=300) as resuming,
        ):
            server.process.send_signal(signal.SIGTERM)
            assert turns_red(server, "draining")
            for url in (server.ws, server.grpc):
                with pytest.raises(SimtransError) as raised:
                    connect(url)
                assert raised.value.code == "unavailable"
            assert finishing.words("Geht noch") + finishing.end() == "GEHT NOCH"
            text = resuming.words("Vor dem")
            last = lingering.words("Letzte Worte")
            server.process.send_signal(signal.SIGTERM)
            with pytest.raises(SimtransError, match="shutting down"):
                for update in lingering.updates():
                    last += update.text
            assert last == "LETZTE WORTE"
            assert server.process.wait(60) == 0
            with start_server("python:boxes:moody", "--port", ports[0], "--grpc-port", ports[1]):
                assert text + resuming.words("Neustart") + resuming.end() == "VOR DEM NEUSTART"


def test_a_server_with_a_model_logs_only_json_to_the_end(start_server):
    with start_server("google/flan-t5-small", "--log-format", "json", stderr=PIPE) as server:
        server.process.terminate()
        _, log = server.process.communicate(timeout=60)
    assert server.process.returncode == 0
    assert [line for line in log.splitlines() if not line.startswith("{")] == []
