"""Bad arguments, which change nothing, and empty problems."""

import itertools

import numpy as np
import pytest

import pyblasgpu
from pyblasgpu._core.library import check, ffi, lib, text

from .call import ARRAYS, BATCHED, Call, Way
from .examples import Example, each_form
from .matrices import generator, normal

CANNOT_FAIL = ("getrs", "potrs", "geqrf", "orgqr", "ormqr")
SIZES = ("m", "n", "k", "nrhs", "count")


def assert_refused(call, name, message, **replaced):
    assert call.status(**replaced) == lib.BLASGPU_ERROR_INVALID_ARGUMENT, f"{call} {replaced}"
    error, position = text(lib.blasgpu_last_error()), list(call.arguments).index(name) + 2
    assert error.startswith(f"blasgpu_{call.routine}")
    assert f": {name}{message}" in error
    assert lib.blasgpu_last_error_argument() == position, error
    assert not lib.blasgpu_last_error_changed_output()
    call.assert_unchanged()


@pytest.mark.parametrize(("layout", "letter"), [("col", "s"), ("row", "z")])
@each_form
def test_each_bad_argument_is_named(backend, family, count, layout, letter):
    call = Example(family, letter, 4, count).call(Way(layout))
    for name, value in call.arguments.items():
        if name in SIZES:
            assert_refused(call, name, " is -1, but must be at least 0", **{name: -1})
        elif name.startswith("ld"):
            message = f" is {value - 1}, but must be at least {value}"
            assert_refused(call, name, message, **{name: value - 1})
            assert_refused(call, name[2:], " is too large to address", **{name: 2**62})
        elif name.startswith("stride"):
            assert_refused(call, name[6:], " is too large to address", **{name: -(2**62)})
            for stride in (0, 1 - value) if name[6:] in call.outputs else ():
                assert_refused(call, name, f" is {stride} with count = 3", **{name: stride})
        elif name not in ARRAYS:
            assert_refused(call, name, " is 114, but must be BLASGPU_", **{name: 114})
        elif name != "info" or family not in CANNOT_FAIL:
            assert_refused(call, name, " is NULL", **{name: ffi.NULL})


@pytest.mark.parametrize("family", CANNOT_FAIL)
def test_info_may_be_null_where_it_is_always_zero(backend, family):
    example = Example(family, "d", 5)
    call = example.call(Way())
    call.start(info=ffi.NULL)
    call.assert_unchanged(["info"])
    found = call.results(backend)
    found.info = 0
    example.check(call, found)


def test_there_are_no_more_reflectors_than_fit(backend):
    call = Example("orgqr", "d", 4).call(Way())
    assert_refused(call, "n", " is 4, but must be at most 3, which is m", m=3)
    assert_refused(call, "k", " is 4, but must be at most 3, which is n", n=3)
    call = Example("ormqr", "d", 4).call(Way())
    assert_refused(call, "k", " is 4, but must be at most 3, which is m", m=3)
    assert_refused(call, "k", " is 4, but must be at most 3, which is n", side=lib.BLASGPU_RIGHT)


def test_the_b_of_gels_has_room_for_the_solution(backend):
    call = Example("gels", "d", 4).call(Way())
    assert_refused(call, "ldb", " is 3, but must be at least 4, which is max(1, n)", m=3, ldb=3)


@pytest.mark.parametrize("pivot", [0, -1, 6, 2**32 + 1])
@pytest.mark.parametrize("family", ["getrs", "getri"])
def test_pivots_on_the_host_must_be_in_range(backend, family, pivot):
    example = Example(family, "s", 5, count=3)
    example.given["ipiv"][2, 4] = pivot
    call = example.call(Way(on_host=("ipiv",), padding=1))
    assert_refused(call, "ipiv", f"[18] is {pivot}, but must be from 1 to 5")


@each_form
def test_outputs_must_not_overlap(backend, family, count):
    call = Example(family, "d", 4, count).call(Way())
    for first, second in itertools.combinations(call.outputs, 2):
        earlier = call.operands[first]
        last_cell = ffi.cast("double *", earlier.pointer) + (earlier.storage.extent - 1)
        inside = ffi.cast("void *", last_cell)
        assert_refused(call, second, f" overlaps {first}", **{second: inside})


def test_only_outputs_that_share_an_element_count_as_overlapping(backend):
    """A and b lie at random in one array, with strides of either sign."""
    rng, outcomes = generator("interleaved"), set()
    room, pivots, info = np.zeros(400), ffi.new("int64_t[6]"), ffi.new("int64_t[3]")
    for _ in range(600):
        cells, arguments = [], []
        for cols in (2, int(rng.integers(1, 3))):
            start, ld, stride = map(int, rng.integers([190, 2, -14], [210, 14, 14]))
            places = np.ndindex(3, cols, 2)
            cells += [start + item * stride + col * ld + row for item, col, row in places]
            arguments += [ffi.cast("void *", room[start:].ctypes.data), ld, stride]
        start = ffi.NULL, lib.BLASGPU_COL_MAJOR, 2, cols, *arguments[:3], pivots, 2
        status = lib.blasgpu_dgesv_strided_batched(*start, *arguments[3:], 3, info)
        assert (status == 0) == (len(set(cells)) == len(cells)), cells
        outcomes.add("overlaps" in text(lib.blasgpu_last_error()) if status else "ran")
    assert outcomes == {"ran", True, False}


@pytest.mark.parametrize("host", [(), ARRAYS], ids=["device", "host"])
@each_form
def test_an_empty_problem_sets_only_info(backend, family, count, host):
    call = Example(family, "c", 4, count).call(Way(on_host=host))
    sizes = {name: 0 for name in ("m", "n", "k") if name in call.arguments}
    call.start(**sizes, **{name: ffi.NULL for name in call.operands if name != "info"})
    call.require_equal("info", call.results(backend).info, 0)
    call.assert_unchanged(set(call.operands) - {"info"})


@pytest.mark.parametrize(
    ("family", "size"),
    [
        *itertools.product(["getrf", "geqrf"], "mn"),
        *itertools.product(["getrs", "potrs", "trtrs", "gels"], ["nrhs"]),
        *itertools.product(["ormqr"], "nk"),
    ],
)
def test_one_empty_side_is_enough(backend, family, size):
    call = Example(family, "d", 4).call(Way())
    call.start(**{size: 0})
    call.require_equal("info", call.results(backend).info, 0)
    call.assert_unchanged(set(call.operands) - {"info"})


@pytest.mark.parametrize("family", BATCHED)
def test_an_empty_batch_touches_nothing(backend, family):
    call = Example(family, "s", 4, count=3).call(Way())
    call.start(count=0)
    call.start(count=0, **dict.fromkeys(call.operands, ffi.NULL))
    call.assert_unchanged()


@pytest.mark.parametrize("n", [4, 50])
@pytest.mark.parametrize("family", ["gesv", "solve", "posv", "trtrs"])
def test_without_right_sides_a_singular_matrix_is_still_found(backend, family, n):
    example = Example(family, "d", n)
    example.given["a"][:, 2] = example.given["a"][2] = 0
    example.given["a"] += np.diag(np.arange(n) != 2)
    call = example.call(Way())
    call.start(nrhs=0, b=ffi.NULL)
    call.require_equal("info", call.results(backend).info, 3)


@pytest.mark.parametrize("host", [(), ARRAYS], ids=["device", "host"])
@pytest.mark.parametrize(("layout", "shape"), [("col", (0, 5)), ("row", (5, 0))], ids=str)
def test_gels_without_a_matrix_gives_zeros(backend, layout, shape, host):
    b = normal(generator("empty gels"), "z", 5, 3)
    call = Call("gels", Way(layout, host, padding=1), trans="N", a=np.zeros(shape, b.dtype), b=b)
    call.require_equal("b", call.run(backend).b, 0)


def test_a_context_for_the_gpu_alone_declines_a_small_problem():
    call = Example("gesv", "d", 4).call(Way(on_host=ARRAYS, options={"backend": "auto"}))
    check(lib.blasgpu_set_gpu_only(ffi.NULL, 1))
    try:
        assert call.status() == lib.BLASGPU_ERROR_DECLINED
    finally:
        check(lib.blasgpu_set_gpu_only(ffi.NULL, 0))
    call.assert_unchanged()


def test_opencl_refuses_them(opencl):
    call = Example("gesv", "d", 4).call(Way(on_host=ARRAYS))
    assert call.status() == lib.BLASGPU_ERROR_NOT_SUPPORTED
    call.assert_unchanged()


def test_the_log_has_the_sizes(backend, capfd):
    call = Example("gesv", "d", 4, count=3).call(Way())
    with pyblasgpu.options(log=True):
        call.start()
    assert "dgesv_strided_batched n=4 nrhs=3 count=3" in capfd.readouterr().err
