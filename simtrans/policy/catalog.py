"""From a session's settings to its policy."""

from collections.abc import Callable
from dataclasses import dataclass

from simtrans.messages import POLICIES_WITHOUT_LAG, Settings
from simtrans.policy.base import Policy
from simtrans.policy.fixed import Batch, HoldN, LocalAgreement, Monotone, WaitK
from simtrans.policy.learned import DEFAULT_LAG, LearnedPolicy
from simtrans.policy.store import TrainedPolicy
from simtrans.predict.base import Predictor

_FIXED: dict[str, Callable[..., Policy]] = {
    "batch": Batch,
    "monotone": Monotone,
    "wait-k": WaitK,
    "local-agreement": LocalAgreement,
    "hold-n": HoldN,
}


@dataclass(frozen=True)
class Catalog:
    predictor: Predictor
    trained: TrainedPolicy

    def __call__(self, settings: Settings) -> Policy:
        name, lag = settings.policy, settings.lag
        if name == "learned":
            lag = DEFAULT_LAG if lag is None else lag
            network = self.trained.network
            return LearnedPolicy(self.predictor, network, lag, self.trained.log_price(lag))
        if lag is None or name in POLICIES_WITHOUT_LAG:
            return _FIXED[name]()
        return _FIXED[name](int(lag))
