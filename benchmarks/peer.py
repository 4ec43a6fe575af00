"""The peer: local agreement on CTranslate2, as today's open live translators run it.

It speaks enough of the websocket protocol for `speed.py`. After each word it translates the whole
prefix greedily, forced to continue the committed text, and commits the words on which the last two
translations agree. All streams that are waiting go into one batch.
"""

import asyncio
import json
from argparse import ArgumentParser
from dataclasses import dataclass, field
from pathlib import Path

import ctranslate2
from sentencepiece import SentencePieceProcessor
from websockets.asyncio.server import ServerConnection, serve

from simtrans.alignment import common_length
from simtrans.transcript.boundaries import ends_in_stop
from simtrans.translators.hub import find_model

PROMPT = "translate German to English: "
# Cuts a loop short, and no translation: English takes fewer of T5's tokens than German.
LENGTH_RATIO, LENGTH_ALLOWANCE = 1.2, 4


@dataclass
class Sentence:
    source: list[str] = field(default_factory=list)
    committed: list[str] = field(default_factory=list)
    previous: list[str] = field(default_factory=list)


class Peer:
    def __init__(self, name: str, work: Path, threads: int, workers: int) -> None:
        folder, converted = find_model(name), work / name.replace("/", "--")
        if not converted.exists():
            converter = ctranslate2.converters.TransformersConverter(str(folder))
            converter.convert(str(converted), quantization="int8")
        self._pieces = SentencePieceProcessor(model_file=str(folder / "spiece.model"))
        self._model = ctranslate2.Translator(
            str(converted), compute_type="int8", intra_threads=threads, inter_threads=workers
        )
        self._waiting: asyncio.Queue[tuple[Sentence, asyncio.Future[list[str]]]] = asyncio.Queue()

    async def work(self) -> None:
        while True:
            batch = [await self._waiting.get()]
            batch += [self._waiting.get_nowait() for _ in range(self._waiting.qsize())]
            translations = await asyncio.to_thread(self._translate, [each for each, _ in batch])
            for (_, reply), words in zip(batch, translations, strict=True):
                reply.set_result(words)

    async def converse(self, socket: ServerConnection) -> None:
        await socket.recv()
        await socket.send(json.dumps({"ready": {"translator": "peer"}}))
        sentence, ack, spoken = Sentence(), 0, False
        async for frame in socket:
            ack += 1
            words = json.loads(frame).get("words", {}).get("text", "").split()
            sentence.source += words
            is_over = not words or ends_in_stop(words[-1])
            new = await self._advance(sentence, is_over) if sentence.source else []
            text = "".join(" " + word for word in new)
            update = {"ack": ack, "text": text if spoken else text.lstrip()}
            await socket.send(json.dumps({"update": update}))
            sentence, spoken = Sentence() if is_over else sentence, spoken or bool(new)

    async def _advance(self, sentence: Sentence, is_over: bool) -> list[str]:
        reply = asyncio.get_running_loop().create_future()
        self._waiting.put_nowait((sentence, reply))
        words = await reply
        agreed = len(words) if is_over else common_length(words, sentence.previous)
        new = words[len(sentence.committed) : agreed]
        sentence.committed += new
        sentence.previous = words
        return new

    def _translate(self, sentences: list[Sentence]) -> list[list[str]]:
        def split(words: list[str]) -> list[str]:
            return self._pieces.encode(" ".join(words), out_type=str)

        sources = [split(sentence.source) for sentence in sentences]
        results = self._model.translate_batch(
            [[*split([PROMPT]), *source, "</s>"] for source in sources],
            target_prefix=[split(sentence.committed) or None for sentence in sentences],
            beam_size=1,
            max_decoding_length=int(LENGTH_RATIO * max(map(len, sources))) + LENGTH_ALLOWANCE,
        )
        return [self._pieces.decode(result.hypotheses[0]).split() for result in results]


async def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--translator", default="google/flan-t5-base")
    parser.add_argument("--work", type=Path, default="work/peer")
    parser.add_argument("--threads", type=int, default=2, help="for each batch")
    parser.add_argument("--workers", type=int, default=1, help="batches at once")
    arguments = parser.parse_args()
    peer = Peer(arguments.translator, arguments.work, arguments.threads, arguments.workers)
    async with serve(peer.converse, "127.0.0.1", 0, compression=None) as server:
        print(f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
        await asyncio.gather(*(peer.work() for _ in range(arguments.workers)))


if __name__ == "__main__":
    asyncio.run(main())
