"""Random operands on the device, made by copying there from one small pool."""

import math
from typing import Any

import numpy as np

from pyblasgpu._bench import data
from pyblasgpu._bench.operands import DeviceMemory, copy
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.suites.routine_call import Call
from pyblasgpu._core.library import DEFAULT_CONTEXT, check, lib

# Each operand repeats its own stretch of the pool. A prime period keeps columns from being equal.
_PERIOD = 200_003
_NAMES = "x", "y", "a", "b", "c", "result", "param"

# A triangle is a diagonal of modulus near 1, plus this much in the norm of each row. So it is well
# conditioned, and this many products or solves in a row change magnitudes by only a few digits.
_OFF_DIAGONAL_NORM = 0.125
MOST_TRIANGULAR_CALLS = 64

_WINDOWS, _WINDOW = 24, 4096  # a sample of a large output is this many runs of this length
_ROTATION = -1, 0.6, -0.8, 0.8, 0.6  # rotm's flag for a full matrix, and that matrix


class Storage:
    """A buffer for each name of an operand. Each grows to the largest need, and is reused."""

    def __init__(self) -> None:
        self._buffers: dict[str, DeviceMemory] = {}
        self._pools: dict[str, tuple[Matrix, DeviceMemory]] = {}

    def reserve(self, name: str, size: int) -> DeviceMemory:
        if name not in self._buffers or self._buffers[name].size < size:
            self._buffers.pop(name, None)
            self._buffers[name] = DeviceMemory(size)
        return self._buffers[name]

    def fill(self, call: Call, name: str) -> Any:
        """Gives an operand its first values, the same each time, and returns a pointer to it."""
        size, itemsize = call.operands[name].size, call.precision.itemsize
        buffer, (host, device) = self.reserve(name, size * itemsize), self._pool(call.type)
        start, period = _NAMES.index(name) * _PERIOD, min(size, _PERIOD)
        is_structured_input = name == "a" and not (call.is_rank_k or name in call.family.outputs)
        structure = call.family.structure if is_structured_input else "general"
        if structure == "triangular":
            terms = call.sizes.get("k", call.order) * (1 + call.precision.is_complex)
            buffer.write(0, host[start : start + period] * (_OFF_DIAGONAL_NORM / math.sqrt(terms)))
        else:
            copy(buffer.pointer, device.at(start * itemsize), period * itemsize)
        filled, total = period * itemsize, size * itemsize
        while filled < total:
            copy(buffer.at(filled), buffer.pointer, min(filled, total - filled))
            filled *= 2

        if structure == "triangular":
            values = np.resize(host[:_PERIOD], call.order)
            self._set_diagonal(call, values / abs(values) * (1 + np.tanh(values.real) / 32))
        elif structure == "hermitian":
            self._set_diagonal(call, np.resize(host[:_PERIOD].real, call.order))
        elif name == "param":
            buffer.write(0, np.array(_ROTATION, host.dtype))
        elif name == "x" and call.family_name == "iamax":  # or the first period would hold the peak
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

    def _pool(self, type_name: str) -> tuple[Matrix, DeviceMemory]:
        if type_name not in self._pools:
            host = data.normal(type_name, (len(_NAMES) * _PERIOD,), seed=4)
            self._pools[type_name] = host, DeviceMemory.holding(host)
        return self._pools[type_name]

    def _set_diagonal(self, call: Call, values: Matrix) -> None:
        values = values.astype(call.precision.stored)
        source, a = self.reserve("diagonal", values.nbytes), self._buffers["a"]
        source.write(0, values)
        n, itemsize, lda = call.order, values.itemsize, call.operands["a"].stride
        is_upper = call.flags["uplo"] == "U"
        if lda is None:
            for j in range(n):
                index = j * (j + 3) // 2 if is_upper else j * (2 * n - j + 1) // 2
                copy(a.at(index * itemsize), source.at(j * itemsize), itemsize)
            return
        first, step = ((lda - 1) * is_upper, lda) if call.family.storage == "band" else (0, lda + 1)
        scatter = getattr(lib, f"blasgpu_{call.type}copy")
        check(scatter(DEFAULT_CONTEXT, n, source.pointer, 1, a.at(first * itemsize), step))
