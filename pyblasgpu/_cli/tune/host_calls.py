"""Square products on host arrays, timed under several settings."""

from collections.abc import Mapping
from functools import partial
from typing import Any, TypeAlias

from pyblasgpu._array.matmul import matmul
from pyblasgpu._bench.data import normal_pair
from pyblasgpu._bench.oracle import Oracle
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.timing import take_turns, whole_call_seconds
from pyblasgpu._cli.tune.checks import require_right
from pyblasgpu._core.settings import options

Settings: TypeAlias = Mapping[str, Any]

_SAMPLE_SIDE = 24


class HostProduct:
    def __init__(self, type_name: str, side: int) -> None:
        self._product = Product(side, side, side, type=type_name)
        a, b = normal_pair(self._product)
        self._call = partial(matmul, a, b)
        self._oracle = Oracle(self._product, a, b, _SAMPLE_SIDE)

    def seconds(self, rivals: Mapping[str, Settings], rounds: int) -> dict[str, float]:
        """Checks the result under each, which warms it up, and then lets them take turns."""
        for settings in rivals.values():
            with options(**settings):
                require_right(self._product, self._oracle, self._oracle.sample.of(self._call()))
        return take_turns({name: partial(self._turn, x) for name, x in rivals.items()}, rounds)

    def _turn(self, settings: Settings) -> float:
        with options(**settings):
            return whole_call_seconds(self._call)
