"""Fits weights on the core's estimates, so that faster kernels win and no timed product loses."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

Weights: TypeAlias = dict[str, float]  # by kernel, where 1 is left out

_MOST_WEIGHT = 1.5
WIDEST_RATIO = _MOST_WEIGHT**2  # of two estimates, beyond which no weights can reverse them
NOISE = 1.03  # two timings of one kernel differ by about this much
_STEPS = np.unique(np.round(np.geomspace(1 / _MOST_WEIGHT, _MOST_WEIGHT, 41), 2))
# Weights must stay harmless at this power, which leaves a margin for the shapes not timed.
_MARGIN = 1.25
# These two count in sums of the logarithms of speed-ups.
_LEAST_GAIN, _COST_OF_WEIGHT = 0.1, 0.2


class Timing(NamedTuple):
    """Of one product."""

    contests: Sequence[Mapping[str, float]]  # the estimates of the kernels that each setting allows
    seconds: Mapping[str, float]

    def speedups(self, weights: Weights) -> list[float | None]:
        """For each contest. It is None if the weights leave the winner as it is."""
        pairs = [(winner(x, {}), winner(x, weights)) for x in self.contests]
        return [None if a == b else self.seconds[a] / self.seconds[b] for a, b in pairs]


def winner(estimates: Mapping[str, float], weights: Weights) -> str:
    """The kernel that the core chooses."""
    return min(estimates, key=lambda name: estimates[name] * weights.get(name, 1))


def fit(timings: Sequence[Timing]) -> Weights:
    """Changes one weight after another, each time the one that gains most."""
    names = sorted({name for timing in timings for name in timing.seconds})
    rows = {
        tuple((x.get(name, np.inf), timing.seconds.get(name, np.inf)) for name in names)
        for timing in timings
        for x in timing.contests
    }
    if len(names) < 2:
        return {}
    estimates, seconds = np.array(sorted(rows)).transpose(2, 0, 1)
    each = np.arange(len(rows))
    losses = np.log(seconds / seconds[each, estimates.argmin(1), None])

    def cost(candidates: np.ndarray) -> np.ndarray:
        """Of each row of weights."""
        plain, bolder = (
            losses[each, (candidates[:, None] ** power * estimates).argmin(2)]
            for power in (1, _MARGIN)
        )
        total = plain.sum(1) + _COST_OF_WEIGHT * np.abs(np.log(candidates)).sum(1)
        return np.where(np.maximum(plain, bolder).max(1) > np.log(NOISE), np.inf, total)

    weights, least = np.ones(len(names)), 0.0
    while True:
        changes = np.eye(len(names), dtype=bool)[:, None]
        candidates = np.where(changes, _STEPS[:, None], weights).reshape(-1, len(names))
        costs = cost(candidates)
        if costs.min() > least - _LEAST_GAIN:
            return {name: float(x) for name, x in zip(names, weights, strict=True) if x != 1}
        weights, least = candidates[costs.argmin()], costs.min()
