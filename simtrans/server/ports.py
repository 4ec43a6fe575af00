"""Opens the server's two ports, unless that would be unsafe."""

import resource
import socket
import ssl

from simtrans.errors import SimtransError
from simtrans.server.config import Config
from simtrans.server.origins import is_loopback
from simtrans.server.rpc import RpcServer

SPARE_FILES = 1024


def bind(config: Config) -> tuple[socket.socket, RpcServer]:
    if not (config.token or is_loopback(config.host)):
        raise SimtransError(
            f"others could reach {config.host or 'every address'}, so it needs a token: "
            "set SIMTRANS_TOKEN or --token"
        )
    if not (config.token.isascii() and config.token.isprintable()):
        raise SimtransError("the token travels in headers, so it may have only ASCII characters")
    if config.tls_cert or config.tls_key:
        _check_certificate(config)
    family = socket.AF_INET6 if ":" in config.host else socket.AF_INET
    try:
        listener = socket.create_server((config.host, config.port), family=family)
        rpc = RpcServer(config)
    except (OSError, RuntimeError) as error:
        raise SimtransError(f"cannot listen on {config.host}: {error}", "unavailable") from error
    # Inherited by each connection; without it a short update can wait 40 ms for the last one's ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    _allow_open_files(config.limits.max_sessions + config.limits.max_viewers + SPARE_FILES)
    return listener, rpc


def _allow_open_files(wanted: int) -> None:
    """The usual soft limit, 256 or 1024, is less than one room's audience."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(max(soft, wanted), hard), hard))


def _check_certificate(config: Config) -> None:
    if not (config.tls_cert and config.tls_key):
        raise SimtransError("TLS needs both --tls-cert and --tls-key")
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(config.tls_cert, config.tls_key, "")
    except OSError as error:
        raise SimtransError(
            f"{config.tls_cert} and {config.tls_key} must be a PEM certificate and its key, "
            f"without a password: {error}"
        ) from error
