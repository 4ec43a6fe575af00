"""Cuts connections and kills replicas at random while clients speak. Needs haproxy and node."""

import signal
import subprocess
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from random import Random
from threading import Event
from time import sleep
from urllib.parse import urlsplit

from cluster import TOKEN, Cluster, cluster
from harness import bare_words, numbered_words

from simtrans import End, Words, connect
from simtrans.rooms import Viewer, create_room, follow

SECONDS_PER_WORD = 0.08
LAST_WORD = "Schluss."


class Crowd:
    """Every client says the same words."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._threads = ThreadPoolExecutor(16)
        self._mouths: list[Callable[[str | None], None]] = []
        self.heard: dict[str, Future[str]] = {}

    def add_python(self, name: str, url: str) -> None:
        stream = self._stack.enter_context(connect(url, token=TOKEN, speaker=name))
        self._mouths.append(lambda word: stream.send(Words(word) if word else End()))
        self.heard[name] = self._threads.submit(lambda: "".join(u.text for u in stream.updates()))

    def add_javascript(self, name: str, url: str) -> None:
        script = Path(__file__).with_name("speaker.mjs")
        command = ["node", script, url, TOKEN]
        node = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self._stack.callback(node.kill)
        node.stdout.readline()
        self._mouths.append(
            lambda word: print(word, file=node.stdin, flush=True) if word else node.stdin.close()
        )
        self.heard[name] = self._threads.submit(node.stdout.read)

    def add_viewer(self, link: str, speakers: int) -> Future[dict[str, str]]:
        return self._threads.submit(_read, self._stack.enter_context(follow(link)), speakers)

    def talk(self, over: Event) -> Future[list[str]]:
        def talk() -> list[str]:
            said, words = [], numbered_words(0)
            while LAST_WORD not in said:
                said.append(LAST_WORD if over.wait(SECONDS_PER_WORD) else next(words))
                for mouth in self._mouths:
                    mouth(said[-1])
            for mouth in self._mouths:
                mouth(None)
            return bare_words(" ".join(said))

        self._stack.callback(over.set)
        return self._threads.submit(talk)


def _read(viewer: Viewer, speakers: int) -> dict[str, str]:
    lines: dict[str, dict[str, str]] = defaultdict(lambda: defaultdict(str))
    for caption in viewer:
        lines[caption.speaker][caption.line] += caption.text
        if (speakers := speakers - (LAST_WORD.upper() in caption.text)) == 0:
            break
    return {speaker: " ".join(texts.values()) for speaker, texts in lines.items()}


def disturb(servers: Cluster, cuts: int, kills: int, random: Random) -> None:
    plan = random.sample(["cut"] * cuts + ["kill"] * kills, cuts + kills)
    for number, step in enumerate(plan):
        sleep(random.uniform(0.05, 0.3))
        if step == "kill":
            killed = plan[:number].count("kill")
            servers.replace(killed % 2, signal.SIGTERM if killed % 5 == 4 else signal.SIGKILL)
        else:
            ends = [(line, end) for line in (servers.web, servers.grpc) for end in list(line.open)]
            line, end = random.choice(ends)
            line.cut(end, random.choice([0, random.uniform(0, 0.4)]))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--cuts", type=int, default=180)
    parser.add_argument("--kills", type=int, default=20, help="every fifth is a SIGTERM")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with cluster() as servers, ExitStack() as stack:
        web, grpc = f"http://{servers.web.address}", f"grpc://{servers.grpc.address}"
        links = create_room(web, token=TOKEN)
        room = "?" + urlsplit(links.speaker).query
        crowd, over = Crowd(stack), Event()
        viewed = crowd.add_viewer(links.captions, 3)
        for place, query in [("alone", ""), ("in the room", room)]:
            crowd.add_python(f"websocket {place}", web + query)
            crowd.add_python(f"gRPC {place}", grpc + query)
            crowd.add_javascript(f"JavaScript {place}", web + query)
        talking = crowd.talk(over)
        disturb(servers, arguments.cuts, arguments.kills, Random(arguments.seed))
        over.set()
        said = talking.result()
        texts = {name: heard.result(120) for name, heard in crowd.heard.items()}
        texts |= {f"viewer of {name}": text for name, text in viewed.result(120).items()}
        assert room[6:30] not in Path(servers.log.name).read_text(), "the proxy logged a room"
    for name, text in texts.items():
        words = bare_words(text)
        lost, doubled = len(set(said) - set(words)), len(words) - len(set(words))
        verdict = "the same" if words == said else f"{lost} lost, {doubled} doubled"
        print(f"{name}: {len(said)} words, {verdict}")
    raise SystemExit(any(bare_words(text) != said for text in texts.values()))


if __name__ == "__main__":
    main()
