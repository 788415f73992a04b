"""A capture hears of every Array whose memory a call uses. This needs no GPU."""

import numpy as np
import pytest
from python.routine_calls import ROUTINES, Call

import pyblasgpu
from pyblasgpu import Array, asarray, blas, dot, exp, matmul, norm, vdot
from pyblasgpu._core.recording import Recording
from pyblasgpu._core.scope import Scope

# Each uses all its arguments: matrices a and b, vectors x, y and z, and numbers s and t.
CALLS = [
    lambda x, y: x + y,
    lambda x: 2 - x,
    lambda x, s: x.__imul__(s),
    lambda x: -x,
    lambda s: abs(s),
    lambda x: x.__ipow__(0.5),
    lambda x: x.astype("f"),
    lambda x: x.__setitem__(..., 1),
    lambda a, x: a.__setitem__(0, x),
    lambda a, b: a @ b,
    lambda a, x, y: matmul(a, x, y),
    lambda a, b, x: matmul(a, b, bias=x),
    lambda x, y: dot(x, y),
    lambda a, s: dot(a, s),
    lambda a, b: vdot(a.T[::2], b[::2]),
    lambda x: norm(x, np.inf),
    lambda x, y: exp(x, y),
    lambda x, y, z: pyblasgpu.where(x, y, z),
    lambda a: a.sum(0),
    lambda a: a.cumsum(1),
    lambda x: x[[0, 2]],
    lambda x, y: x.__setitem__([0, 2, 1], y),
    lambda x, y, s: x.__setitem__(y > 0, s),
    lambda x, y, s: blas.daxpy(x, y, a=s),
    lambda a, x, y, s, t: blas.dgemv(s, a, x, t, y, overwrite_y=1),
    lambda a, b, s: blas.dgemm(s, a, b),
    lambda x, y, z, s, t: pyblasgpu.axpy_dot(s, x, y, z, out=t),
    lambda x, y, s: pyblasgpu.axpy_nrm2(s, x, y),
    lambda a, x, y, s, t: pyblasgpu.gemv_dot(s, a, x, t, y),
]
SHAPES = {"a": (3, 3), "b": (3, 3), "x": 3, "y": 3, "z": 3, "s": (), "t": ()}


def assert_all_are_noted(function, arguments):
    owners = {id(x._owner) for x in arguments.values() if isinstance(x, Array)}
    for _ in range(2):  # the second call is of a familiar form
        recording = Recording()
        with Scope(recording.begin):
            result = function(**arguments)
        assert set(recording.earlier) == owners
        if isinstance(result, Array):
            assert id(result._owner) in {*owners, *recording.allocated}


@pytest.mark.parametrize("function", CALLS)
def test_operators_products_and_short_ways(backend, function):
    names = function.__code__.co_varnames
    assert_all_are_noted(function, {name: asarray(np.ones(SHAPES[name])) for name in names})


@pytest.mark.parametrize(
    "name", [x for x in ROUTINES if x[0] in "dzi" and "rotg" not in x and "rotmg" not in x]
)
def test_every_family_of_blas(backend, name):
    call = Call(name, 0, range(2, 5))
    arguments = {
        key: asarray(x) if isinstance(x, np.ndarray) else x for key, x in call.arguments.items()
    }
    assert_all_are_noted(call.function, arguments)
