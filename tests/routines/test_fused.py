"""A fused routine does what its two steps would do one after the other.

The tests of all routines cover these too. Here is what only two steps can get wrong.
"""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pyblasgpu
from pyblasgpu._core.library import ffi

from .arithmetic import roundoff, wide_type
from .catalog import ROUTINES
from .definitions import op
from .drawing import fill, numbers
from .examples import SMALL, call_with, described, example, large, run, run_and_verify
from .operand import Operand, Pool
from .storage import Vector

FUSED = [routine for routine in ROUTINES.values() if routine.is_fused]
ALL = pytest.mark.parametrize("routine", FUSED, ids=str)
MEDIUM = (20_001, 130, 0)
LENGTHS = {"cpu": [1, 255, 30_001], "cuda": [1, 255, 1025, 4097, 16_385, 600_001, 2_200_003]}
SHAPES = {
    "cpu": [(1, 1), (130, 67), (3, 5001)],
    "cuda": [(1, 1), (130, 67), (3, 50_001), (300_001, 2), (520, 2100)],
}


def assert_method(backend, routine, fused):
    kernel = pyblasgpu.last_kernel()
    if fused and backend == "cuda":
        assert kernel == f"cuda {routine} {('map', 'matrix-vector')[routine.level - 1]} fused"
    else:
        assert " fused" not in kernel


def plain(routine):
    return ROUTINES[routine.name.partition("_")[0]]


def arguments_of_every_size(backend, routine):
    if routine.level == 1:
        return [{"n": n} for n in LENGTHS[backend]]
    # Together these reach both directions through memory, with many outputs and with few.
    flags = itertools.cycle(itertools.product("NTC", ["row", "col"]))
    return [
        {"m": m, "n": n, "trans": trans, "layout": layout}
        for m, n in SHAPES[backend]
        for trans, layout in itertools.islice(flags, 4)
    ]


@ALL
def test_every_size_gives_the_bits_of_the_plain_routine(backend, routine):
    spacings = itertools.cycle([{}, {"a": 3, "x": -1, "y": 2, "z": -2}, {}, {"y": -1}, {"z": 0}])
    for args, spacing in zip(arguments_of_every_size(backend, routine), spacings, strict=False):
        case = example(routine, SMALL, "device", 0, spacing, alpha=0.8125, beta=-1.375, **args)
        case.data = "uniform"
        fill(np.random.default_rng(0), case)
        results = run(case, backend)
        with described(case):
            assert_method(backend, routine, fused=True)
            y = run(replace(case, routine=plain(routine)), backend)["y"]
            assert results["y"].tobytes() == y.tobytes()

            # Far tighter than the bound on any sum, so that one lost term in millions shows.
            y = y.astype(wide_type(y.dtype))
            terms = case.values.get("z", y).conj() * y
            total, scale = terms.sum(), np.sqrt((abs(terms) ** 2).sum()) + abs(terms.sum())
            if routine.suffix == "nrm2":
                total = scale = np.sqrt(total.real)
            slack = 64 if backend == "cuda" else 1024
            assert abs(results["result"][0] - total) <= slack * roundoff(routine.dtype) * scale


@ALL
def test_every_mix_of_host_and_device(backend, routine):
    case = example(routine, MEDIUM)
    arrays = [name for name in case.storages if name != "result"]
    for places in itertools.product(["host", "device"], repeat=len(case.pointers)):
        case.locations = dict(zip(case.pointers, places, strict=True))
        run_and_verify(case, backend)
        with described(case):
            assert_method(backend, routine, all(case.locations[x] == "device" for x in arrays))


@pytest.mark.parametrize("routine", [r for r in ROUTINES.values() if r.suffix], ids=str)
@pytest.mark.parametrize("scalars", ["host", "device"])
def test_scalars_of_zero_and_one(backend, routine, scalars, location):
    betas = [0, 1, 2] if "beta" in routine.arguments else [1]
    for seed, (alpha, beta) in enumerate(itertools.product([0, 1], betas)):
        if routine.family == "scal" and alpha == 0:
            continue  # it multiplies: see test_known_faults.py
        case = example(routine, MEDIUM, location, seed, alpha=alpha, beta=beta)
        case.locations |= dict.fromkeys(routine.scalars, scalars)
        run_and_verify(case, backend)


@ALL
@pytest.mark.parametrize("result", ["host", "device"])
def test_an_empty_update_still_gives_a_result(backend, routine, location, result):
    """An empty y gives 0. A gemv with no terms leaves y as it is, and that is then reduced."""
    ways = [{"n": 0}, {"n": -1}]
    if routine.level == 2:
        ways = [{size: 0, "trans": trans} for size in "mn" for trans in "NT"]
    for args in ways:
        case = example(routine, SMALL, location, **args)
        case.locations["result"] = result
        run_and_verify(case, backend)


def steps_in_turn(case, cells, offsets):
    """What becomes of `cells`, over which all the operands lie. On integers, y is exact."""
    routine, cells = case.routine, cells.copy()

    def read(name):
        return (case.storages.get(name) or Vector(1)).read(cells[offsets[name] :])

    if routine.level == 1:
        y = read("alpha") * read("x") + read("y")
    else:
        product = op(read("a"), case.args["trans"]) @ read("x")
        y = read("alpha") * product + read("beta") * read("y")
    case.storages["y"].write(cells[offsets["y"] :], y)
    y = y.astype(complex)
    return cells, np.vdot(read("z"), y) if routine.suffix == "dot" else np.linalg.norm(y)


def check_overlap(case, backend, overlaps):
    """`overlaps` lays operands over others: a name, the other's name, and a distance from it."""
    routine, offsets, extent = case.routine, {}, 0
    for name in case.pointers:
        offsets[name] = extent
        extent += max(case.storages.get(name, Vector(1)).extent, case.storages["y"].extent) + 8
    offsets |= {name: offsets[other] + distance for name, other, distance in overlaps}
    shared = Operand("shared", routine.dtype, Vector(extent), case.locations["y"], 0, Pool())
    shared.cells[:] = numbers(np.random.default_rng(1), routine.dtype, [extent], integers=True)
    shared.put()
    start, size = ffi.cast("char *", shared.pointer), routine.dtype.itemsize
    pointers = {name: ffi.cast("void *", start + at * size) for name, at in offsets.items()}
    call_with(case, backend, pointers)

    after = shared.values(shared.fetch())
    expected, total = steps_in_turn(case, shared.cells, offsets)
    got, placed = (x[offsets["result"] :].view(routine.result_dtype)[:1] for x in (after, expected))
    assert_allclose(got[0], total, rtol=64 * roundoff(routine.dtype))
    placed[:] = got
    assert_array_equal(after, expected)


OVERLAPS = {
    "z is y": [("z", "y", 0)],
    "z is x": [("z", "x", 0)],
    "the result is alpha": [("result", "alpha", 0)],
    "the result is beta": [("result", "beta", 0)],
    "all scalars are one": [("beta", "alpha", 0), ("result", "alpha", 0)],
    "x is y": [("x", "y", 0)],
    "all vectors are one": [("x", "y", 0), ("z", "y", 0)],
    "z after y": [("z", "y", 1)],
    "z before y": [("y", "z", 3)],
    "x after y": [("x", "y", 1)],
    "x before y": [("y", "x", 3)],
    "y in a": [("y", "a", 2)],
    "alpha in y": [("alpha", "y", 0)],
    "beta in y": [("beta", "y", 1)],
    **{f"the result in {name}": [("result", name, 1)] for name in "axyz"},
}
STILL_FUSED = list(OVERLAPS)[:5]


@pytest.mark.parametrize(
    ("routine", "kind"),
    [
        (routine, kind)
        for routine in FUSED
        for kind, overlaps in OVERLAPS.items()
        if all({name, other} <= set(routine.arguments) for name, other, _ in overlaps)
    ],
    ids=str,
)
def test_overlaps(backend, routine, kind):
    # Longer sums of these integers would not be exact in float.
    size = min(large(backend)[0], 70_001), 130, 0
    trials = [(SMALL, "host"), (SMALL, "device"), (size, "device")]
    for seed, (size, location) in enumerate(trials):
        case = example(routine, size, location, seed)
        with described(case):
            check_overlap(case, backend, OVERLAPS[kind])
            if kind in STILL_FUSED:
                assert_method(backend, routine, location == "device")


@pytest.mark.parametrize("routine", [r for r in FUSED if r.suffix == "dot"], ids=str)
def test_z_over_y_with_another_increment(backend, routine, location):
    for increments in [(1, -1), (2, 1), (1, 0), (-1, -1)]:
        case = example(routine, MEDIUM, location, spacing=dict(zip("yz", increments, strict=True)))
        with described(case):
            check_overlap(case, backend, [("z", "y", 0)])


@ALL
def test_the_result_is_alpha_in_a_call_that_is_cut(gpu, routine):
    case = example(routine, (900_001, 900, 0))
    case.options = {"memory_limit": "2M"}
    case.locations |= {"alpha": "device", "result": "device"}
    expected = run_and_verify(case, gpu)["result"]
    cell = Operand("cell", routine.dtype, Vector(1), "device", 0, Pool())
    cell.cells[0] = case.args["alpha"]
    cell.put()
    call_with(case, gpu, {"alpha": cell.pointer, "result": cell.pointer})
    assert pyblasgpu.last_kernel().endswith("(streamed)")
    assert cell.values(cell.fetch()).view(routine.result_dtype)[0] == expected[0]
