"""Runs float32 products in every layout, and checks which kernel served them."""

import itertools

import numpy as np
from numerics.kernels import assert_kernel_ran
from numerics.shapes import assert_equal

import pyblasgpu

# m, n, k. No side is a multiple of a tile, and the 9 x 9 tiles cannot all be paired.
TUNED = (1033, 1030, 1057)


def line_share(shape, rows=(), columns=()):
    """The share of a result's elements that lie in one of these rows or columns."""
    return 1 - (1 - len(rows) / shape[0]) * (1 - len(columns) / shape[1])


def layouts(a, b):
    """Yields a name and the two operands, for C and Fortran order of each."""
    ordered = [{order: np.asarray(x, order=order) for order in "CF"} for x in (a, b)]
    for first, second in itertools.product("CF", repeat=2):
        yield f"A in {first} order, B in {second} order", ordered[0][first], ordered[1][second]


def tuned_products(backend, a, b, fallback):
    """Yields a name and A B for each of the layouts, after checking the kernel that ran."""
    for name, left, right in layouts(a, b):
        result = pyblasgpu.matmul(left, right)
        assert_kernel_ran(backend, (*result.shape, len(b)), fallback=fallback)
        yield name, result


def assert_within(backend, a, b, fallback, oracle, bound):
    """In every layout, the worst scaled error is at most `bound` units of roundoff."""
    for name, result in tuned_products(backend, a, b, fallback):
        error = oracle.worst_error(result)
        assert error <= bound, f"{name}: the scaled error is {error:.3g}u, above {bound}u"


def assert_exactly(backend, a, b, fallback, expected):
    for name, result in tuned_products(backend, a, b, fallback):
        assert_equal(result, expected, name)
