"""NumPy's own functions on Arrays: ours run on the device, and masks serve host code."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from python.helpers import normal
from python.twins import assert_same, needs_new_numpy

import pyblasgpu
from pyblasgpu import asarray, last_kernel

pytestmark = needs_new_numpy

HOST = np.arange(12.0).reshape(3, 4)


@pytest.mark.parametrize(
    "program",
    [
        lambda x: np.exp(x - np.max(x, axis=1, keepdims=True)).sum(0),
        lambda x: np.sqrt(np.mean(np.power(np.abs(x), 3), 0)) + np.arctan2(x, 2),
        lambda x: np.where(x > 0, x, 0.1 * HOST),
        lambda x: np.clip(x, a_min=0, a_max=None) @ np.transpose(np.ones_like(x)),
        lambda x: np.dot(HOST, x.T) - HOST @ x.T / np.float32(2),
        lambda x: np.multiply(HOST, x, out=np.zeros_like(x)),
        lambda x: np.argmin(np.cumsum(x, axis=1), axis=0),
        lambda x: np.linalg.solve(x[:, :3] + 9 * np.eye(3), x),
    ],
)
def test_a_numpy_program_runs_on_the_device(backend, program):
    a = normal(3, 4, dtype="d")
    assert_same(program(asarray(a)), program(a), 16, 10)
    assert last_kernel().startswith(backend)


def test_a_class_that_asks_the_array_itself_leaves_an_operator_to_it(backend):
    assert_same(np.ma.array(HOST) - asarray(HOST[0]), HOST - HOST[0])
    assert_same(np.float32(2) * (asarray(HOST) > 3), np.float32(2) * (HOST > 3))


def test_questions_about_an_array_have_host_answers(backend):
    for xp, x in itertools.product((np, pyblasgpu), (asarray(HOST), asarray(HOST) > 3)):
        assert (xp.shape(x), xp.ndim(x), xp.size(x, 1), xp.iscomplexobj(x)) == ((3, 4), 2, 4, False)
    assert isinstance(x, pyblasgpu.ndarray) and pyblasgpu.asnumpy(HOST) is HOST
    assert_array_equal(pyblasgpu.asnumpy(x), HOST > 3, strict=True)


def test_scipys_error_function_is_ours(backend):
    erf = pytest.importorskip("scipy.special").erf
    assert_same(erf(asarray(HOST)), erf(HOST), 4)


def assigned(mask):
    host = HOST.copy()
    host[mask] = -1
    return host


def narrowed(mask):
    host = HOST > 3
    host &= mask
    return host


@pytest.mark.parametrize(
    "use",
    [
        lambda mask: HOST[mask],
        lambda mask: HOST[mask[:, 0], 1:],
        lambda mask: HOST[~mask & (HOST > 2)],
        lambda mask: HOST[mask[0, 0]],
        lambda mask: HOST * mask,
        lambda mask: np.where(mask, HOST, 0),
        lambda mask: np.add(HOST, 1, out=HOST.copy(), where=mask),
        lambda mask: np.concatenate([mask, mask]),
        lambda mask: np.sum(mask, axis=(0, 1)),
        lambda mask: np.logical_or.reduce(mask),
        lambda mask: np.ma.array(HOST, mask=mask).sum(),
        assigned,
        narrowed,
        np.all,
        np.any,
        np.count_nonzero,
        np.nonzero,
        np.asarray,
    ],
)
def test_a_comparison_serves_host_code_as_numpys_does(backend, use):
    a = normal(3, 4)
    result, expected = use(asarray(a) > 0), use(a > 0)
    assert type(result) is type(expected)
    assert_array_equal(result, expected, strict=True)


def test_a_comparison_is_a_condition(backend):
    x = asarray([1.0, 2.0])
    assert (x == x).all() and not (x > 2).any() and all(x > 0) and x[0] < 2 and x[1] in [3, 2]
    assert x[0] / 3 == pytest.approx(1 / 3) and sum(v > 1 for v in x) == 1
    assert max(x) == 2 and [v.item() for v in sorted(-x)] == [-2, -1]


def test_a_write_to_a_mask_is_never_lost(backend):
    mask = pyblasgpu.zeros(2, bool)
    assert np.logical_not(mask, out=mask) is mask and mask.all()
    for write in (lambda: np.copyto(mask, False), lambda: np.asarray(mask, copy=False)):
        with pytest.raises(ValueError, match=r"read-only|only from a copy"):
            write()
    with pytest.raises(TypeError):
        np.logical_and.at(mask, [0], False)


@pytest.mark.parametrize(
    "function",
    [
        np.asarray,
        np.fft.fft,
        np.cbrt,
        np.add.reduce,
        np.histogram,
        np.emath.sqrt,
        lambda x: np.sum(x, where=True),
        lambda x: np.exp(x, where=False),
        lambda x: HOST[x.astype(int)],
    ],
)
def test_no_other_values_are_copied_implicitly(backend, function):
    with pytest.raises(TypeError):
        function(asarray([1.0, 2.0]))
