"""One product, repeated on the device and compared there with its first result."""

import math

import numpy as np

from pyblasgpu import Array, asarray, axpy_nrm2, last_kernel, matmul, zeros
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.product import Product
from pyblasgpu._core.bfloat16 import bfloat16
from pyblasgpu._core.library import BlasGpuError
from pyblasgpu._core.strides import c_strides

LARGEST_BATCH = 512


class Load:
    """Subtracts the reference from each result, and takes the norm of what is left.

    That is 0 only if every element is equal. It also wipes the output, so that a product which
    skips an element cannot pass on the strength of the one before.
    """

    def __init__(self, product: Product, a: Matrix, b: Matrix) -> None:
        self._product = product
        dtype = bfloat16() if product.type == "bf16" else a.dtype
        self._a, self._b = asarray(a.view(dtype)), asarray(b.view(dtype))
        # The comparison has no half types, so it reads two finite halves as one finite float.
        word = np.zeros((), product.precision.working).real.dtype
        length = a.nbytes // word.itemsize
        self._reference, self._words = zeros(length, word), zeros(length, word)
        self._output = self._as_matrix(self._words)
        self._verdicts = zeros(LARGEST_BATCH, word)
        self._slots = list(self._verdicts)
        self._queued = 0

        matmul(self._a, self._b, self._as_matrix(self._reference))
        self.kernel, self.device = last_kernel(), self._a._form.device

    def _as_matrix(self, words: Array) -> Array:
        shape, dtype = self._a.shape, self._a.dtype
        return words._view(shape, c_strides(shape, dtype.itemsize), dtype=dtype)

    def reference(self) -> Matrix:
        """Downloads the first result."""
        elements = self._reference.get().view(self._product.precision.stored)
        return elements.reshape(self._a.shape)

    def test_the_comparison(self) -> None:
        if axpy_nrm2(-1.0, self._reference, self._words) == 0:
            raise BlasGpuError("the comparison has passed an output that no product has written")

    def queue(self, count: int) -> None:
        self._verdicts[...] = math.nan  # a comparison that does not run counts as a wrong result
        self._queued = count
        for slot in self._slots[:count]:
            matmul(self._a, self._b, self._output)
            axpy_nrm2(-1.0, self._reference, self._words, out=slot)

    def wrong_results(self) -> list[int]:
        """Waits for what was queued, and returns the indices of the wrong products."""
        return [int(i) for i in np.flatnonzero(self._verdicts.get()[: self._queued])]
