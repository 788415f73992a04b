"""Random operands on the device, made by repeating a short run there."""

import math
from functools import cache
from typing import Any

import numpy as np

from pyblasgpu._bench import data
from pyblasgpu._bench.binding import bind_ours
from pyblasgpu._bench.operands import DeviceMemory, copy
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.suites.routine_call import Call

_PERIOD = 200_003  # a prime, which keeps columns from being equal

# A triangle is a diagonal of modulus near 1, plus this much in the norm of each row. So it is well
# conditioned, and this many products or solves in a row change magnitudes by only a few digits.
_OFF_DIAGONAL_NORM = 0.125
MOST_TRIANGULAR_CALLS = 64

_WINDOWS, _WINDOW = 24, 4096  # a sample of a large output is this many runs of this length
_ROTATION = -1, 0.6, -0.8, 0.8, 0.6  # rotm's flag for a full matrix, and that matrix


@cache
def _period(type_name: str, name: str) -> Matrix:
    return data.normal(type_name, (_PERIOD,), seed=ord(name[0]))


class Storage:
    """A buffer for each name of an operand. Each grows to the largest need, and is reused."""

    def __init__(self) -> None:
        self._buffers: dict[str, DeviceMemory] = {}

    def reserve(self, name: str, size: int) -> DeviceMemory:
        if name not in self._buffers or self._buffers[name].size < size:
            self._buffers.pop(name, None)
            self._buffers[name] = DeviceMemory(size)
        return self._buffers[name]

    def fill(self, call: Call, name: str) -> Any:
        """Gives an operand its first values, the same each time, and returns a pointer to it."""
        size, itemsize = call.operands[name].size, call.precision.itemsize
        buffer, host = self.reserve(name, size * itemsize), _period(call.type, name)
        is_triangle, first = name == "a" and call.is_triangular, host[:size]
        if is_triangle:
            terms = call.sizes.get("k", call.order) * (1 + call.precision.is_complex)
            first = first * (_OFF_DIAGONAL_NORM / math.sqrt(terms))
        buffer.write(0, first)
        filled, total = first.nbytes, size * itemsize
        while filled < total:
            copy(buffer.at(filled), buffer.pointer, min(filled, total - filled))
            filled *= 2

        if is_triangle:
            values = np.resize(host, call.order)
            self._set_diagonal(call, values / abs(values) * (1 + np.tanh(values.real) / 32))
        elif name == "a" and call.family in ("hemv", "hbmv", "hpmv", "hemm"):
            self._set_diagonal(call, np.resize(host.real, call.order))
        elif name == "param":
            buffer.write(0, np.array(_ROTATION, host.dtype))
        elif name == "x" and call.family == "iamax":  # or the first period would hold the peak
            buffer.write(call.sizes["n"] * 2 // 3 * call.increment, np.full(1, -20, host.dtype))
        return buffer.pointer

    def sample(self, name: str, size: int, dtype: Any) -> Matrix:
        """Downloads both ends of a buffer's first `size` elements, and some runs between them."""
        buffer = self._buffers[name]
        if size <= _WINDOWS * _WINDOW:
            return buffer.read(0, np.empty(size, dtype))
        last = size - _WINDOW
        starts = [0, *np.random.default_rng(size).integers(last, size=_WINDOWS - 2), last]
        return np.concatenate([buffer.read(start, np.empty(_WINDOW, dtype)) for start in starts])

    def _set_diagonal(self, call: Call, values: Matrix) -> None:
        values = values.astype(call.precision.stored)
        source, a = self.reserve("diagonal", values.nbytes), self._buffers["a"]
        source.write(0, values)
        n, itemsize, lda = call.order, values.itemsize, call.operands["a"].stride
        is_upper = call.flags["uplo"] == "U"
        if not lda:  # it is packed
            for j in range(n):
                index = j * (j + 3) // 2 if is_upper else j * (2 * n - j + 1) // 2
                copy(a.at(index * itemsize), source.at(j * itemsize), itemsize)
            return
        first, step = ((lda - 1) * is_upper, lda) if call.is_band else (0, lda + 1)
        scatter = {"x": source.pointer, "incx": 1, "y": a.at(first * itemsize), "incy": step}
        bind_ours(call.type + "copy", {"n": n, **scatter})()
