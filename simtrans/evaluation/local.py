"""Evaluates the engine in this process, and notes the learned policy's decisions."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from simtrans.driver import Script, play
from simtrans.evaluation.replay import replay
from simtrans.evaluation.sharing import SharedTranslator
from simtrans.evaluation.systems import System
from simtrans.evaluation.takes import Decision, Speech, Take
from simtrans.interpreter import Interpreter
from simtrans.messages import Message, Settings
from simtrans.policy.base import Policy
from simtrans.policy.catalog import Catalog
from simtrans.policy.evidence import Action, Evidence
from simtrans.policy.learned import LearnedPolicy
from simtrans.session import Session
from simtrans.stream import word_by_word


class LocalSystem(System):
    def __init__(
        self,
        interpreter: Interpreter,
        at_once: int,
        *,
        share: bool = False,
    ) -> None:
        super().__init__(at_once)
        self.interpreter = interpreter
        self._engine = engine = interpreter.engine
        self._translator = SharedTranslator(engine.translator) if share else engine.translator
        self._catalog = Catalog(interpreter.predictor, interpreter.trained)
        self._learned_models = {
            "policy-file": _digest(interpreter.policy_file),
            "predictor": _digest(interpreter.predictor_path),
        }

    def resolve(self, settings: Settings) -> Settings:
        return replace(settings, lag=self._catalog(settings).lag)

    def describe(self, settings: Settings) -> dict[str, str]:
        return {
            "translator": self._translator.name,
            "pair": f"{self.interpreter.direction.source}-{self.interpreter.direction.target}",
            "device": self.interpreter.device.type,
            **(self._learned_models if settings.policy == "learned" else {}),
        }

    def make_policy(self, settings: Settings, speech: Speech) -> Policy:
        return self._catalog(settings)

    def speak(
        self, settings: Settings, speeches: Mapping[int, Speech]
    ) -> Iterator[tuple[int, Take]]:
        if any(speech.times for speech in speeches.values()):
            yield from ((at, self._replay(settings, speech)) for at, speech in speeches.items())
            return
        scripts = (self._script(settings, at, speech) for at, speech in speeches.items())
        for script in play(self._engine, scripts, self.at_once):
            self._engine.close(script.session)
            index, decisions = script.label
            yield index, replace(Take.word_by_word(script.answers), decisions=decisions)

    def _script(
        self, settings: Settings, index: int, speech: Speech
    ) -> Script[tuple[int, list[Decision]]]:
        answers: list[str] = []
        session, decisions = self._open(settings, speech, lambda: len(answers) + 1)
        return Script(session, word_by_word(speech.words), (index, decisions), answers)

    def _replay(self, settings: Settings, speech: Speech) -> Take:
        read = 0
        session, decisions = self._open(settings, speech, lambda: read)

        def exchange(message: Message, sent: int) -> str:
            nonlocal read
            read = sent
            (script,) = play(self._engine, [Script(session, [message], None)])
            return script.answers[0]

        take = replay(speech, exchange)
        self._engine.close(session)
        return replace(take, decisions=decisions)

    def _open(
        self, settings: Settings, speech: Speech, words_sent: Callable[[], int]
    ) -> tuple[Session, list[Decision]]:
        decisions: list[Decision] = []
        policy = self.make_policy(settings, speech)
        if isinstance(policy, LearnedPolicy):
            policy.on_decision = lambda *decision: decisions.append(
                _decision(words_sent(), *decision)
            )
        return self._engine.open(settings, self._translator, policy), decisions


def _decision(read: int, evidence: Evidence, action: Action, token: str) -> Decision:
    offers = evidence.continuations[: 1 + len(evidence.guesses.worth_translating)]
    return Decision(
        read,
        evidence.guesses.next_word,
        evidence.guesses.verb,
        tuple(offer.token for offer in offers),
        tuple(round(100 * o.probabilities[o.token]) if o.probabilities else None for o in offers),
        int(action),
        token,
    )


def _digest(path: Path) -> str:
    digest = sha256()
    for file in sorted(filter(Path.is_file, [path, *path.rglob("*")])):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:12]
