"""The `arrays` suite: elementwise functions and reductions that are limited by memory."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

import pyblasgpu
from pyblasgpu._bench.data import normal_arrays
from pyblasgpu._bench.harness import Case, Row, Run, Suite
from pyblasgpu._bench.operands import copy
from pyblasgpu._bench.precision import PRECISIONS, Matrix
from pyblasgpu._bench.suites.spellings import (
    OURS,
    ArrayLibrary,
    Computation,
    Judge,
    array_peer,
    close_to,
    spelling,
)
from pyblasgpu._bench.timing import ROUND_SECONDS, Job, take_turns

_SIDE, _SIDE_WITHOUT_GPU = 8192, 1024
_MEAN = 8  # of the normal data, which so has roots and logarithms
_SAMPLE_SIDE = 64
_AXES = {"of all": None, "axis 0": 0, "axis 1": 1}


class _Expression(NamedTuple):
    function: Callable[..., Any]  # of a library's module, two square arrays and a mask
    arrays: int  # how many of their size and type it must read or write
    masks: int = 0
    is_elementwise: bool = True


def _unary(name: str) -> _Expression:
    return _Expression(lambda xp, a, *_: getattr(xp, name)(a), 2)


def _reduction(name: str, axis: int | None) -> _Expression:
    def function(xp: Any, a: Any, *_: Any) -> Any:
        return getattr(xp.linalg if name == "norm" else xp, name)(a, axis=axis)

    return _Expression(function, 1, is_elementwise=False)


_EXPRESSIONS = {
    "a + b": _Expression(lambda xp, a, b, _: a + b, 3),
    "a / b": _Expression(lambda xp, a, b, _: a / b, 3),
    "2.5 * a": _Expression(lambda xp, a, b, _: 2.5 * a, 2),
    "a + row": _Expression(lambda xp, a, b, _: a + b[0], 2),
    "a + column": _Expression(lambda xp, a, b, _: a + b[0, :, None], 2),
    "a ** 2": _Expression(lambda xp, a, b, _: a**2, 2),
    "a < b": _Expression(lambda xp, a, b, _: a < b, 2, masks=1),
    "where": _Expression(lambda xp, a, b, mask: xp.where(mask, a, b), 3, masks=1),
    "maximum": _Expression(lambda xp, a, b, _: xp.maximum(a, b), 3),
    **{name: _unary(name) for name in ("abs", "sqrt", "exp", "log", "sin", "tanh")},
    **{
        f"{name} {where}": _reduction(name, axis)
        for name in ("sum", "mean", "max", "argmax", "norm")
        for where, axis in _AXES.items()
    },
}


def _draw(type_name: str, n: int) -> list[Matrix]:
    a, b = (x + _MEAN for x in normal_arrays(type_name, (n, n), (n, n)))
    return [a, b, a > b]


def _oracle(expression: _Expression, type_name: str, a: Matrix, b: Matrix, mask: Matrix) -> Judge:
    at = np.linspace(0, len(a) - 1, _SAMPLE_SIDE).astype(int)
    sample = np.ix_(at, at) if expression.is_elementwise else ...
    exact = PRECISIONS[type_name].exact
    second = b[sample].astype(exact) if expression.is_elementwise else None
    expected = expression.function(np, a[sample].astype(exact), second, mask[sample])
    if expected.dtype.kind == "f":
        return close_to(expected, lambda computed: computed[sample])

    def judge_exactly(computed: Matrix) -> float:
        if not np.array_equal(computed[sample], expected):
            raise RuntimeError("the result is wrong")
        return 0

    return judge_exactly


def _copy_seconds(size: int, rounds: int) -> float:
    """The time for each byte that a copy within the device reads or writes."""
    target, source = (pyblasgpu.ones(size, np.uint8) for _ in range(2))
    job = Job(partial(copy, target._pointer, source._pointer, size))
    return take_turns({"copy": job.turn_of(ROUND_SECONDS)}, rounds)["copy"] / (2 * size)


def _with_rates(case: Case, moved: int, copy_seconds: float) -> Iterator[Row]:
    for row in case.measure():
        share = moved * copy_seconds / row.ours.seconds
        yield row._replace(details={**row.details, "copy_share": share}, moved_bytes=moved)


def _cases(run: Run) -> Iterator[Case]:
    peer, library = array_peer(run)
    libraries, draw = {OURS: ArrayLibrary(), peer: library}, lru_cache(1)(_draw)
    for n in run.sizes([_SIDE], [_SIDE_WITHOUT_GPU]):
        for name in filter(run.wants, "sd"):
            size = n * n * PRECISIONS[name].itemsize
            seconds = _copy_seconds(size, run.rounds)
            run.notes.append(f"A copy of {name} {n} ran at {1e-9 / seconds:.0f} GB/s.")
            for text, expression in _EXPRESSIONS.items():
                form, oracle = spelling(expression.function), partial(_oracle, expression, name)
                label, data = f"{name} {n} {text}", partial(draw, name, n)
                computation = Computation(label, name, data, oracle, form, {peer: [form]})
                moved = expression.arrays * size + expression.masks * n * n
                measure = partial(_with_rates, computation.case(libraries, run), moved, seconds)
                yield Case(label, name, measure)


SUITE = Suite(
    "elementwise functions and reductions of n x n Arrays",
    _cases,
    "peer",
    options=["sizes"],
    columns={"peer_library": "peer", "copy_share": "of copy"},
    legend="A time includes making and freeing the result. GB/s counts the bytes that must be read "
    "and written. The error is the largest against higher precision, over the largest magnitude.",
)
