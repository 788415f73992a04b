"""Checks one call against cuBLAS, and times both."""

import math
from functools import partial

import numpy as np

from pyblasgpu._bench.contenders import Job
from pyblasgpu._bench.cublas import CuBlas
from pyblasgpu._bench.operands import copy
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.routines.bindings import bind_cublas, bind_ours
from pyblasgpu._bench.routines.call import Call
from pyblasgpu._bench.routines.results import Row
from pyblasgpu._bench.routines.storage import MOST_TRIANGULAR_CALLS, Storage
from pyblasgpu._bench.routines.suites import Case
from pyblasgpu._bench.timing import median_seconds_frugally
from pyblasgpu._core.context import last_fallback, last_kernel, synchronize

_COPIED_BYTES = 1 << 30


class Runner:
    """Both libraries work in the same buffers, whose outputs are restored before every round."""

    def __init__(self, peer: CuBlas, rounds: int) -> None:
        self._peer = peer
        self._rounds = rounds
        self._storage = Storage()

    def copy_gb_s(self) -> float:
        """The rate of a large copy within the device, counting what is read and what is written."""
        call = Call("copy", "d", "", (_COPIED_BYTES // 8,))
        source, target = (self._storage.fill(call, name) for name in "xy")
        job = Job(partial(copy, target, source, _COPIED_BYTES), synchronize)
        job.start()
        (seconds,) = median_seconds_frugally([job], self._rounds)
        return call.moved_bytes / seconds / 1e9

    def measure(self, case: Case) -> Row:
        call, storage = case.call, self._storage
        pointers = {name: storage.fill(call, name) for name in call.operands}
        peer_outputs = call.outputs
        if call.family_name == "trmm":
            pointers["c"] = storage.reserve("c", call.operands["b"].size * call.precision.itemsize)
            peer_outputs = ["c"]

        def restore() -> None:
            for name in call.outputs:
                storage.fill(call, name)

        limit = MOST_TRIANGULAR_CALLS if call.family.structure == "triangular" else None
        ours, peer = (
            Job(start, synchronize, restore=restore, most_calls=limit)
            for start in (bind_ours(call, pointers), bind_cublas(self._peer, call, pointers))
        )
        ours.start()
        path = last_kernel(), last_fallback()
        computed = self._sample(call, call.outputs, np.int64)
        restore()
        peer.start()
        expected = self._sample(call, peer_outputs, np.int32)
        seconds, peer_seconds = median_seconds_frugally([ours, peer], self._rounds)
        difference = _difference_u(call, computed, expected)
        return Row(call, case.target, seconds, peer_seconds, difference, *path)

    def _sample(self, call: Call, outputs: list[str], index_type: type[np.generic]) -> Matrix:
        synchronize()
        dtype = np.dtype(call.precision.stored)
        if outputs != ["result"]:
            size = call.operands[call.outputs[0]].size
            return np.concatenate([self._storage.sample(name, size, dtype) for name in outputs])
        if call.family_name in ("nrm2", "asum"):
            dtype = np.finfo(dtype).dtype
        return self._storage.sample(
            "result", 1, index_type if call.family_name == "iamax" else dtype
        )


def _difference_u(call: Call, computed: Matrix, expected: Matrix) -> float:
    """The largest difference over the largest magnitude, in units of the type's roundoff."""
    if call.family_name == "iamax":  # cuBLAS counts from 1
        return 0.0 if computed[0] == expected[0] - 1 else math.inf
    scale = float(abs(expected).max())
    if call.family_name.startswith("dot"):  # the sum may cancel, unlike its rounding errors
        scale = max(scale, math.sqrt(call.sizes["n"]))
    if not (0 < scale < math.inf and np.isfinite(computed).all()):
        return math.inf
    return float(abs(computed - expected).max()) / scale / call.precision.roundoff
