"""The `elementwise` suite: operators of Arrays on the CPU back end, against NumPy's."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import pyblasgpu
from pyblasgpu._bench.data import normal_arrays
from pyblasgpu._bench.harness import Case, Run, Suite
from pyblasgpu._bench.precision import PRECISIONS, Matrix
from pyblasgpu._bench.suites.spellings import (
    NUMPY,
    NUMPY_LIBRARY,
    OURS,
    ArrayLibrary,
    Computation,
    Judge,
    close_to,
    spelling,
)

_SIDES = 320, 3200  # about 10^5 and 10^7 elements
_MEAN = 8  # of the normal data, which so has roots and reciprocals
_SAMPLE_SIDE = 64
_OTHER_TYPE = {"s": np.float64, "d": np.float32, "c": np.complex128}


def _expressions(type_name: str) -> dict[str, Callable[[Any, Any, Any], Any]]:
    """Each takes a library's module and two square arrays."""
    return {
        "a + b": lambda _, a, b: a + b,
        "a - b": lambda _, a, b: a - b,
        "a * b": lambda _, a, b: a * b,
        "a / b": lambda _, a, b: a / b,
        "a += b": lambda _, a, b: a.__iadd__(b),
        "2.5 * a": lambda _, a, b: 2.5 * a,
        "a + row": lambda _, a, b: a + b[0],
        "a + column": lambda _, a, b: a + b[:, :1],
        "a + b.T": lambda _, a, b: a + b.T,
        **({} if type_name == "c" else {"sqrt": lambda _, a, b: a**0.5}),
        "astype": lambda _, a, b: a.astype(_OTHER_TYPE[type_name]),
        "exp": lambda module, a, b: module.exp(a),
    }


def _draw(type_name: str, n: int) -> list[Matrix]:
    return [x + _MEAN for x in normal_arrays(type_name, (n, n), (n, n))]


def _oracle(expression: Callable[..., Any], type_name: str, a: Matrix, b: Matrix) -> Judge:
    at = np.linspace(0, len(a) - 1, _SAMPLE_SIDE).astype(int)
    exact = (x[np.ix_(at, at)].astype(PRECISIONS[type_name].exact) for x in (a, b))
    return close_to(expression(np, *exact), lambda computed: computed[np.ix_(at, at)])


def _cases(run: Run) -> Iterator[Case]:
    run.cleanup.enter_context(pyblasgpu.options(backend="cpu"))
    libraries = {OURS: ArrayLibrary(), NUMPY: NUMPY_LIBRARY}
    for name in _OTHER_TYPE:
        for n in run.sizes(_SIDES):
            for text, expression in _expressions(name).items():
                form, oracle = spelling(expression), partial(_oracle, expression, name)
                label, draw, peers = f"{name} {n} {text}", partial(_draw, name, n), {NUMPY: [form]}
                yield Computation(label, name, draw, oracle, form, peers).case(libraries, run)


SUITE = Suite(
    "operators on n x n Arrays, on the CPU back end",
    _cases,
    NUMPY,
    options=["sizes"],
    legend="A time includes making and freeing the result. The error is the largest in a sample, "
    "against higher precision, over the largest magnitude.",
)
