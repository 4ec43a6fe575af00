"""The gRPC side, with health and reflection."""

from asyncio import InvalidStateError
from collections.abc import Iterator
from contextlib import contextmanager

import grpc
from google.protobuf.message import DecodeError
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from simtrans.errors import SimtransError
from simtrans.server.access import bearer_token
from simtrans.server.config import Config
from simtrans.server.connection import Connection
from simtrans.server.service import Service
from simtrans.v1 import translator_pb2 as pb
from simtrans.v1.translator_pb2_grpc import add_TranslatorServicer_to_server
from simtrans.wire import GRPC_KEEPALIVE, MAX_FRAME_BYTES, ROOM_METADATA

SERVICE_NAME = pb.DESCRIPTOR.services_by_name["Translator"].full_name


class RpcServer:
    def __init__(self, config: Config) -> None:
        self.server = grpc.aio.server(
            options=[
                # With port reuse, a second server on the port would silently take half the calls.
                ("grpc.so_reuseport", 0),
                ("grpc.max_receive_message_length", MAX_FRAME_BYTES),
                ("grpc.http2.min_ping_interval_without_data_ms", 5000),
                *GRPC_KEEPALIVE,
            ]
        )
        self._health = health.aio.HealthServicer()
        address = f"{config.authority}:{config.grpc_port}"
        if config.tls_cert and config.tls_key:
            pair = (config.tls_key.read_bytes(), config.tls_cert.read_bytes())
            self.port = self.server.add_secure_port(address, grpc.ssl_server_credentials([pair]))
        else:
            self.port = self.server.add_insecure_port(address)

    async def start(self, service: Service) -> None:
        add_TranslatorServicer_to_server(_Translator(service), self.server)
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self.server)
        names = [SERVICE_NAME, health.SERVICE_NAME, reflection.SERVICE_NAME]
        reflection.enable_server_reflection(names, self.server)
        await self.set_health(False)
        await self.server.start()

    async def set_health(self, serving: bool) -> None:
        response = health_pb2.HealthCheckResponse
        for name in ("", SERVICE_NAME):
            await self._health.set(name, response.SERVING if serving else response.NOT_SERVING)


class _Translator:
    def __init__(self, service: Service) -> None:
        self._service = service

    async def Translate(self, _requests: object, context: grpc.aio.ServicerContext) -> None:
        async def receive() -> pb.ClientMessage | None:
            with _translating_faults():
                message = await context.read()
                return None if message is grpc.aio.EOF else message

        async def send(message: pb.ServerMessage) -> None:
            with _translating_faults():
                await context.write(message)

        metadata = dict(context.invocation_metadata())
        token = bearer_token(metadata.get("authorization", ""))
        room_key = metadata.get(ROOM_METADATA, "")
        await self._service.converse(Connection(receive, send, token, room_key))


@contextmanager
def _translating_faults() -> Iterator[None]:
    try:
        yield
    except DecodeError:
        raise SimtransError("not a valid message") from None
    except (grpc.aio.BaseError, InvalidStateError) as error:
        raise ConnectionError from error
