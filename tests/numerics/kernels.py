"""Which kernel may serve a product. Checks name a family of kernels, and never a tile."""

import functools

import pytest
from numerics.precisions import SINGLE

import pyblasgpu

SPLIT, FP64, WGMMA, TF32, THREE_M = "split-fp16", "fp64-mma", "wgmma", "wgmma-tf32", "fp64-mma-3m"
INT8 = "int8"
PLAIN = {"fma", "tiny"}
LEAST_TUNED_SIDE = 1024  # below it, a cost model chooses

PLAIN_MODES = {"strict": {"accuracy": "strict"}, "portable": {"kernels": "portable"}}
PRECISE_MODES = {"standard": {}, **PLAIN_MODES}
MODES = {**PRECISE_MODES, "fast": {"accuracy": "fast"}}

# What may be expected of the fallback share, besides an exact number.
RARE = "at most 2%"  # a random sum can cancel so far that its tiny entries might matter
FEW = "at most 0.1%"
SOME = "above 0"
A_PART = "above 0 and below 1"
ANY = "left to the kernel"


@functools.cache
def _gpu_is_hopper():
    return pyblasgpu.info()["devices"][0]["capability"][0] == 9


def on_hopper(backend):
    return backend == "cuda" and _gpu_is_hopper()


def _methods(backend, precision, mode, is_tuned):
    if backend != "cuda":
        return {"openblas" if backend == "cpu" else "clblast"}
    if mode in PLAIN_MODES or not on_hopper(backend):
        return PLAIN
    if precision.is_half:
        return {WGMMA} if is_tuned else {WGMMA, *PLAIN}
    is_fast = mode == "fast"
    fp64 = THREE_M if is_fast and precision.is_complex else FP64
    large = fp64 if precision.is_double else TF32 if is_fast else SPLIT
    smaller = {fp64, FP64, *PLAIN} if precision.is_double else {SPLIT, fp64, FP64, *PLAIN}
    largest = {large, INT8} if precision.is_double else {large}
    return largest if is_tuned else largest | smaller


def assert_share(share, expected):
    allowed = {
        SOME: 0 < share <= 1,
        A_PART: 0 < share < 1,
        RARE: 0 <= share <= 0.02,
        FEW: 0 <= share <= 0.001,
        ANY: 0 <= share <= 1,
    }
    is_right = allowed[expected] if expected in allowed else share == pytest.approx(expected)
    assert is_right, f"the fallback share is {share}, but should be {expected}"


def assert_kernel_ran(backend, shape, precision=SINGLE, mode="standard", fallback=0):
    """`shape` is m, n and k. `fallback` counts only for a kernel that can fall back."""
    kernel = pyblasgpu.last_kernel()
    side, routine, method = kernel.split()[:3]
    assert (side, routine) == (backend, precision.routine), kernel
    assert method in _methods(backend, precision, mode, min(shape) >= LEAST_TUNED_SIDE), kernel
    assert_share(pyblasgpu.last_fallback(), fallback if method in (SPLIT, INT8) else 0)
