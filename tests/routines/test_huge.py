"""Arrays of more than 2^31 elements, and on the device of more than 2^32 where one is enough.

Each place has one test for all its cases, so that workers side by side do not each take 18 GB.
"""

import time
import traceback

import pytest
from numerics.kernels import generation

import pyblasgpu
from pyblasgpu._core.library import ffi, lib

from . import huge_cases as cases
from .huge_cases import LONG, Bench, DropIn, FortranDropIn
from .marked import Arena, succeed

CPU, HOST, DEVICE = "the CPU", "host arrays on the GPU", "device arrays"
GPU, ALL = (HOST, DEVICE), (CPU, HOST, DEVICE)
PORTABLE, AMPERE, STREAMED = {"kernels": "portable"}, {"kernels": "sm80"}, {"memory_limit": "1G"}


def case(places, method, function, *arguments, settings=None, caller=Bench):
    """`method` is part of what last_kernel says on Hopper."""
    return places, method, function, arguments, settings or {}, caller


# Those with a huge output come last, so that the others read pages that take no memory.
CASES = [
    case(ALL, "reduce", cases.reductions),
    case([HOST], "reduce (streamed)", cases.reductions, settings=STREAMED),
    case(ALL, "matrix-vector", cases.gemv, "N"),
    case([CPU, DEVICE], "matrix-vector", cases.gemv, "T"),
    case([CPU, HOST], "(streamed)", cases.gemv, "T", settings=STREAMED, caller=FortranDropIn),
    case([CPU, DEVICE], "matrix-vector", cases.gemv, "T", (LONG, 1)),
    case(ALL, "matrix-vector", cases.gbmv),
    case([CPU, DEVICE], "mirrored", cases.symv),
    case([DEVICE], "mirrored", cases.spmv),
    case([CPU, HOST], "mirrored", cases.spmv, caller=DropIn),
    case([CPU, DEVICE], "matrix-vector", cases.triangular, "strmv"),
    case(ALL, "substitution", cases.triangular, "strsv"),
    case([CPU, DEVICE], "substitution", cases.triangular, "stpsv"),
    case([CPU, HOST], "split-fp16", cases.gemm, caller=FortranDropIn),
    case([DEVICE], "split-fp16", cases.gemm, "s", "N", (46400, 512, 46400)),
    case([DEVICE], "split-fp16", cases.gemm, "s", "T", (46400, 512, 46400)),
    case([DEVICE], "fma", cases.gemm, settings=PORTABLE),
    case([DEVICE], "split-fp16 sm80", cases.gemm, "s", "T", (46400, 512, 46400), settings=AMPERE),
    case([DEVICE], "sm80", cases.gemm, "h", settings=AMPERE),
    case([DEVICE], "sm80", cases.gemm, "d", settings=AMPERE),
    case([DEVICE], "fp64-mma", cases.gemm, "s", "T", (65600, 16, 65600)),
    case([DEVICE], "fp64-mma", cases.gemm, "d"),
    case(GPU, "mma", cases.gemm, "h"),
    case([DEVICE], "mma", cases.gemm, "h", "T", (65601, 512, 65601)),
    case([DEVICE], "split-k", cases.gemm, "s", "N", (128, 128, 2**24 + 9)),
    case([CPU, DEVICE], "split-k", cases.gemm, "s", "N", (1, 1, LONG)),
    case([CPU, HOST], "gemm", cases.batch, 64, 1),
    case([CPU, DEVICE], "symm", cases.symm),
    case([DEVICE], "trmm", cases.triangular, "strmm"),
    case(ALL, "trsm", cases.triangular, "strsm"),
    case(ALL, "map", cases.axpy),
    case([DEVICE], "map", cases.axpy, -1),
    case([CPU, DEVICE], "map", cases.scal),
    case([DEVICE], "map fused", cases.axpy_dot),
    case(ALL, "map", cases.elementwise),
    case([DEVICE], "map", cases.conversion),
    case([DEVICE], "matrix-vector", cases.gemv, "N", (LONG, 1)),
    case([DEVICE], "rank-update", cases.ger),
    case([CPU, HOST], "rank-update", cases.ger, caller=DropIn),
    case([DEVICE], "rank-update", cases.spr),
    case(GPU, "pack", cases.omatcopy),
    case(ALL, "split-fp16", cases.gemm_with_huge_c),
    case([DEVICE], "fma", cases.gemm_with_huge_c, settings=PORTABLE),
    case([DEVICE], "fp64-mma", cases.gemm_with_huge_c, "d"),
    case([DEVICE], "mma", cases.gemm_with_huge_c, "h"),
    case([DEVICE], "shallow", cases.gemm, "s", "N", (LONG, 1, 1)),
    case([DEVICE], "tiny", cases.batch, 1, 1),
    case([DEVICE], "mma", cases.batch, 256, 256, "h"),
    case([CPU, DEVICE], "syrk", cases.syrk),
    case([DEVICE], "substitution", cases.trsm_with_many_sides),
]


def require_memory(backend, gigabytes):
    info = ffi.new("blasgpu_memory_info *", {"size": ffi.sizeof("blasgpu_memory_info")})
    with pyblasgpu.options(backend=backend):
        succeed(lib.blasgpu_get_memory_info(ffi.NULL, info))
    if info.free_bytes < gigabytes * 1e9:
        pytest.skip(f"needs {gigabytes} GB free on the {'host' if backend == 'cpu' else 'GPU'}")


def run_cases(place, backend):
    """Goes on after a failure, so that one run shows every fault."""
    on_hopper = generation(backend) == "sm90"
    arena, failures = Arena(place == DEVICE), []
    for places, method, function, arguments, settings, caller in CASES:
        if place not in places:
            continue
        bench = caller(arena, 2**32 if place == DEVICE else 2**31, 2 if place == CPU else 512)
        name, start = f"{function.__name__} {arguments} {settings} {caller.__name__}", time.time()
        try:
            # With that limit, one huge host array fits the workspace, and two are cut in halves.
            with pyblasgpu.options(**{"memory_limit": "10G"} | settings):
                expected = function(bench, *arguments)
            arena.check(expected)
            assert bench.kernel.startswith(backend)
            assert method in bench.kernel or not on_hopper
        except AssertionError:
            failures.append(f"{name}: {bench.kernel}\n{traceback.format_exc(limit=-1)}")
            arena.wipe()
        print(f"{time.time() - start:5.2f} s  {name}: {bench.kernel}")
    arena.release()
    pyblasgpu.release_workspace()
    assert not failures, "\n".join(failures)


@pytest.mark.second_tier(backend="cpu")
def test_host_arrays(backend):
    require_memory("cpu", 11 if backend == "cpu" else 20)
    run_cases(CPU if backend == "cpu" else HOST, backend)


def test_device_arrays(gpu):
    require_memory(gpu, 30)
    run_cases(DEVICE, gpu)


@pytest.mark.parametrize("size", [2**50, 2**62, 2**63 - 1, 2**63, 2**64 - 1])
@pytest.mark.parametrize("function", ["malloc", "malloc_pinned", "malloc_async"])
def test_more_than_any_machine_has_is_refused(backend, function, size):
    pointer, place = ffi.new("void **"), [lib.BLASGPU_DEFAULT_PLACE] * function.endswith("async")
    status = getattr(lib, f"blasgpu_{function}")(ffi.NULL, pointer, size, *place)
    assert status == lib.BLASGPU_ERROR_OUT_OF_MEMORY
    assert b"memory" in ffi.string(lib.blasgpu_last_error())
    assert pointer[0] == ffi.NULL
