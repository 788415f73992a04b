"""Matrices for pyblasgpu.linalg, the ways to pass them, and scaled residuals in long double."""

import numpy as np
import pytest
from python.helpers import normal

import pyblasgpu
from pyblasgpu import Array, asarray

THRESHOLD = 30  # LAPACK's
TYPES = ["f", "d", "F", "D"]


class Place:
    """Puts operands on the host or the device, and expects results there."""

    def __init__(self, name, backend):
        self.is_device, self.backend = name == "device", backend

    def put(self, x):
        """Keeps the layout of each matrix."""
        if not self.is_device:
            return x
        if np.ndim(x) > 1 and not x.flags.c_contiguous and x.swapaxes(-1, -2).flags.c_contiguous:
            return asarray(x.swapaxes(-1, -2)).mT
        return asarray(x)

    def get(self, result):
        if not self.is_device:
            assert isinstance(result, np.ndarray | np.generic)
            return result
        assert type(result) is Array and result.device.startswith(self.backend)
        return result.get()

    def assert_ran(self, dtype, *solvers):
        letter = "sdcz"[TYPES.index(np.dtype(dtype).char)]
        beginnings = tuple(f"{self.backend} {letter}{solver}" for solver in solvers)
        assert pyblasgpu.last_kernel().startswith(beginnings)


def by_columns(x):
    return x.swapaxes(-1, -2).copy().swapaxes(-1, -2)


LAYOUTS = [pytest.param(np.asarray, id="rows"), pytest.param(by_columns, id="columns")]


def adjoint(x):
    return x.conj().swapaxes(-1, -2)


def definite(*shape, dtype="d"):
    root = normal(*shape, dtype=dtype)
    return root @ adjoint(root) + np.eye(shape[-1], dtype=dtype)


def with_singular_values(m, n, values, dtype="d"):
    k = len(values)
    left, right = (np.linalg.qr(normal(rows, k, seed=rows, dtype=dtype))[0] for rows in (m, n))
    return ((left * values) @ adjoint(right)).astype(dtype)


def assert_product_is(left, right, wanted, dtype):
    """For each item, the residual is as small as that of a backward stable method."""
    left, right, wanted = (np.asarray(x, np.clongdouble) for x in (left, right, wanted))
    found = left @ right
    assert found.shape == np.broadcast_shapes(found.shape, wanted.shape)
    error, left_norm, right_norm = (abs(x).sum(-2).max(-1) for x in (found - wanted, left, right))
    assert np.all(error <= THRESHOLD * np.finfo(dtype).eps * left_norm * right_norm)


def assert_close(found, wanted, units=1e3):
    """Also in shape and type."""
    assert (found.shape, found.dtype) == (wanted.shape, wanted.dtype)
    scale = np.abs(wanted[np.isfinite(wanted)]).max(initial=0)
    np.testing.assert_allclose(found, wanted, 0, units * np.finfo(wanted.dtype).eps * scale)
