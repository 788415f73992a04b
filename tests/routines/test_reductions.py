"""nrm2, iamax and the wide dot products on hard values."""

import numpy as np
import pytest

from .arithmetic import roundoff
from .catalog import ROUTINES, of_families
from .examples import given, large, run

NAN, INF = np.nan, np.inf


@pytest.fixture(params=[1, 2], ids=["dense", "strided"])
def reduce(request, backend, routine, location):
    def result_for(x, **values):
        args = {"n": len(x), "sb": 0.5, "spacing": {"x": request.param}}
        if routine.is_fused:
            args["spacing"] = {"y": request.param}
            x, values["y"] = np.zeros(len(x)), x
        return run(given(routine, location, args, x=x, **values), backend)["result"][0]

    return result_for


def spread(values, n, dtype):
    """The values far apart among zeros, and their places."""
    x, places = np.zeros(n, dtype), np.linspace(0, n - 1, len(values)).astype(int)
    x[places] = values
    return x, places


def hard_norms(info):
    top, tiny, least = (float(x) for x in (info.max, info.tiny, info.smallest_subnormal))
    yield from ([3e20, 4e20], [3e-28, 4e-28], [top], [0.6 * top, -0.7 * top], [top, tiny, 1])
    yield from ([least], [3 * least, -4 * least], [tiny, tiny / 8], [1, least], [0, 0])
    # Pairs that straddle any threshold between ranges of scaling
    for exponent in (info.minexp // 2, (info.maxexp - info.nmant) // 2, info.maxexp // 2):
        yield from ([0.9 * 2.0 ** (exponent + i), 1.1 * 2.0 ** (exponent + i)] for i in (-1, 0, 1))


def assert_norm(got, x):
    parts = np.concatenate([x.real, x.imag]).astype(np.longdouble)
    exact, info = np.sqrt(np.sum(parts[parts != 0] ** 2)), np.finfo(x.dtype)
    bound = 32 * roundoff(x.dtype) * exact + np.longdouble(info.smallest_subnormal) / 2
    assert abs(got - exact) <= bound, f"{got} is not {exact}, for {x[x != 0][:4]} in {len(x)}"


NORMS = [routine for routine in ROUTINES.values() if "nrm2" in routine.name]


@pytest.mark.parametrize("routine", NORMS, ids=str)
class TestNorm:
    def test_hard_values(self, backend, routine, reduce):
        for values in hard_norms(np.finfo(routine.dtype)):
            for n in (len(values), large(backend)[0] // 4):
                x, places = spread(values, n, routine.dtype)
                if routine.is_complex:
                    x[places[-1]] *= 1j
                assert_norm(reduce(x), x)

    def test_every_scale(self, routine, reduce):
        info, rng = np.finfo(routine.dtype), np.random.default_rng(0)
        for top in np.linspace(info.minexp - info.nmant, info.maxexp - 8, 40).astype(int):
            exponents = top - rng.integers(0, rng.choice([1, 10, 300]), 200)
            x = np.ldexp(rng.uniform(1, 2, 200), exponents).astype(info.dtype).view(routine.dtype)
            assert_norm(reduce(x), x)

    def test_long_vectors_at_either_end_of_the_range(self, backend, routine, reduce):
        info = np.finfo(routine.dtype)
        for exponent in (info.minexp - info.nmant, info.minexp // 2 - 8, info.maxexp - 11):
            x = np.full(large(backend)[0], 2.0**exponent, routine.dtype)
            assert_norm(reduce(x), x)

    def test_inf_and_nan(self, backend, routine, reduce):
        top = np.finfo(routine.dtype).max
        for n in (3, large(backend)[0]):
            for values in ([-INF, INF], [1, -INF, 1e-30], [top, top]):
                assert reduce(spread(values, n, routine.dtype)[0]) == INF, (n, values)
            for values in ([NAN], [1, NAN], [NAN, top], [1e-40, NAN], [INF, NAN], [NAN, INF]):
                assert np.isnan(reduce(spread(values, n, routine.dtype)[0])), (n, values)


@pytest.mark.parametrize("routine", of_families("amax"), ids=str)
def test_iamax_takes_the_first_largest(backend, routine, reduce):
    """Reference BLAS starts from the first element, and moves on only to one that is greater."""
    searches = [
        ([8, -7, 9, 5, 9, 8, 7, 7], 2),
        ([1, -9, 9, -9], 1),
        ([0, 0, 0], 0),
        ([1, 2, 3], 2),
        ([1, -INF, INF], 1),
        ([0, 1e-44, 0], 1),
        ([NAN, 1, INF], 0),
        ([NAN, NAN], 0),
        ([1, NAN, 2, NAN], 2),
        ([2, NAN, 1], 0),
        ([0, NAN], 0),
        ([1, 3, NAN, 2], 1),
        ([1, *[NAN] * 40, 2, *[NAN] * 40], 41),
    ]
    if routine.is_complex:
        top = float(np.finfo(routine.dtype).max)
        searches += [([6, 4 + 3j, 7j], 1), ([1, complex(9, NAN), 2], 2)]
        searches += [([top, complex(0.6 * top, 0.6 * top), complex(top, top)], 1)]
    for values, expected in searches:
        for n in (len(values), 131, large(backend)[0]):
            x, places = spread(values, n, routine.dtype)
            assert reduce(x) == places[expected], (n, values)


@pytest.mark.parametrize("routine", of_families("asum"), ids=str)
def test_asum_keeps_inf_nan_and_subnormals(backend, routine, reduce):
    least = np.finfo(routine.dtype).smallest_subnormal
    for n in (2, large(backend)[0]):
        assert reduce(spread([INF, -INF], n, routine.dtype)[0]) == INF
        assert np.isnan(reduce(spread([1, NAN], n, routine.dtype)[0]))
        assert reduce(spread([least, -least], n, routine.dtype)[0]) == 2 * least


@pytest.mark.parametrize("routine", of_families("asum"), ids=str)
def test_asum_counts_each_part_once_at_small_lengths(backend, routine, reduce):
    is_complex = routine.dtype.kind == "c"
    for n in range(1, 70):
        x = np.arange(1, n + 1) * (2j - 1 if is_complex else -1)
        assert reduce(x) == n * (n + 1) // 2 * (3 if is_complex else 1), n


@pytest.mark.parametrize("routine", of_families("sdsdot dsdot"), ids=str)
def test_wide_dots_multiply_and_sum_in_double(backend, routine, reduce):
    start = 0.5 if routine.name == "sdsdot" else 0
    for pairs in (1, 32, large(backend)[0] // 2):
        # Each pair gives 4097^2 - 4096 * 4098, which is 1, and 0 in float.
        x, y = np.tile([4097, -4096], pairs), np.tile([4097, 4098], pairs)
        assert reduce(x, y=y) == start + pairs
