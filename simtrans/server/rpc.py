"""The gRPC side, with health and reflection."""

from collections.abc import AsyncIterator
from contextlib import aclosing

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from simtrans.server.conversation import Conversation
from simtrans.server.runner import Runner
from simtrans.v1 import translator_pb2 as pb
from simtrans.v1.translator_pb2_grpc import add_TranslatorServicer_to_server
from simtrans.wire import MAX_FRAME_BYTES

SERVICE_NAME = pb.DESCRIPTOR.services_by_name["Translator"].full_name


def create_server() -> grpc.aio.Server:
    # With port reuse, a second server on the same port would silently take half of the calls.
    return grpc.aio.server(
        options=[("grpc.so_reuseport", 0), ("grpc.max_receive_message_length", MAX_FRAME_BYTES)]
    )


async def add_services(server: grpc.aio.Server, runner: Runner) -> None:
    add_TranslatorServicer_to_server(_Translator(runner), server)
    status = health.aio.HealthServicer()
    await status.set(SERVICE_NAME, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(status, server)
    names = [SERVICE_NAME, health.SERVICE_NAME, reflection.SERVICE_NAME]
    reflection.enable_server_reflection(names, server)


class _Translator:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner

    async def Translate(
        self, requests: AsyncIterator[pb.ClientMessage], context: grpc.aio.ServicerContext
    ) -> None:
        async with aclosing(Conversation(self._runner, aiter(requests)).replies()) as replies:
            async for reply in replies:
                await context.write(reply)
