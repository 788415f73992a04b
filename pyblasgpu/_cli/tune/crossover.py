"""Finds the size from which the GPU multiplies host arrays faster than the CPU."""

from collections.abc import Iterable, Iterator
from time import perf_counter
from typing import NamedTuple

from pyblasgpu._bench.progress import Announce
from pyblasgpu._bench.timing import let_threads_sleep
from pyblasgpu._cli.tune.file import DEFAULT
from pyblasgpu._cli.tune.findings import Finding
from pyblasgpu._cli.tune.host_calls import HostProduct

_SIDES = [16 * round(8 * 2 ** (step / 3)) for step in range(16)]  # 128 to 4096
_ROUNDS = 3
# The first call on a GPU starts it, and other threads slow its copies. So it must win clearly.
_LEAST_GAIN = 1.2
# It is plain who wins once the GPU has this gain twice, or once its calls take this long.
_AMPLE_GAIN, _AMPLE_SECONDS = 2, 0.2


class Race(NamedTuple):
    side: int
    cpu: float  # in seconds
    gpu: float

    @property
    def gain(self) -> float:
        return self.cpu / self.gpu


def tune_crossover(type_name: str, seconds: float, announce: Announce) -> Finding:
    """For the back end that the settings name."""
    return decide(f"crossover {type_name}", _races(type_name, perf_counter() + seconds, announce))


def decide(name: str, races: Iterable[Race]) -> Finding:
    """Takes races of growing sides until the answer is plain, or they run out."""
    wins: list[Race] = []
    for race in races:
        wins = [*wins, race] if race.gain >= _LEAST_GAIN else []
        is_last = race.side == _SIDES[-1] or race.gpu > _AMPLE_SECONDS
        if is_last and not wins:
            return Finding(name, "never", f"the GPU has {race.gain:.2f} at n = {race.side}")
        if is_last or sum(win.gain >= _AMPLE_GAIN for win in wins) >= 2:
            break
    if not wins:
        return Finding(name, DEFAULT, "the time ran out")
    first = wins[0]
    return Finding(name, str(first.side), f"{first.gain:.2f} over the CPU at that size")


def _races(type_name: str, deadline: float, announce: Announce) -> Iterator[Race]:
    for side in _SIDES:
        announce(f"crossover for {type_name}: n = {side}")
        product = HostProduct(type_name, side)
        let_threads_sleep()
        (gpu,) = product.seconds({"gpu": {}}, _ROUNDS).values()
        (cpu,) = product.seconds({"cpu": {"backend": "cpu"}}, _ROUNDS).values()
        yield Race(side, cpu, gpu)
        if perf_counter() > deadline:
            return
