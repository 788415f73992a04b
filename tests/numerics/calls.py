"""Calls the C routine of any type on NumPy values, stored in a chosen way."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided

from pyblasgpu._core.library import check, ffi, lib, query

GUARD = 12288.0  # every type holds it
FLAGS = {"N": lib.BLASGPU_NO_TRANS, "T": lib.BLASGPU_TRANS, "C": lib.BLASGPU_CONJ_TRANS}
TRANSPOSES = [first + second for first in FLAGS for second in FLAGS]


class Spacing(NamedTuple):
    """Counts of filler cells."""

    after_a_line: int = 0
    at_the_start: int = 0
    after_an_item: int = 0


class Call(NamedTuple):
    row_major: bool = True
    transposes: str = "NN"
    on_device: bool = True
    spacings: tuple = (Spacing(),) * 3  # of A, B and C

    def by_rows(self, flag):
        """Whether the rows of op(X) are contiguous."""
        return self.row_major == (flag == "N")


def random_call(rng, **fixed):
    """Half of these are dense and aligned, which is what the fastest paths ask for."""
    spacings = tuple(
        Spacing(*row) for row in (rng.integers(0, 6, (3, 3)) * rng.integers(2)).tolist()
    )
    row_major, on_device = rng.random() < 0.5, rng.random() < 0.75
    return Call(row_major, str(rng.choice(TRANSPOSES)), on_device, spacings)._replace(**fixed)


class Stored:
    """A matrix, or a stack of them, inside a longer array whose other cells hold `filler`."""

    def __init__(self, precision, values, by_rows, spacing, on_device, filler):
        lines, length = values.shape[-2:] if by_rows else values.shape[:-3:-1]
        count = len(values) if values.ndim == 3 else 1
        self.ld = length + spacing.after_a_line
        self.stride = lines * self.ld + spacing.after_an_item
        self._precision, self._filler = precision, precision.encode([filler])
        cells = self._cells = np.empty(
            spacing.at_the_start + count * self.stride + 8, self._filler.dtype
        )
        cells[... if any(spacing) else slice(-8, None)] = self._filler
        steps = (self.stride, self.ld, 1) if by_rows else (self.stride, 1, self.ld)
        strides = [step * cells.itemsize for step in steps[-values.ndim :]]
        self._matrix = as_strided(cells[spacing.at_the_start :], values.shape, strides)
        self._matrix[...] = precision.encode(values)

        self._host = self._memory = ffi.from_buffer(cells)
        if on_device:
            memory = query(lambda x: lib.blasgpu_malloc(ffi.NULL, x, cells.nbytes), "void *")
            self._memory = ffi.gc(memory, lambda x: lib.blasgpu_free(ffi.NULL, x))
            check(lib.blasgpu_copy(ffi.NULL, self._memory, self._host, cells.nbytes))
        start = ffi.cast("char *", self._memory) + spacing.at_the_start * cells.itemsize
        self.pointer = ffi.cast("void *", start)

    def take(self):
        """Returns the present values, once, and checks that no other cell has changed."""
        if self._memory is not self._host:
            check(lib.blasgpu_copy(ffi.NULL, self._host, self._memory, self._cells.nbytes))
        values = self._precision.decode(self._matrix.copy(order="K"))
        self._matrix[...] = self._filler
        assert (self._cells == self._filler).all(), "a cell outside C was written"
        return values


class Product:
    """Holds op(A) and op(B) for any number of calls. With three dimensions, they are batches."""

    def __init__(self, precision, a, b, call=None):
        self._precision, self._call = precision, call or Call()
        self._shape, self._k = (*a.shape[:-1], b.shape[-1]), a.shape[-1]
        self._inputs = [
            self._store(x.conj() if flag == "C" else x, flag, spacing, np.nan)
            for x, flag, spacing in zip(
                (a, b), self._call.transposes, self._call.spacings, strict=False
            )
        ]

    def _store(self, values, flag, spacing, filler):
        by_rows = self._call.by_rows(flag)
        return Stored(self._precision, values, by_rows, spacing, self._call.on_device, filler)

    def _scalar(self, value):
        if not self._precision.is_complex:
            return value
        return ffi.from_buffer(np.array([value], self._precision.dtype))

    def run(self, alpha=1.0, beta=0.0, c=None):
        """Returns alpha A B + beta C. Without `c`, the output starts as NaN."""
        if c is None:
            c = np.full(
                self._shape, np.nan, self._precision.dtype, "C" if self._call.row_major else "F"
            )
        output = self._store(c, "N", self._call.spacings[2], GUARD)
        is_batch = len(self._shape) == 3
        a, b, c = ((x.pointer, x.ld, x.stride)[: 2 + is_batch] for x in (*self._inputs, output))
        name = f"blasgpu_{self._precision.routine}{'_strided_batched' * is_batch}"
        layout = lib.BLASGPU_ROW_MAJOR if self._call.row_major else lib.BLASGPU_COL_MAJOR
        flags = (FLAGS[flag] for flag in self._call.transposes)
        *count, m, n = self._shape
        arguments = m, n, self._k, self._scalar(alpha), *a, *b, self._scalar(beta), *c, *count
        check(getattr(lib, name)(ffi.NULL, layout, *flags, *arguments))
        return output.take()
