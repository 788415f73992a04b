"""Fused steps against the two calls of cuBLAS, and GEMM's epilogue against GEMM without it."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import pyblasgpu
from pyblasgpu import Array
from pyblasgpu._bench import targets
from pyblasgpu._bench.cublas import CuBlas
from pyblasgpu._bench.data import normal, normal_arrays
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.resident.contest import Call, Case, Spelling, close_to, spelling, wide
from pyblasgpu._bench.resident.libraries import CUBLAS, OURS, TORCH
from pyblasgpu._bench.routines.families import routine_name
from pyblasgpu._core.library import ffi
from pyblasgpu._core.types import real_type

_LENGTHS = (targets.FUSED_LENGTH, 1 << 22, 1 << 14)
_COMPLEX_LENGTH = 1 << 24
_GEMV_SIDES = (4096, 1024)
_GEMM_SIDES = {"s": (4096, 1024), "d": (4096,)}
_ALPHA = 0.5
_PIECE = 1 << 13  # of the oracle's sum, which stays in the cache
_TRANSPOSE = 1  # a cublasOperation_t


def cases() -> Iterator[Case]:
    for reduction in ("nrm2", "dot"):
        for letter in "sdcz":
            lengths = _LENGTHS if letter in "sd" else [_COMPLEX_LENGTH]
            yield from (_axpy_case(reduction, letter, n) for n in lengths)
    for letter in "sd":
        yield from (_gemv_case(letter, n) for n in _GEMV_SIDES)
    for letter, sides in _GEMM_SIDES.items():
        yield from (_epilogue_case(letter, n) for n in sides)


def _axpy_case(reduction: str, letter: str, n: int) -> Case:
    def oracle(x: Matrix, y: Matrix) -> Any:
        pieces = (y[i : i + _PIECE] + _ALPHA * x[i : i + _PIECE] for i in range(0, n, _PIECE))
        square = sum(np.vdot(piece, piece).real for piece in map(wide, pieces))
        return close_to(square if reduction == "dot" else np.sqrt(square))

    def result_for(y: Array) -> Array:
        return pyblasgpu.zeros((), y.dtype if reduction == "dot" else real_type(y.dtype))

    def ours(_: Any, x: Array, y: Array) -> Call:
        return partial(getattr(pyblasgpu, "axpy_" + reduction), _ALPHA, x, y, out=result_for(y))

    def theirs(peer: CuBlas, x: Array, y: Array) -> Call:
        axpy = ["axpy", n, _on_host(_ALPHA, y), x, 1, y, 1]
        if reduction == "nrm2":
            return _two_calls(peer, letter, axpy, ["nrm2", n, y, 1, result_for(y)])
        dot = "dot" if letter in "sd" else "dotc"
        return _two_calls(peer, letter, axpy, [dot, n, y, 1, y, 1, result_for(y)])

    is_judged = (reduction, n) == ("nrm2", targets.FUSED_LENGTH)
    return Case(
        f"{letter} axpy, {reduction} 2^{n.bit_length() - 1}",
        letter,
        partial(normal_arrays, letter, (n,), (n,)),
        oracle,
        [Spelling("axpy_" + reduction, ours)],
        {CUBLAS: [Spelling("two calls", theirs)]},
        {CUBLAS: targets.FUSED_SPEEDUP} if is_judged else {},
    )


def _gemv_case(letter: str, n: int) -> Case:
    def draw() -> tuple[Matrix, Matrix]:
        a, x = normal_arrays(letter, (n, n), (n,))
        a.flat[:: n + 1] += np.sqrt(n)  # or the result might cancel to nothing
        return a, x

    def ours(_: Any, a: Array, x: Array) -> Call:
        return partial(
            pyblasgpu.gemv_dot, 1.0, a, x, 0.0, x.copy(), out=pyblasgpu.zeros((), x.dtype)
        )

    def theirs(peer: CuBlas, a: Array, x: Array) -> Call:
        y, one, zero = x.copy(), _on_host(1, x), _on_host(0, x)
        gemv = ["gemv", _TRANSPOSE, n, n, one, a, n, x, 1, zero, y, 1]
        dot = ["dot", n, x, 1, y, 1, pyblasgpu.zeros((), x.dtype)]
        return _two_calls(peer, letter, gemv, dot)

    return Case(
        f"{letter} gemv, dot {n}",
        letter,
        draw,
        lambda a, x: close_to(x @ (wide(a) @ x)),
        [Spelling("gemv_dot", ours)],
        {CUBLAS: [Spelling("two calls", theirs)]},
    )


def _epilogue_case(letter: str, n: int) -> Case:
    def ours(_: Any, a: Array, b: Array, bias: Array) -> Array:
        return pyblasgpu.matmul(a, b, bias=bias, activation="relu")

    def first_rows_are(rows: Matrix) -> Any:
        return lambda computed: close_to(rows)(computed[: len(rows)])

    plain = spelling(
        "a @ b alone", lambda _, a, b, bias: a @ b, lambda a, b, _: first_rows_are(wide(a[:8]) @ b)
    )
    torch = [
        spelling("addmm, relu_", lambda xp, a, b, bias: xp.addmm(bias, a, b).relu_()),
        spelling("_addmm_activation", lambda xp, a, b, bias: xp._addmm_activation(bias, a, b)),
    ]
    return Case(
        f"{letter} gemm, bias, ReLU {n}",
        letter,
        lambda: (*normal_arrays(letter, (n, n), (n, n)), normal(letter, (n,), seed=3)),
        lambda a, b, bias: first_rows_are(np.maximum(wide(a[:8]) @ b + bias, 0)),
        [spelling("matmul", ours)],
        {OURS.name: [plain], TORCH: torch},
    )


def _on_host(number: float, like: Array) -> Any:
    return ffi.from_buffer(np.full(1, number, like.dtype))


def _two_calls(peer: CuBlas, letter: str, *steps: list[Any]) -> Call:
    """Each step is a family and its arguments. The very last of those receives the result."""

    def bind(reduces: bool, family: str, *arguments: Any) -> Call:
        passed = [x._pointer if isinstance(x, Array) else x for x in arguments]
        function = f"cublas{routine_name(family, letter).capitalize()}_v2"
        return peer.bind(function, passed, scalars_on_device=reduces)

    first, second = bind(False, *steps[0]), bind(True, *steps[1])

    def call() -> Any:
        first()
        second()
        return steps[-1][-1]

    return call
