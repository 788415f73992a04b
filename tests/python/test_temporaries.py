"""No call makes a full-size copy in host memory, unless its result would overwrite an input."""

import itertools

import numpy as np
import pytest
from python.helpers import (
    assert_product,
    assert_ran,
    factors,
    normal,
    output_of,
    run_python,
    traced,
)
from python.storage import CONVERTED, IN_PLACE, STORAGE, swapped

from pyblasgpu import as_pinned, asarray, matmul
from pyblasgpu.blas import sgemm

M, N, K = 301, 333, 707  # the smallest matrix has 400 kB
BOOKKEEPING = 100_000  # bytes, which includes cffi's parsing of a type at its first use


@pytest.mark.parametrize("storage", IN_PLACE)
def test_what_the_core_can_address_is_not_copied(backend, storage):
    a, b, out = map(IN_PLACE[storage], (*factors(M, N, K), normal(M, N)))
    assert traced(matmul, a, b, out)[1] < BOOKKEEPING
    assert_product(out, a, b)
    out[...] = np.nan
    assert traced(matmul, b.T, a.T, out.T)[1] < BOOKKEEPING
    assert_product(out, a, b)


@pytest.mark.parametrize("place", [np.asarray, asarray], ids=["host", "device"])
@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint16, np.float16])
def test_other_types_are_not_copied(backend, place, dtype):
    a, b = np.abs(4 * normal(M, K)).astype(dtype), np.broadcast_to(normal(N), (K, N))
    out = place(np.empty((M, N), np.float64))
    assert traced(matmul, place(a), b, out)[1] < BOOKKEEPING
    assert_product(out.get() if place is asarray else out, a, b)


@pytest.mark.parametrize("storage", CONVERTED)
@pytest.mark.parametrize("which", ["a", "b", "o", "ab", "ao", "bo", "abo"])
def test_the_rest_is_converted_in_blocks(backend, block_bytes, storage, which):
    plain = zip("abo", (*factors(M, N, K), normal(M, N)), strict=True)
    a, b, out = (CONVERTED[storage](x) if name in which else x for name, x in plain)
    assert traced(matmul, a, b, out)[1] < (len(which) + 1) * block_bytes + BOOKKEEPING
    assert_product(out, a, b)
    assert_ran(backend)


@pytest.mark.parametrize("dtype", [np.float16, np.complex64, np.longdouble])
def test_outputs_of_other_types_are_rounded_once(backend, block_bytes, dtype):
    """The sums are exact in float32, but float16 could not hold them on the way."""
    a, b = (np.rint(8 * x) for x in factors(M, N, K))
    out = np.full((M, N), np.nan, dtype)
    assert traced(matmul, swapped(a), b, out)[1] < 3 * block_bytes + BOOKKEEPING
    np.testing.assert_array_equal(out, (a @ b).astype(dtype))


@pytest.mark.parametrize("storage", [*STORAGE, "long-double"])
def test_sgemm_allocates_only_its_result(backend, block_bytes, storage):
    store = STORAGE.get(storage, np.longdouble)
    a, b, c = (store(x.astype(np.float64)) for x in (*factors(M, N, K), normal(M, N)))
    result, peak = traced(sgemm, 1.5, a, b, -2, c)
    assert peak < result.nbytes + BOOKKEEPING + (storage not in IN_PLACE) * 4 * block_bytes
    assert_product(result, a, b, 1.5, -2, c)
    np.testing.assert_array_equal(c, normal(M, N))


def test_beta_is_applied_once_across_blocks(backend, block_bytes):
    (a, b), c = factors(M, N, K), np.asfortranarray(normal(M, N))
    result, peak = traced(sgemm, 1.5, swapped(a), b, -2, c, overwrite_c=1)
    assert result is c and peak < 2 * block_bytes + BOOKKEEPING
    assert_product(c, a, b, 1.5, -2, normal(M, N))


# Each gives a and out as views of one array, such that no result overwrites another item's input.
HARMLESS_OVERLAPS = {
    "in-place": lambda x: (x, x),
    "in-place-fortran": lambda x: (np.asfortranarray(x),) * 2,
    "transposed": lambda x: (x.transpose(0, 2, 1), x),
    "interleaved": lambda x: (x[::2], x[::-2]),
}


@pytest.mark.parametrize("case", HARMLESS_OVERLAPS)
def test_a_batch_may_overlap_with_no_copy(backend, case):
    (a, out), b = HARMLESS_OVERLAPS[case](normal(40, 50, 50)), normal(50, 50)
    before = a.copy()
    assert traced(matmul, a, b, out)[1] < BOOKKEEPING
    assert_product(out, before, b)


def test_blocks_never_overwrite_an_input_that_is_still_needed(backend, block_bytes):
    x = normal(2, M, M)
    for a in (swapped(x), swapped(x[0])):
        before = a.copy()
        assert traced(matmul, a, a, a)[1] < a.nbytes + 3 * block_bytes + BOOKKEEPING
        assert_product(a, before, before)


@pytest.mark.parametrize("storage", STORAGE)
def test_copies_to_device_and_pinned_memory_convert_in_blocks(backend, block_bytes, storage):
    x = STORAGE[storage](normal(M, K))
    for make, dtype in itertools.product((asarray, as_pinned), (np.float32, np.float64)):
        array, peak = traced(make, x, dtype)
        assert peak < 5 * block_bytes  # NumPy's own buffers for casting included
        values = array.get() if make is asarray else array
        np.testing.assert_array_equal(values, x.astype(dtype), strict=True)


PEAK_MEMORY = """
import os, resource, sys
if os.fork():  # a peak survives exec, so this process starts with the test runner's
    sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
import numpy as np
import pyblasgpu

def peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024

# As float32, `a` would take 1 GB.
side = 2**14
a, b = np.broadcast_to(np.ones(side, "{dtype}"), (side, side)), np.ones((side, 8), np.float32)
pyblasgpu.matmul(a[:1024, :1024], a[:1024, :1024].astype(np.float32))
before = peak()
assert (pyblasgpu.matmul(a, b) == side).all()
print(peak() - before)
"""


@pytest.mark.parametrize("dtype", ["i1", ">f4"])
def test_the_whole_process_stays_small(backend, dtype):
    process = run_python("-c", PEAK_MEMORY.format(dtype=dtype), BLASGPU_BACKEND=backend)
    assert int(output_of(process)) < 300e6
