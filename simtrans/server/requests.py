"""Reads what the HTTP routes and the websockets have in common."""

from starlette.requests import HTTPConnection

from simtrans.errors import SimtransError
from simtrans.server.access import bearer_token
from simtrans.server.service import Service


def service_of(request: HTTPConnection) -> Service:
    service: Service = request.app.state.service
    return service


def token_of(request: HTTPConnection) -> str:
    """A browser cannot give a websocket a header."""
    header = request.headers.get("authorization", "")
    return bearer_token(header) or request.query_params.get("token", "")


def whole_number(request: HTTPConnection, name: str, default: int, most: int) -> int:
    text = request.query_params.get(name, str(default))
    if not (text.isdecimal() and len(text) < 20 and int(text) <= most):
        raise SimtransError(f"{name} must be a whole number from 0 to {most}")
    return int(text)
