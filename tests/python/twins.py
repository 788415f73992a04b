"""Random arrays that lie alike on the host and the device, and NumPy as the oracle for both."""

import warnings

import numpy as np
import pytest

from pyblasgpu import Array, asarray

INTEGERS, FLOATS, COMPLEX = "?bBhHiIlL", "efd", "FD"
REALS = INTEGERS + FLOATS
CODES = REALS + COMPLEX
ERRORS = (IndexError, OverflowError, TypeError, ValueError, ZeroDivisionError)

needs_new_numpy = pytest.mark.skipif(
    np.lib.NumpyVersion(np.__version__) < "2.3.0", reason="needs the rules of NumPy 2.3"
)


def pick(random, choices):
    return choices[random.integers(len(choices))]


def random_shape(random, most_axes=4):
    lengths = random.choice([0, 1, 1, 2, 2, 3, 3, 3, 4, 4, 5, 5], random.integers(most_axes + 1))
    return tuple(map(int, lengths))


def narrower(random, shape):
    """One that broadcasts to the shape."""
    return tuple(n if random.random() < 0.7 else 1 for n in shape[random.integers(2) :])


def random_values(random, shape, code, odd=True):
    """The odd ones are the ends of an integer's range, infinities, NaN and -0."""
    dtype = np.dtype(code)
    if dtype.kind == "b":
        return np.asarray(random.random(shape) < 0.5)
    if dtype.kind in "iu":
        low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
        usual = random.integers(max(low, -9), 10, shape, dtype)
        others = np.array([low, high, high - 1, high // 3, low // 5, 64], dtype)
    else:
        real, imaginary = 2 * random.standard_normal((2, *shape))
        usual = np.asarray(real + 1j * imaginary if dtype.kind == "c" else real, dtype)
        others = [1, -1, 2] + [0, -0.0, 0.5, 2.5, np.inf, -np.inf, np.nan] * (dtype.kind == "f")
        others = np.array(others, dtype) * (1 + 0.5j if dtype.kind == "c" else 1)
    return np.where(random.random(shape) < 0.25 * odd, random.choice(others, shape), usual)


def twins(random, shape, code, odd=True):
    """Returns an ndarray and an Array with the same values and strides, which are random too."""
    order, steps = random.permutation(len(shape)), random.choice([1, 1, 1, -1, 2], len(shape))
    if random.random() < 0.4:
        order, steps = np.arange(len(shape)), np.ones(len(shape), int)
    stored = random_values(random, tuple(shape[i] * abs(steps[i]) for i in order), code, odd)
    key = (*(slice(None, None, int(step)) for step in steps), ...)
    return tuple(x.transpose(np.argsort(order))[key] for x in (stored, asarray(stored)))


def assert_same(result, expected, roundings=0, scale=0, context=None):
    """Checks the class, type and shape too. Floats may be off by roundings of `scale` or more."""
    if isinstance(expected, tuple):
        assert type(result) is tuple
        for ours, theirs in zip(result, expected, strict=True):
            assert_same(ours, theirs, roundings, scale, context)
        return
    assert type(result) is Array, context
    values, expected = result.get(), np.asarray(expected)
    assert (values.dtype, values.shape) == (expected.dtype, expected.shape), context
    with np.errstate(all="ignore"):
        is_right = (values == expected) | ((values != values) & (expected != expected))
        if roundings and expected.dtype.kind in "fc":
            limits = np.finfo(expected.dtype)
            size = np.maximum(abs(expected.astype("D")), scale) + float(limits.tiny)
            is_right |= np.isfinite(expected) & (
                abs(values - expected.astype("D")) <= roundings * float(limits.eps) * size
            )
    assert is_right.all(), (context, values[~is_right], expected[~is_right])


def assert_agree(ours, theirs, roundings=0, scale=0, context=None):
    """Calls both. Where NumPy refuses, our error must be of the same kind. Says if it did not."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            expected = theirs()
    except ERRORS as error:
        try:
            ours()
        except next(kind for kind in ERRORS if isinstance(error, kind)):
            return False
        pytest.fail(f"only NumPy raises {error!r} for {context}")
    assert_same(ours(), expected, roundings, scale, context)
    return True
