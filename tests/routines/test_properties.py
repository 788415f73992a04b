"""Seeded random cases of every routine, against BLAS's definitions in higher precision.

BLASGPU_TEST_SCALE multiplies the number of cases, and BLASGPU_TEST_SEED draws other ones. In the
line that describes a failure, `a@device+1/37` is an operand's location, its distance in real
numbers from an aligned address, and its leading dimension or increment.
"""

import math
import re

import numpy as np
import pytest

import pyblasgpu
from pyblasgpu._core.installation import NATIVE_DIR

from .case import Call
from .catalog import BY_POINTER, ROUTINES
from .definitions import verify
from .drawing import SCALE, SEED, TIERS, draw
from .operand import Pool

CASES = {
    "cpu": {"small": 50, "medium": 6, "large": 1},
    "opencl": {"small": 50, "medium": 6, "large": 1},
    "cuda": {"small": 30, "medium": 24, "large": 10, "huge": 2},
}
REPORTED_FAILURES = 4


def check_cases(routine, tier, backend):
    pool, failures, count = Pool(), [], math.ceil(CASES[backend][tier] * SCALE)
    for index in range(count):
        rng = np.random.default_rng([SEED, index, *f"{routine} {tier}".encode()])
        case = draw(rng, routine, tier, backend)
        try:
            verify(case, Call(case, pool).run(backend, repeat=True))
        except (AssertionError, ValueError, MemoryError, pyblasgpu.BlasGpuError) as error:
            reason = str(error).partition("\n")[0]
            failures.append(f"case {index}: {case} [{pyblasgpu.last_kernel()}]: {reason}")
    if failures:
        lines = [f"{len(failures)} of {count} cases failed", *failures[:REPORTED_FAILURES]]
        pytest.fail("\n".join(lines), pytrace=False)


@pytest.mark.opencl
@pytest.mark.parametrize("tier", [tier for tier in TIERS if tier != "huge"])
@pytest.mark.parametrize("routine", ROUTINES.values(), ids=str)
def test_random_cases(backend, routine, tier):
    check_cases(routine, tier, backend)


@pytest.mark.second_tier(tier="medium", backend="cpu")
@pytest.mark.parametrize("tier", ["small", "medium"])
@pytest.mark.parametrize("routine", BY_POINTER, ids=str)
def test_real_scalars_by_pointer(backend, routine, tier):
    check_cases(routine, tier, backend)


@pytest.mark.parametrize("routine", ROUTINES.values(), ids=str)
def test_huge_random_cases(gpu, routine):
    check_cases(routine, "huge", gpu)


def test_every_declared_routine_is_drawn():
    header = (NATIVE_DIR / "include" / "blasgpu_routines.h").read_text()
    declared = set(re.findall(r"blasgpu_status blasgpu_(\w+)\(", header))
    drawn = {name for name, routine in ROUTINES.items() if routine.family != "gemm"}
    drawn |= set(map(str, BY_POINTER))
    assert drawn == {name for name in declared if not re.search("rotm?g", name)}
