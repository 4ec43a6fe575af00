"""simtrans inside SimulEval: `simuleval --agent-class simtrans.evaluation.agent.SimtransAgent`."""

import re
from argparse import ArgumentParser, Namespace
from functools import partial

from simuleval.agents import TextToTextAgent
from simuleval.agents.actions import Action, ReadAction, WriteAction

from simtrans.cli.options import (
    add_model_options,
    add_server_option,
    check_server_option,
    load_interpreter,
)
from simtrans.client import connect
from simtrans.messages import POLICIES
from simtrans.stream import Stream


class SimtransAgent(TextToTextAgent):  # type: ignore[misc]
    def __init__(self, args: Namespace) -> None:
        check_server_option(args)
        opener = partial(connect, args.server) if args.server else load_interpreter(args).open
        self._open = partial(
            opener, args.policy, args.lag, source=args.source_language, target=args.target_language
        )
        self._stream: Stream | None = None
        super().__init__(args)

    @staticmethod
    def add_args(parser: ArgumentParser) -> None:
        parser.add_argument("--policy", choices=POLICIES, default="learned")
        parser.add_argument("--lag", type=float)
        add_server_option(parser)
        add_model_options(parser, source_is_file=True)

    def reset(self) -> None:
        super().reset()
        if self._stream:
            self._stream.close()
        self._stream = None
        self._sent = 0
        self._written = False
        self._held = ""

    def policy(self) -> Action:
        """SimulEval reads a word after every action, so each action writes all that there is."""
        source, finished = self.states.source, self.states.source_finished
        stream = self._stream = self._stream or self._open()
        text = "".join(map(stream.words, source[self._sent :]))
        self._sent = len(source)
        text = self._as_words(text + stream.flush() if finished else text, finished)
        return WriteAction(text, finished) if text or finished else ReadAction()

    def _as_words(self, text: str, finished: bool) -> str:
        """SimulEval cannot add punctuation to a word that it has, and alone it would be a word.

        So late punctuation goes before the next word, which changes neither delays nor BLEU.
        Only after the last word must it stand alone.
        """
        if self._written:
            late, *rest = re.split(r"\s+", text, maxsplit=1)
            self._held += late
            text = "".join(rest)
        if not text and not finished:
            return ""
        text, self._held, self._written = self._held + text, "", True
        return text
