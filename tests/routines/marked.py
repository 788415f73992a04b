"""Huge arrays that are 0 but for a few marked elements, so that an oracle needs only those.

Marks are dictionaries from (row, column) to a small whole number, and all storage is by columns.
"""

import mmap
from collections import Counter
from contextlib import suppress
from math import isqrt

import numpy as np
import pytest

import pyblasgpu
from pyblasgpu._core.library import ffi, lib

MAP_NORESERVE = 0x4000


def succeed(status):
    assert status == 0, ffi.string(lib.blasgpu_last_error())


class Dense:
    def __init__(self, rows, cols=1):
        self.rows, self.extent = rows, rows * cols

    def offset(self, row, col):
        return col * self.rows + row

    def position_near(self, offset):
        return offset % self.rows, offset // self.rows

    def marks(self):
        """At both ends, around each power of two at which an index could wrap, and in between."""
        offsets = [2**bits + step for bits in (29, 30, 31, 32) for step in (-1, 0, 77)]
        offsets += [0, self.extent // 3, self.extent - 2, self.extent - 1]
        return marks_at(self.position_near(x) for x in offsets if 0 <= x < self.extent)


class AboveDiagonal(Dense):
    def position_near(self, offset):
        row, col = super().position_near(offset)
        return (row % col, col) if col else (0, 1)


class PackedAboveDiagonal(Dense):
    def __init__(self, order):
        self.extent = order * (order + 1) // 2

    def offset(self, row, col):
        return col * (col + 1) // 2 + row

    def position_near(self, offset):
        col = max((isqrt(8 * offset + 1) - 1) // 2, 1)
        return (offset - self.offset(0, col)) % col, col


class UpperBand(Dense):
    def offset(self, row, col):
        return super().offset(self.rows - 1 + row - col, col)

    def position_near(self, offset):
        place, col = super().position_near(offset)
        return max(col + place - (self.rows - 1), 0), col


def marks_at(positions):
    """Odd values, since the split kernel hands a lone power of two to another one."""
    return {position: 3 + 2 * (i % 3) for i, position in enumerate(sorted(set(positions)))}


def meeting(a, cols=1):
    """Marks for a right factor, of which some meet each mark of `a`."""
    return marks_at((k, col) for _, k in a for col in (0, cols - 1))


def transposed(a):
    return {(col, row): value for (row, col), value in a.items()}


def total(*terms):
    return dict(sum(map(Counter, terms), Counter()))


def product(a, b):
    return total(*({(i, j): x * y} for (i, k), x in a.items() for (r, j), y in b.items() if r == k))


def upper(a):
    return {(row, col): value for (row, col), value in a.items() if row <= col}


class Array:
    def __init__(self, pointer, storage, dtype, marks, is_output):
        self.pointer, self.storage, self.dtype = pointer, storage, np.dtype(dtype)
        self.marks, self.is_output = marks, is_output
        self.write(marks)

    def _address(self, position):
        offset = self.storage.offset(*position)
        assert 0 <= offset < self.storage.extent
        return self.pointer + offset * self.dtype.itemsize

    def write(self, marks):
        for position, value in marks.items():
            cell = ffi.from_buffer(np.array([value], self.dtype))
            succeed(lib.blasgpu_copy(ffi.NULL, self._address(position), cell, len(cell)))

    def read(self, position):
        cell = ffi.from_buffer(value := np.empty(1, self.dtype))
        succeed(lib.blasgpu_copy(ffi.NULL, cell, self._address(position), len(cell)))
        return value.item()


class Arena:
    """Zeros that case after case uses. Inputs come from its start, and outputs from its end.

    So on the host, only the pages of the largest output ever take memory.
    """

    BYTES = 17_700_000_000 // 2**21 * 2**21

    def __init__(self, on_device):
        self.on_device = on_device
        if on_device:
            pointer = ffi.new("void **")
            succeed(lib.blasgpu_malloc(ffi.NULL, pointer, self.BYTES))
            self._start = ffi.gc(ffi.cast("char *", pointer[0]), self._free)
        else:
            flags = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS | MAP_NORESERVE
            try:
                self._pages = mmap.mmap(-1, self.BYTES, flags)
            except OSError as error:
                pytest.skip(f"needs 18 GB of address space: {error}")
            self._start = ffi.from_buffer(self._pages)
        self.wipe()

    @staticmethod
    def _free(pointer):
        succeed(lib.blasgpu_free(ffi.NULL, pointer))

    def release(self):
        ffi.release(self._start)
        if not self.on_device:
            self._pages.close()

    def wipe(self):
        self._forget_arrays()
        if self.on_device:
            count, zero = self.BYTES // 4, ffi.new("float *")
            succeed(
                lib.blasgpu_elementwise(
                    ffi.NULL, scaling(count), zero, *[ffi.NULL] * 3, self._start
                )
            )
        else:
            self._pages.madvise(mmap.MADV_DONTNEED)
            with suppress(OSError):  # it only saves time
                self._pages.madvise(mmap.MADV_HUGEPAGE)

    def _forget_arrays(self):
        self._arrays, self._low, self._high = [], 0, self.BYTES

    def _take(self, storage, marks, dtype, is_output):
        size = -(-storage.extent * np.dtype(dtype).itemsize // 256) * 256
        start = self._high - size if is_output else self._low
        self._low, self._high = (self._low, start) if is_output else (start + size, self._high)
        assert self._low <= self._high, "the arena is too small"
        self._arrays.append(Array(self._start + start, storage, dtype, marks, is_output))
        return self._arrays[-1]

    def input(self, storage, marks, dtype="f"):
        return self._take(storage, marks, dtype, False)

    def output(self, storage, marks, dtype="f"):
        return self._take(storage, marks, dtype, True)

    def check(self, expected):
        """The output must hold just these marks, and the inputs theirs. Then all is 0 again."""
        for array in self._arrays:
            wanted = expected if array.is_output else array.marks
            assert wanted
            assert {position: array.read(position) for position in wanted} == wanted
            array.write(dict.fromkeys(wanted, 0))
        rest, floats = ffi.new("float *"), ffi.cast("float *", self._start + self._high)
        with pyblasgpu.options(backend="cuda" if self.on_device else "cpu"):
            succeed(lib.blasgpu_sasum(ffi.NULL, (self.BYTES - self._high) // 4, floats, 1, rest))
        assert rest[0] == 0, "an unmarked element of the output is not 0"
        self._forget_arrays()


def scaling(count, **types):
    """Describes D = alpha A for two vectors."""
    form = {"op": lib.BLASGPU_MULTIPLY, "dimensions": 1, "shape": [count]}
    desc = ffi.new(
        "blasgpu_elementwise_desc *", form | types | {"a_strides": [1], "d_strides": [1]}
    )
    desc.size = ffi.sizeof(desc[0])
    return desc
