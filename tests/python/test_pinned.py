"""Pinned host arrays, and what crosses the link."""

import gc
import itertools

import numpy as np
import pytest
from c.installation import NO_GPU
from python.helpers import assert_product, assert_ran, factors, normal, output_of, run_python
from python.storage import swapped

from pyblasgpu import (
    as_pinned,
    asarray,
    last_transfer,
    matmul,
    options,
    pinned_empty,
    pinned_zeros,
)
from pyblasgpu._core import memory as _memory
from pyblasgpu.blas import sgemm

# No side needs padding, so the bytes on the link are exactly those of the matrices.
M, N, K = SIZES = 1280, 1536, 1024
A_BYTES, B_BYTES, C_BYTES = 4 * M * K, 4 * K * N, 4 * M * N


@pytest.mark.parametrize("shape", [5, (), (3, 4), [2, np.int8(3), 4], (0, 3)], ids=str)
@pytest.mark.parametrize("order", "CF")
def test_they_are_ordinary_arrays(backend, shape, order):
    pinned_empty(shape, np.int16).fill(7)  # so that recycled memory is not zero by chance
    x, expected = pinned_zeros(shape, np.int16, order), np.zeros(shape, np.int16, order)
    assert type(x) is np.ndarray and x.flags.behaved and x.strides == expected.strides
    np.testing.assert_array_equal(x, expected, strict=True)
    assert pinned_empty(shape).dtype == np.float32


def test_as_pinned_copies(backend):
    x = normal(3, 4)
    for source in (x, swapped(x), asarray(x), np.repeat(x, 2, axis=1)[:, ::2]):
        np.testing.assert_array_equal(as_pinned(source), x, strict=True)
    np.testing.assert_array_equal(as_pinned([1, 2], "f4"), np.float32([1, 2]), strict=True)
    assert as_pinned(x.T).strides == x.T.strides
    pinned = as_pinned(x)
    assert not np.shares_memory(as_pinned(pinned), pinned)


def test_products_of_every_type(backend, compute):
    a, b = factors(5, 7, 3, compute)
    out = matmul(as_pinned(a), as_pinned(asarray(b)), pinned_zeros((5, 7), compute))
    assert_product(out, a, b, compute=compute)
    assert_ran(backend, compute=compute)


def test_memory_is_freed_with_the_last_view(backend, monkeypatch):
    statuses, free = [], _memory._free
    monkeypatch.setattr(_memory, "_free", lambda memory: statuses.append(free(memory)))
    view = pinned_zeros((100, 100))[10:].T
    gc.collect()
    assert statuses == [] and not view.any()
    del view
    assert statuses == [0]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ([(2, -1)], ValueError, r"pinned_empty: shape is \(2, -1\)"),
        ([2.5], TypeError, "pinned_empty: shape must be an integer"),
        ([None], TypeError, "pinned_empty: shape must be an integer"),
        ([2, object], TypeError, "pinned_empty: dtype must be numeric"),
        ([2, "single precision"], TypeError, "pinned_empty: dtype must be numeric"),
        ([2, "f4", "K"], ValueError, "pinned_empty: order is 'K'"),
        ([2**58], MemoryError, "memory"),
        ([(2**40, 2**40)], MemoryError, "would need"),
    ],
)
def test_bad_arguments(backend, arguments, error, message):
    with pytest.raises(error, match=message):
        pinned_empty(*arguments)
    assert not pinned_zeros(3).any()


def test_without_a_gpu_they_are_in_ordinary_memory():
    script = """
import pyblasgpu as gpu
a = gpu.as_pinned([[1, 2], [3, 4]], "f4")
print(gpu.matmul(a, a, gpu.pinned_empty((2, 2))).sum(), *gpu.last_transfer())
"""
    process = run_python("-c", script, BLASGPU_BACKEND="auto", **NO_GPU)
    assert output_of(process) == "54.0 0 0 0\n"


FORK = """
import os, signal, sys
import pyblasgpu

a = pyblasgpu.pinned_zeros((1024, 1024))
a += 1
pyblasgpu.matmul(a, a)
if os.fork() == 0:
    signal.alarm(60)  # a hang must not outlive the test
    with pyblasgpu.options(backend="auto"):
        print(pyblasgpu.matmul(a, a).min(), pyblasgpu.last_kernel().split()[0], flush=True)
    a += 1
    del a
    sys.exit()
assert os.wait()[1] == 0
a += 2
print(pyblasgpu.matmul(a, a).min(), pyblasgpu.last_kernel().split()[0])
"""


def test_a_forked_child_has_its_own_copy(backend):
    process = run_python("-c", FORK, BLASGPU_BACKEND=backend)
    assert output_of(process) == f"1024.0 cpu\n9216.0 {backend}\n"


@pytest.mark.parametrize("limit", ["none", "8M"])
@pytest.mark.parametrize("orders", ["CCC", "FFF", "CFC", "FCF"])
def test_pinned_arrays_go_directly_and_give_the_same_bits(gpu, orders, limit):
    a, b, out = map(np.asarray, (*factors(*SIZES), normal(M, N)), [None] * 3, orders)
    pinned = [as_pinned(x) for x in (a, b, out)]
    with options(memory_limit=limit):
        matmul(a, b, out)
        pageable = last_transfer()
        matmul(*pinned)
    assert_ran(gpu, SIZES if limit == "none" else (0,))
    assert pageable.staged_bytes == pageable.uploaded_bytes + pageable.downloaded_bytes > 0
    assert last_transfer() == pageable._replace(staged_bytes=0)
    np.testing.assert_array_equal(pinned[2], out)
    assert_product(out, a, b)


def test_each_operand_is_staged_only_if_it_is_pageable(gpu):
    a, b = factors(*SIZES)
    expected = matmul(a, b)
    for pins in itertools.product((False, True), repeat=3):
        pairs = list(zip((a, b, normal(M, N)), pins, strict=True))
        out = matmul(*(as_pinned(x) if pin else x for x, pin in pairs))
        assert last_transfer().staged_bytes == sum(x.nbytes for x, pin in pairs if not pin)
        np.testing.assert_array_equal(out, expected)


def test_a_pinned_view_keeps_its_padding(gpu):
    a, b = factors(*SIZES)
    memory = as_pinned(np.full((M + 2, N + 7), np.nan, np.float32))
    out = matmul(as_pinned(a), as_pinned(b), memory[1:-1, 3:-4])
    assert last_transfer().staged_bytes == 0
    assert_product(out, a, b)
    assert np.isnan(memory).sum() == memory.size - out.size


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("beta", [0, 2])
def test_floats_cross_the_link_once_and_c_only_if_it_is_read(gpu, beta, dtype):
    a, b, c = (x.astype(dtype) for x in (*factors(*SIZES), normal(M, N)))
    result = sgemm(1, a, b, beta, np.asfortranarray(c), overwrite_c=1)
    assert last_transfer()[:2] == (A_BYTES + B_BYTES + (C_BYTES if beta else 0), C_BYTES)
    assert_ran(gpu, SIZES)
    assert_product(result, a, b, 1, beta, c)


def test_every_type_goes_directly_and_crosses_the_link_once(gpu, compute):
    a, b = map(as_pinned, factors(*SIZES, compute))
    out = matmul(a, b, pinned_empty((M, N), compute))
    assert last_transfer() == (a.nbytes + b.nbytes, out.nbytes, 0)
    assert_ran(gpu, SIZES, compute)
    assert_product(out, a, b, compute=compute)


def test_a_double_output_comes_down_as_floats(gpu):
    a, b = factors(*SIZES)
    out = matmul(asarray(a), b, np.empty((M, N)))
    assert last_transfer()[:2] == (B_BYTES, C_BYTES)
    assert_product(out, a, b)
