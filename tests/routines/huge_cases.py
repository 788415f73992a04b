"""For each family of kernels, a call with an array of more than 2^31 elements."""

import ctypes
from dataclasses import dataclass
from math import isqrt, sqrt

import pytest

import pyblasgpu
from pyblasgpu._core.installation import NATIVE_DIR
from pyblasgpu._core.library import ffi, lib

from .marked import (
    AboveDiagonal,
    Arena,
    Array,
    Dense,
    PackedAboveDiagonal,
    UpperBand,
    marks_at,
    meeting,
    product,
    scaling,
    succeed,
    total,
    transposed,
    upper,
)

FLAGS = {"by columns": 102, "N": 111, "T": 112, "Upper": 121, "Unit": 132, "Left": 141}
DTYPES = {"s": "f", "d": "d", "h": "e"}
LONG = 2**31 + 1001  # for a case with two huge arrays, or with one of doubles


@dataclass
class Bench:
    arena: Arena
    count: int  # that a lone huge array of floats exceeds
    width: int  # of the thin side of a product
    kernel: str = ""

    def side(self, count=None):
        """Of a square with more elements, and with aligned columns."""
        return isqrt(count or self.count) // 64 * 64 + 64

    def call(self, name, *arguments):
        function = getattr(lib, f"blasgpu_{name}")
        passed = [
            ffi.cast("void *", x.pointer) if isinstance(x, Array) else x
            for x in (FLAGS[x] if isinstance(x, str) else x for x in arguments)
        ]
        succeed(function(ffi.NULL, *passed))
        self.kernel = pyblasgpu.last_kernel()


class DropIn(Bench):
    """Passes 32-bit sizes, to CBLAS's name or to Fortran's."""

    fortran = False

    def call(self, name, *arguments):
        def passed(x):
            if isinstance(x, Array):
                return ctypes.c_void_p(int(ffi.cast("uintptr_t", x.pointer)))
            if isinstance(x, str):
                return x.encode() if self.fortran else FLAGS[x]
            value = ctypes.c_float(x) if isinstance(x, float) else ctypes.c_int32(x)
            assert value.value == x
            return ctypes.byref(value) if self.fortran else value

        library = ctypes.CDLL(str(NATIVE_DIR / "lib" / "libblasgpu_compat.so"))
        function = library[f"{name}_" if self.fortran else f"cblas_{name}"]
        function(*map(passed, arguments[self.fortran :]))
        self.kernel = pyblasgpu.last_kernel()
        assert name in self.kernel


class FortranDropIn(DropIn):
    fortran = True


def reductions(bench):
    n = bench.count + 1001
    marks = Dense(n).marks() | {(n - 9, 0): 11}
    x, squares = bench.arena.input(Dense(n), marks), sum(v * v for v in marks.values())
    result, index = ffi.new("float *"), ffi.new("int64_t *")
    bench.call("sasum", n, x, 1, result)
    assert result[0] == sum(marks.values())
    bench.call("sdot", n, x, 1, x, 1, result)
    assert result[0] == squares
    bench.call("snrm2", n, x, 1, result)
    assert result[0] == pytest.approx(sqrt(squares), rel=1e-6)
    bench.call("isamax", n, x, 1, index)
    assert index[0] == n - 9


def scal(bench):
    vector = Dense(bench.count + 1001)
    x = bench.arena.output(vector, vector.marks())
    bench.call("sscal", vector.rows, 2.0, x, 1)
    return total(x.marks, x.marks)


def axpy(bench, increment=1):
    x = bench.arena.input(Dense(LONG), Dense(LONG).marks())
    y = bench.arena.output(Dense(LONG), marks_at([(LONG - 1, 0), (LONG - 5, 0)]))
    bench.call("saxpy", LONG, 1.0, x, increment, y, 1)
    return total(
        {(i if increment > 0 else LONG - 1 - i, 0): v for (i, _), v in x.marks.items()}, y.marks
    )


def axpy_dot(bench):
    x = bench.arena.input(Dense(LONG), Dense(LONG).marks())
    y, result = bench.arena.output(Dense(LONG), {(LONG - 5, 0): 3}), ffi.new("float *")
    bench.call("saxpy_dot", LONG, ffi.new("float *", 1), x, 1, y, 1, y, 1, result)
    expected = total(x.marks, y.marks)
    assert result[0] == sum(v * v for v in expected.values())
    return expected


def elementwise(bench):
    vector = Dense(bench.count + 1001)
    x = bench.arena.output(vector, vector.marks())
    bench.call("elementwise", scaling(vector.rows), ffi.new("float *", 2), x, ffi.NULL, ffi.NULL, x)
    return total(x.marks, x.marks)


def conversion(bench):
    x, y = (
        bench.arena.input(Dense(LONG), Dense(LONG).marks(), "e"),
        bench.arena.output(Dense(LONG), {}),
    )
    desc = scaling(LONG, a_type=lib.BLASGPU_TYPE_F16)
    bench.call("elementwise", desc, ffi.NULL, x, ffi.NULL, ffi.NULL, y)
    return x.marks


def factors(bench, storage, whole, rows, depth, cols=1, dtype="f"):
    """A, B and C for C = whole(A) B, and that product."""
    a = bench.arena.input(storage, storage.marks(), dtype)
    b = bench.arena.input(Dense(depth, cols), meeting(whole(a.marks), cols), dtype)
    return a, b, bench.arena.output(Dense(rows, cols), {}, dtype), product(whole(a.marks), b.marks)


def mirrored(a):
    return total(a, transposed(a))


def gemv(bench, trans="N", shape=None):
    m, n = shape or (bench.side() + 1, bench.side())
    op = (dict, m, n) if trans == "N" else (transposed, n, m)
    a, x, y, expected = factors(bench, Dense(m, n), *op)
    bench.call("sgemv", "by columns", trans, m, n, 1.0, a, m, x, 1, 0.0, y, 1)
    return expected


def gbmv(bench):
    diagonals, n = 512, bench.count // 512 + 9
    a, x, y, expected = factors(bench, UpperBand(diagonals, n), dict, n, n)
    bench.call(
        "sgbmv", "by columns", "N", n, n, 0, diagonals - 1, 1.0, a, diagonals, x, 1, 0.0, y, 1
    )
    return expected


def symv(bench):
    n = bench.side()
    a, x, y, expected = factors(bench, AboveDiagonal(n, n), mirrored, n, n)
    bench.call("ssymv", "by columns", "Upper", n, 1.0, a, n, x, 1, 0.0, y, 1)
    return expected


def spmv(bench):
    n = bench.side(2 * bench.count)
    a, x, y, expected = factors(bench, PackedAboveDiagonal(n), mirrored, n, n)
    bench.call("sspmv", "by columns", "Upper", n, 1.0, a, x, 1, 0.0, y, 1)
    return expected


def triangular(bench, name):
    is_packed, cols = name[2] == "p", bench.width if name.endswith("m") else 1
    n = bench.side(2 * bench.count if is_packed else None)
    storage = PackedAboveDiagonal(n) if is_packed else AboveDiagonal(n, n)
    a = bench.arena.input(storage, storage.marks())
    x = meeting(a.marks, cols)
    ax = total(x, product(a.marks, x))
    given, expected = (ax, x) if name[3] == "s" else (x, ax)
    b, matrix = bench.arena.output(Dense(n, cols), given), [a] if is_packed else [a, n]
    if name.endswith("m"):
        bench.call(name, "by columns", "Left", "Upper", "N", "Unit", n, cols, 1.0, *matrix, b, n)
    else:
        bench.call(name, "by columns", "Upper", "N", "Unit", n, *matrix, b, 1)
    return expected


def trsm_with_many_sides(bench):
    m, n = 32, bench.count // 32 + 9
    a = bench.arena.input(Dense(m, m), {(row, m - 1): 3 for row in range(m - 1)})
    x = Dense(m, n).marks()
    b = bench.arena.output(Dense(m, n), total(x, product(a.marks, x)))
    bench.call("strsm", "by columns", "Left", "Upper", "N", "Unit", m, n, 1.0, a, m, b, m)
    return x


def outer_factors(bench, storage, rows, cols, depth=1, dtype="f"):
    """Thin A and B, and a huge C on whose marks those of A B^T fall too."""
    c = bench.arena.output(storage, storage.marks(), dtype)
    a = bench.arena.input(Dense(rows, depth), marks_at((i, depth - 1) for i, _ in c.marks), dtype)
    b = bench.arena.input(Dense(cols, depth), marks_at((j, depth - 1) for _, j in c.marks), dtype)
    return a, b, c, total(c.marks, product(a.marks, transposed(b.marks)))


def ger(bench):
    n = bench.side()
    x, y, a, expected = outer_factors(bench, Dense(n, n), n, n)
    bench.call("sger", "by columns", n, n, 1.0, x, 1, y, 1, a, n)
    return expected


def spr(bench):
    n = bench.side(2 * bench.count)
    _, x, a, _ = outer_factors(bench, PackedAboveDiagonal(n), n, n)
    bench.call("sspr", "by columns", "Upper", n, 1.0, x, 1, a)
    return total(a.marks, upper(product(x.marks, transposed(x.marks))))


def syrk(bench):
    n, k = bench.side(), bench.width
    _, a, c, _ = outer_factors(bench, AboveDiagonal(n, n), n, n, k)
    bench.call("ssyrk", "by columns", "Upper", "N", n, k, 1.0, a, n, 1.0, c, n)
    return total(c.marks, upper(product(a.marks, transposed(a.marks))))


def symm(bench):
    m, n = bench.side(), bench.width
    a, b, c, expected = factors(bench, AboveDiagonal(m, m), mirrored, m, m, n)
    bench.call("ssymm", "by columns", "Left", "Upper", m, n, 1.0, a, m, b, m, 0.0, c, m)
    return expected


def omatcopy(bench):
    m, n = bench.side(LONG) + 1, bench.side(LONG)
    a, b = bench.arena.input(Dense(m, n), Dense(m, n).marks()), bench.arena.output(Dense(n, m), {})
    bench.call("somatcopy", "by columns", "T", m, n, 1.0, a, m, b, n)
    return transposed(a.marks)


def gemm(bench, letter="s", trans="N", shape=None):
    side = bench.side(LONG if letter == "d" else None)
    m, n, k = shape or (side, bench.width, side)
    storage, op = (Dense(m, k), dict) if trans == "N" else (Dense(k, m), transposed)
    a, b, c, expected = factors(bench, storage, op, m, k, n, DTYPES[letter])
    bench.call(
        f"{letter}gemm", "by columns", trans, "N", m, n, k, 1.0, a, storage.rows, b, k, 0.0, c, m
    )
    return expected


def gemm_with_huge_c(bench, letter="s"):
    n, k = bench.side(LONG if letter == "d" else None), bench.width
    a, b, c, expected = outer_factors(bench, Dense(n, n), n, n, k, DTYPES[letter])
    bench.call(f"{letter}gemm", "by columns", "N", "T", n, n, k, 1.0, a, n, b, n, 1.0, c, n)
    return expected


def batch(bench, m, n, letter="s"):
    """Square items of A, and one B for all."""
    count, dtype = LONG // (m * m) + 9, DTYPES[letter]
    a = bench.arena.input(Dense(m, m * count), Dense(m, m * count).marks(), dtype)
    b = bench.arena.input(Dense(m, n), marks_at((k % m, n - 1) for _, k in a.marks), dtype)
    c = bench.arena.output(Dense(m, n * count), {}, dtype)
    operands = (a, m, m * m, b, m, 0, 0.0, c, m, m * n)
    name = f"{letter}gemm_strided_batched"
    bench.call(name, "by columns", "N", "N", m, n, m, 1.0, *operands, count)
    return total(
        *({(i, k // m * n + n - 1): v * b.marks[k % m, n - 1]} for (i, k), v in a.marks.items())
    )
