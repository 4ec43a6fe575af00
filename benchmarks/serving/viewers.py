"""How long after the speaker a room's viewers get a line, while others have stalled."""

import asyncio
import json
import socket
from argparse import ArgumentParser
from time import monotonic
from urllib.parse import urlsplit

from harness import (
    SHOUTING,
    WORDS_PER_SECOND,
    Server,
    bare_words,
    milliseconds,
    serving,
)
from websockets.asyncio.client import ClientConnection, connect

import simtrans
from simtrans.rooms import create_room


async def join(server: Server, query: str, *, stalled: bool) -> ClientConnection:
    line = socket.socket()
    if stalled:
        # Small buffers, which the room's history then fills at once.
        line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        line.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
    line.connect(("127.0.0.1", urlsplit(server.http).port))
    url = server.ws.replace("translate", f"captions?{query}&recent={1000 * stalled}")
    viewer = await connect(url, sock=line, ping_interval=None)
    await viewer.recv()
    if stalled:
        viewer.transport.pause_reading()
    return viewer


async def watch(viewer: ClientConnection, last: str, said: dict[str, float]) -> list[float]:
    delays, seen = [], set()
    async for frame in viewer:
        for word in set(bare_words(json.loads(frame)["line"]["text"])) - seen:
            seen.add(word)
            delays.append(monotonic() - said[word])
        if last in seen:
            break
    await viewer.close()
    return delays


async def measure(server: Server, reading: int, stalled: int, seconds: int) -> None:
    links = create_room(server.http)
    query = urlsplit(links.captions).query
    with simtrans.connect(links.speaker, "batch") as earlier:
        for number in range(300):
            earlier.words(f"Lang{number}{'x' * 3000}.")
    # Short sentences, in which the session holds no word back.
    words = [f"Wort{n}x" + "." * (n % 10 == 9) for n in range(int(seconds * WORDS_PER_SECOND))]
    said: dict[str, float] = {}
    stuck = [await join(server, query, stalled=True) for _ in range(stalled)]
    viewers = [await join(server, query, stalled=False) for _ in range(reading)]
    watching = asyncio.gather(
        *(watch(viewer, bare_words(words[-1])[0], said) for viewer in viewers)
    )
    async with connect(f"{server.ws}?{urlsplit(links.speaker).query}", max_queue=None) as speaker:
        await speaker.send(json.dumps({"start": {"policy": "monotone"}}))
        for word in words:
            said[bare_words(word)[0]] = monotonic()
            await speaker.send(json.dumps({"words": {"text": word}}))
            await asyncio.sleep(1 / WORDS_PER_SECOND)
        await speaker.send(json.dumps({"end": {}}))
        results = await watching
    delays = [delay for result in results for delay in result]
    print(
        f"{reading} viewers and {stalled} stalled: {len(delays)} of {reading * len(words)} words,",
        f"p50 {milliseconds(delays, 0.5)} ms, p95 {milliseconds(delays, 0.95)} ms,",
        f"{server.megabytes} MB",
    )
    for viewer in stuck:
        viewer.transport.abort()


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--viewers", type=int, default=500)
    parser.add_argument("--stalled", type=int, default=50)
    parser.add_argument("--seconds", type=int, default=30)
    arguments = parser.parse_args()
    with serving(SHOUTING) as server:
        for crowd in [(1, 0), (arguments.viewers, 0), (arguments.viewers, arguments.stalled)]:
            asyncio.run(measure(server, *crowd, arguments.seconds))


if __name__ == "__main__":
    main()
