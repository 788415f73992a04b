"""Triangular solves on given data, for the suites that otherwise time products."""

from functools import partial

import numpy as np

from pyblasgpu._bench.contenders import Contender, Job, UnsupportedError
from pyblasgpu._bench.cublas import CuBlas
from pyblasgpu._bench.operands import DeviceMemory, Operands, copy
from pyblasgpu._bench.oracle import Oracle
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.routines.bindings import bind_cublas, bind_ours, scalar_argument
from pyblasgpu._bench.routines.call import Call
from pyblasgpu._core.context import synchronize


class Solve:
    """Finds X in A X = alpha B on both sides. A is lower triangular, and storage is by columns."""

    def __init__(self, product: Product, operands: Operands, peer: Contender) -> None:
        if not isinstance(peer, CuBlas):
            raise UnsupportedError(f"{peer.name} has no triangular solve")
        self._product, self._operands = product, operands
        self._call = call = Call("trsm", product.type, "LLNN", (product.m, product.n))
        a, b = operands.device
        self._x = DeviceMemory(b.size)
        pointers = {"a": a.pointer, "b": self._x.pointer}
        restore = partial(copy, self._x.pointer, b.pointer, b.size)
        # A second solve in place would start from other data, and a few more would overflow.
        self.jobs = [
            Job(start, synchronize, restore, most_calls=1)
            for start in (bind_ours(call, pointers), bind_cublas(peer, call, pointers))
        ]

    def backward_error(self) -> float:
        """Returns the last solve's largest |A X - alpha B| / (|A||X|) in a sample, in units of u.

        With an ill-conditioned A, two right solutions may differ by far more.
        """
        a, b = self._operands.host
        oracle = Oracle(self._product, a, self._x.read(0, np.empty_like(b)))
        alpha = scalar_argument(self._call, "alpha")
        return oracle.worst_error(alpha * oracle.sample.of(self._product.result(b)))
