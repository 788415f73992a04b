"""Fused steps against the two calls of cuBLAS, and GEMM's epilogue against GEMM without it."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import pyblasgpu
from pyblasgpu import Array
from pyblasgpu._bench.data import Pair, normal, normal_arrays
from pyblasgpu._bench.foreign import CuBlas, ffi
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.suites.routine_families import routine_name
from pyblasgpu._bench.suites.spellings import (
    CUBLAS,
    OURS,
    TORCH,
    Call,
    Computation,
    Judge,
    Spelling,
    close_to,
    spelling,
    wide,
)

_LENGTHS = {"sd": (1 << 26, 1 << 22, 1 << 14), "cz": (1 << 24,)}
_GEMV_SIDES = 4096, 1024
_GEMMS = ("s", 4096), ("s", 1024), ("d", 4096)
_ALPHA = 0.5
_PIECE = 1 << 13  # of the oracle's sum, which stays in the cache
_ROWS_CHECKED = 8
_TRANSPOSE = 1  # a cublasOperation_t


def steps() -> Iterator[Computation]:
    for reduction in ("nrm2", "dot"):
        for names, lengths in _LENGTHS.items():
            yield from (_axpy(reduction, name, n) for name in names for n in lengths)
    yield from (_gemv(name, n) for name in "sd" for n in _GEMV_SIDES)
    yield from (_epilogue(name, n) for name, n in _GEMMS)


def _axpy(reduction: str, name: str, n: int) -> Computation:
    def oracle(x: Matrix, y: Matrix) -> Judge:
        pieces = (y[i : i + _PIECE] + _ALPHA * x[i : i + _PIECE] for i in range(0, n, _PIECE))
        square = sum(np.vdot(piece, piece).real for piece in map(wide, pieces))
        return close_to(square if reduction == "dot" else np.sqrt(square))

    def result_for(y: Array) -> Array:
        return pyblasgpu.zeros((), y.dtype if reduction == "dot" else np.finfo(y.dtype).dtype)

    def ours(_: Any, x: Array, y: Array) -> Call:
        return partial(getattr(pyblasgpu, "axpy_" + reduction), _ALPHA, x, y, out=result_for(y))

    def theirs(cublas: CuBlas, x: Array, y: Array) -> Call:
        dot = ["dot" if name in "sd" else "dotc", n, y, 1, y, 1]
        second = [*(dot if reduction == "dot" else ["nrm2", n, y, 1]), result_for(y)]
        return _two_calls(
            cublas, name, ["axpy", n, np.full(1, _ALPHA, y.dtype), x, 1, y, 1], second
        )

    label, draw = (
        f"{name} axpy, {reduction} 2^{n.bit_length() - 1}",
        partial(normal_arrays, name, (n,), (n,)),
    )
    peers = {CUBLAS: [Spelling("two calls", theirs)]}
    return Computation(label, name, draw, oracle, [Spelling("axpy_" + reduction, ours)], peers)


def _gemv(name: str, n: int) -> Computation:
    def draw() -> Pair:
        a, x = normal_arrays(name, (n, n), (n,))
        a.flat[:: n + 1] += np.sqrt(n)  # or the result might cancel to nothing
        return a, x

    def ours(_: Any, a: Array, x: Array) -> Call:
        result = pyblasgpu.zeros((), x.dtype)
        return partial(pyblasgpu.gemv_dot, 1.0, a, x, 0.0, x.copy(), out=result)

    def theirs(cublas: CuBlas, a: Array, x: Array) -> Call:
        y, one, zero = x.copy(), np.ones(1, x.dtype), np.zeros(1, x.dtype)
        gemv = ["gemv", _TRANSPOSE, n, n, one, a, n, x, 1, zero, y, 1]
        return _two_calls(cublas, name, gemv, ["dot", n, x, 1, y, 1, pyblasgpu.zeros((), x.dtype)])

    return Computation(
        f"{name} gemv, dot {n}",
        name,
        draw,
        lambda a, x: close_to(x @ (wide(a) @ x)),
        [Spelling("gemv_dot", ours)],
        {CUBLAS: [Spelling("two calls", theirs)]},
    )


def _epilogue(name: str, n: int) -> Computation:
    def top(x: Matrix) -> Matrix:
        return x[:_ROWS_CHECKED]

    plain = spelling("a @ b alone", lambda _, a, b, bias: a @ b)
    torch = [
        spelling("addmm, relu_", lambda xp, a, b, bias: xp.addmm(bias, a, b).relu_()),
        spelling("_addmm_activation", lambda xp, a, b, bias: xp._addmm_activation(bias, a, b)),
    ]
    return Computation(
        f"{name} gemm, bias, ReLU {n}",
        name,
        lambda: (*normal_arrays(name, (n, n), (n, n)), normal(name, (n,), seed=3)),
        lambda a, b, bias: close_to(np.maximum(wide(top(a)) @ b + bias, 0), top),
        [spelling("matmul", lambda xp, a, b, bias: xp.matmul(a, b, bias=bias, activation="relu"))],
        {
            OURS: [plain._replace(oracle=lambda a, b, _: close_to(wide(top(a)) @ b, top))],
            TORCH: torch,
        },
    )


def _two_calls(cublas: CuBlas, name: str, *steps: list[Any]) -> Call:
    """Each step is a family and its arguments. The very last of those receives the result."""

    def passed(x: Any) -> Any:
        if isinstance(x, Array):
            return ffi.cast("void *", x.__cuda_array_interface__["data"][0])
        return ffi.from_buffer(x) if isinstance(x, np.ndarray) else x

    def bind(handle: Any, family: str, *arguments: Any) -> Call:
        function = f"cublas{routine_name(family, name).capitalize()}_v2"
        return cublas.bind(function, handle, *map(passed, arguments))

    first, second = bind(cublas.handle, *steps[0]), bind(cublas.device_mode_handle, *steps[1])

    def call() -> Any:
        first()
        second()
        return steps[-1][-1]  # `steps` also keeps every array alive

    return call
