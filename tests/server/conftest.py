import json
import shutil
import socket
import ssl
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import pytest
import trustme


@pytest.fixture(scope="session")
def guarded(start_server, tmp_path_factory):
    """A server with a token, TLS, low limits and a log, set by flags and the environment."""
    folder = tmp_path_factory.mktemp("guarded")
    authority, log = trustme.CA(), folder / "log"
    authority.cert_pem.write_to_path(ca_file := folder / "ca.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "pair")
    options = f"""--tls-cert {folder}/pair --tls-key {folder}/pair --log-format json
        --allow-origin https://Meet.example/,https://other.example --max-viewers 2
        --max-queued-bytes 100000"""
    env = {"SIMTRANS_TOKEN": "open/sesame+1", "SIMTRANS_MAX_SESSIONS": "4"}
    with (
        log.open("w") as file,
        start_server("python:boxes:moody", *options.split(), env=env, stderr=file) as server,
    ):
        server.token, server.ca_file, server.log = env["SIMTRANS_TOKEN"], ca_file, log
        server.tls = ssl.create_default_context(cafile=ca_file)
        # websockets' blocking client can hang on the session tickets of TLS 1.3.
        server.tls.maximum_version = ssl.TLSVersion.TLSv1_2
        server.keys = {"token": server.token, "ca_file": ca_file}
        yield server


@pytest.fixture(scope="session")
def fetch():
    def fetch(server, path, body=None, **headers):
        """Give the status and the answer. A body, even an empty one, makes it a POST."""
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        request = Request(server.http + path, data, headers)
        try:
            response = urlopen(request, timeout=60, context=getattr(server, "tls", None))
        except HTTPError as error:
            response = error
        with response:
            is_json = response.headers.get_content_type() == "application/json"
            return response.status, json.load(response) if is_json else response.read().decode()

    return fetch


@pytest.fixture
def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


@pytest.fixture(scope="session")
def program():
    return lambda name: shutil.which(name) or pytest.skip(f"{name} is not installed")
