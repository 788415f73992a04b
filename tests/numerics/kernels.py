"""Which kernel may serve a product. Checks name a family of kernels, and never a tile."""

import functools

import pytest
from numerics.precisions import SINGLE

import pyblasgpu
from pyblasgpu._core.settings import get_setting

SPLIT, FP64, WGMMA, TF32, THREE_M = "split-fp16", "fp64-mma", "wgmma", "wgmma-tf32", "fp64-mma-3m"
INT8, MMA, MMA_TF32 = "int8", "mma", "mma-tf32"
PLAIN = {"fma", "tiny", "shallow", "deep"}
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
def _capability():
    return pyblasgpu.info()["devices"][0]["capability"]


def generation(backend):
    """Whose tensor-core kernels run: "sm90", "sm80" for an A100's, "sm86" for others', or None."""
    asked = get_setting("kernels")
    if backend != "cuda" or asked == "portable" or _capability() < (8, 0):
        return None
    return {(8, 0): "sm80", (9, 0): "sm90"}.get(_capability(), "sm86") if asked == "auto" else asked


def _methods(backend, precision, mode, is_tuned):
    if backend != "cuda":
        return {"openblas" if backend == "cpu" else "clblast"}
    if mode in PLAIN_MODES or not generation(backend):
        return PLAIN
    on_hopper, is_fast = generation(backend) == "sm90", mode == "fast"
    if precision.is_half:
        large = {WGMMA, MMA} if on_hopper else {MMA}
        return large if is_tuned else large | PLAIN
    if not on_hopper:
        large = {INT8, FP64} if precision.is_double else {SPLIT, MMA_TF32} if is_fast else {SPLIT}
        return large if is_tuned and generation(backend) == "sm80" else large | PLAIN
    fp64 = THREE_M if is_fast and precision.is_complex else FP64
    large = {fp64, INT8} if precision.is_double else {TF32, MMA_TF32} if is_fast else {SPLIT}
    smaller = {fp64, FP64, *PLAIN} if precision.is_double else {SPLIT, fp64, FP64, *PLAIN}
    return large if is_tuned else large | smaller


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
    """`shape` is m, n and k. `fallback` counts only if the split-precision kernel ran."""
    kernel = pyblasgpu.last_kernel()
    side, routine, method = kernel.split()[:3]
    assert (side, routine) == (backend, precision.routine), kernel
    assert method in _methods(backend, precision, mode, min(shape) >= LEAST_TUNED_SIDE), kernel
    assert_share(pyblasgpu.last_fallback(), {SPLIT: fallback, INT8: ANY}.get(method, 0))
