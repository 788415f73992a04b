"""The oracle is as precise as it claims, and the checks notice small faults."""

import numpy as np
import pytest

from .arithmetic import assert_sum, product, roundoff, wide_type
from .case import Call
from .catalog import DTYPES, ROUTINES
from .definitions import verify
from .drawing import numbers
from .examples import example, run_and_verify


@pytest.mark.parametrize("dtype", [DTYPES["d"], DTYPES["z"]])
def test_products_in_parts_are_as_good_as_long_double(dtype):
    rng, wide = np.random.default_rng(0), wide_type(dtype)
    a, b = numbers(rng, dtype, (30, 500)), numbers(rng, dtype, (500, 20))
    errors = abs(product(a, b, wide) - a.astype(wide) @ b.astype(wide))
    assert (errors <= 0.01 * roundoff(dtype) * (abs(a) @ abs(b))).all()


def test_a_slightly_wrong_element_is_noticed(backend):
    for routine in ROUTINES.values():
        case = example(routine)
        case.data = "given"
        for name, result in (results := run_and_verify(case, backend)).items():
            wrong = result + 1 if routine.family == "amax" else result.copy()
            if routine.family != "amax":
                wrong.flat[0] += 1e5 * roundoff(result.dtype)
            with pytest.raises(AssertionError):
                verify(case, results | {name: wrong})


def test_sampling_notices_any_wrong_row():
    a, c = np.ones((900, 900), "f4"), np.full((900, 900), 900, "f4")
    c[501, 830:] = 899
    with pytest.raises(AssertionError, match=r"within 501\.\.501"):
        assert_sum("c", c, [(1, a, a)], [], integers=True)


def test_a_stray_write_is_noticed(backend):
    call = Call(example(ROUTINES["sscal"], spacing={"x": 2}))
    assert call.status(incx=1) == 0
    with pytest.raises(AssertionError, match="outside its output: 3 cells of x"):
        call.results(backend)
