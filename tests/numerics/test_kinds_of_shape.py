"""Skinny, deep, ragged and batched products, in every type."""

import zlib

import numpy as np
import pytest
from numerics.calls import TRANSPOSES, Call, Spacing, random_call
from numerics.precisions import PRECISIONS
from numerics.shapes import check_every_element, check_rounding

pytestmark = pytest.mark.parametrize("precision", PRECISIONS, ids=str)

# m, n and k, after a count for a batch.
LARGE = {
    "tall": (2**16, 16, 16),
    "wide": (16, 2**16, 16),
    "deep-16": (16, 16, 2**20),
    "deep-256": (256, 256, 65536),
    "part-filled-wave-1536": (1536, 1536, 1536),
    "part-filled-wave-2304": (2304, 2304, 1024),
    "a-few-large-items": (2, 1025, 1031, 1027),
}
MODERATE = {
    "tall-ragged": (20001, 33, 7),
    "wide-ragged": (5, 20001, 35),
    "deep-ragged": (100, 70, 50000),
    "a-dot-product": (1, 1, 300001),
    "one-row": (1, 1501, 1203),
    "one-column": (1501, 1, 1203),
    "one-term": (1101, 903, 1),
    "a-few-terms": (2051, 1030, 9),
    "shallow": (1025, 1026, 127),
    "deep-items": (5, 17, 9, 9001),
    "tall-items": (7, 3001, 9, 17),
    "items-of-several-tiles": (21, 130, 140, 150),
}
ODD_SPACINGS = Spacing(1, 1, 3), Spacing(3, 2, 1), Spacing(5, 3, 2)


def generator_for(*key):
    return np.random.default_rng(zlib.crc32(repr([str(x) for x in key]).encode()))


@pytest.mark.sampled
@pytest.mark.parametrize("name", LARGE | MODERATE)
def test_dense_operands(backend, precision, name):
    shape, rng = (LARGE | MODERATE)[name], generator_for(precision, name)
    dense = {"on_device": True, "spacings": Call().spacings}
    check_every_element(backend, rng, precision, shape, random_call(rng, **dense))
    # The bound grows with k, so it says little there, and a shorter sum is split just the same.
    shape = (*shape[:-1], min(shape[-1], 2**14))
    check_rounding(backend, rng, precision, shape, random_call(rng, **dense))


@pytest.mark.parametrize("mode", ["standard", "strict"])
@pytest.mark.parametrize("name", MODERATE)
def test_odd_leading_dimensions_and_offsets(backend, precision, name, mode):
    rng = generator_for(precision, name, mode)
    call = random_call(rng, spacings=ODD_SPACINGS)
    check_every_element(backend, rng, precision, MODERATE[name], call, mode)


def test_a_large_ragged_product_at_odd_offsets(backend, precision):
    rng = generator_for(precision)
    call = random_call(rng, spacings=ODD_SPACINGS)
    check_every_element(backend, rng, precision, (1025, 1151, 1031), call)


@pytest.mark.parametrize("shape", [(4100, 16, 16), (16, 4100, 16), (16, 16, 16400)], ids=str)
def test_skinny_operands_with_every_transpose(backend, precision, shape):
    rng = generator_for(precision, shape)
    for transposes in TRANSPOSES:
        check_every_element(backend, rng, precision, shape, Call(False, transposes))


def check_batch(backend, rng, precision, m, n, k, mode="standard"):
    """The count is large enough to fill a GPU, and leaves the last block part-filled."""
    count = min(2**17 // (m * k + k * n + m * n), 5000) | 1
    for check in (check_every_element, check_rounding):
        check(backend, rng, precision, (count, m, n, k), random_call(rng), mode)


def test_batches_of_every_small_size(backend, precision):
    rng = generator_for(precision)
    for n in range(1, 71):
        check_batch(backend, rng, precision, n, n, n)


@pytest.mark.parametrize("n", [4, 8, 16, 32])
def test_dense_batches_that_fill_a_tiny_tile(backend, precision, n):
    rng = generator_for(precision, n)
    for transposes in ("NN", "NC", "CN", "TT"):
        check_every_element(
            backend, rng, precision, (2**18 // n**2, n, n, n), Call(False, transposes)
        )


@pytest.mark.parametrize("mode", ["standard", "strict"])
def test_batches_that_are_not_square(backend, precision, mode):
    rng = generator_for(precision, mode)
    for _ in range(20):
        m, n, k = np.exp(rng.uniform(0, np.log([71, 71, 300]))).astype(int).tolist()
        check_batch(backend, rng, precision, m, n, k, mode)
