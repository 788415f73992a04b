"""The oracle that judges the results of bench, tune and burn."""

import math

import numpy as np
import pytest

from pyblasgpu._bench import data
from pyblasgpu._bench.oracle import Oracle, allowed_error
from pyblasgpu._bench.precision import PRECISIONS
from pyblasgpu._bench.product import Product

LEAST = 2.0**-149


@pytest.mark.parametrize(
    ("name", "roundoff"),
    [("s", 2**-24), ("d", 2**-53), ("c", 2**-24), ("z", 2**-53), ("h", 2**-11), ("bf16", 2**-8)],
)
def test_the_oracle_measures_in_units_of_roundoff(name, roundoff):
    precision = PRECISIONS[name]
    a, b = np.ones((300, 8), precision.working), np.ones((8, 5), precision.working)
    a[0, 0] = np.nan
    oracle = Oracle(Product(300, 5, 8, type=name), precision.narrow(a), precision.narrow(b))
    sample = oracle.sample.of(a @ b)
    assert oracle.worst_error(precision.narrow(sample)) == 0
    sample[0, -1, -1] *= 1 + 4 * roundoff
    assert oracle.worst_error(precision.narrow(sample)) == 4
    for row, value in ((0, 8.0), (1, np.nan)):
        spoiled = sample.copy()
        spoiled[0, row, 0] = value
        assert oracle.worst_error(precision.narrow(spoiled)) == math.inf


def test_the_oracle_for_double_is_more_precise_than_double():
    oracle = Oracle(Product(1, 1, 2, type="d"), np.array([1, 2.0**-55]), np.ones(2))
    assert oracle.worst_error(np.ones((1, 1, 1))) == 0.25


@pytest.mark.parametrize(
    "product",
    [
        Product(4, 4, 1 << 20),
        Product(16, 16, 4096, fast=True),
        Product(16, 16, 8192, type="bf16"),
    ],
    ids=lambda product: product.label,
)
def test_zeros_are_wrong_where_the_bound_is_loosest(product):
    oracle = Oracle(product, *data.normal_pair(product))
    zeros = np.zeros((product.m, product.n), product.precision.stored)
    assert oracle.worst_error(oracle.sample.of(zeros)) > allowed_error(product)


def test_bfloat16_rounds_to_nearest_even():
    values = np.array([1, 1 + 2**-8, 1 + 3 * 2**-8, -1 - 2**-8 - 2**-20], np.float32)
    assert PRECISIONS["bf16"].narrow(values).tolist() == [0x3F80, 0x3F80, 0x3F82, 0xBF81]


@pytest.mark.parametrize("type_name", "sc")
def test_underflow_is_no_error_but_a_lost_subnormal_is(type_name):
    product = Product(1, 1, 100, type=type_name)
    unit = 1 + 1j if type_name == "c" else 1

    def error_of_zero(term):
        a, b = (np.full(100, x * unit, product.precision.stored) for x in (2.0**-75, term * 2**75))
        return Oracle(product, a, b).worst_error(np.zeros((1, 1, 1), a.dtype))

    assert error_of_zero(0.49 * LEAST) == 0
    assert error_of_zero(LEAST) > allowed_error(product)


def test_only_normal_data_must_beat_the_promise_in_a_deep_product():
    deep = Product(1024, 1024, 131072)
    assert allowed_error(deep) < allowed_error(deep, is_normal_data=False) == deep.k + 32
