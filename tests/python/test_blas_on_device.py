"""pyblasgpu.blas on Arrays and on other libraries' device arrays."""

from dataclasses import replace

import numpy as np
import pytest
from python.helpers import assert_product, core_calls, factors, normal
from python.producers import CudaInterface, DLPack
from python.routine_calls import ARRAY_ROUTINES, Call, as_tuple

import pyblasgpu
from pyblasgpu import Array, asarray, blas
from pyblasgpu._core import transfer as _transfer
from pyblasgpu.blas import _device

SCALARS = ("alpha", "beta", "a", "b", "c", "s", "sb")
# One routine of each family, in complex double where it has that.
FAMILIES = sorted({name[1:]: name for name in ARRAY_ROUTINES}.values())


def padded(x, order):
    """A slice of an Array that has NaN around it."""
    whole = asarray(np.pad(x, 2, constant_values=np.nan).copy(order))
    return whole[(slice(2, -2),) * x.ndim]


def scattered(x):
    whole = np.full([2 * length for length in x.shape], np.nan, x.dtype)
    index = (slice(None, None, -2),) * x.ndim
    whole[index] = x
    return asarray(whole)[index]


PLACEMENTS = {
    "fortran": lambda x: asarray(x.copy("F")),
    "c": lambda x: asarray(x.copy("C")),
    "padded": lambda x: padded(x, "C"),
    "padded-fortran": lambda x: padded(x, "F"),
    "scattered": scattered,
    "wider": lambda x: asarray(x.astype(np.promote_types(x.dtype, "d"))),
}


def placed(call, place):
    arguments = call.fresh_arguments()
    return {name: place(x) if isinstance(x, np.ndarray) else x for name, x in arguments.items()}


def fetched(returned):
    """Results of any order as Call expects them."""
    results = as_tuple(returned)
    assert all(type(x) is Array for x in results)
    return tuple(x.get().copy("F") if x.ndim else x.get()[()] for x in results)


def replaced(arguments, returned):
    """The names of the arrays that came back as results."""
    arrays = {name: x for name, x in arguments.items() if isinstance(x, Array | np.ndarray)}
    return {name for name, x in arrays.items() if any(x is y for y in as_tuple(returned))}


@pytest.fixture
def no_waits(backend, monkeypatch):
    """Returns a function that makes a call, which must not copy to or from the host, or wait."""

    def refuse(*_):
        raise AssertionError("the call went through the host")

    def checked(function, *arguments):
        if backend == "cuda":  # where the core refuses whatever would wait
            return pyblasgpu.capture(function, *arguments)()
        with monkeypatch.context() as patch:
            patch.setattr(_transfer, "copy", refuse)
            return function(*arguments)

    return checked


@pytest.mark.parametrize("name", ARRAY_ROUTINES)
def test_results_in_every_placement(backend, name):
    for seed, place in enumerate([*PLACEMENTS.values()] * 2):
        call = Call(name, seed, range(30, 45) if seed % 5 == 1 else range(1, 7))
        arguments = placed(call, place)
        returned = call.function(**arguments)
        assert pyblasgpu.last_kernel().startswith(f"{backend} {name} ")
        assert pyblasgpu.last_transfer() == (0, 0, 0)
        call.assert_gave(fetched(returned))
        for given in arguments.keys() - replaced(arguments, returned):
            if isinstance(arguments[given], Array):
                np.testing.assert_array_equal(arguments[given].get(), call.arguments[given])


@pytest.mark.parametrize("name", FAMILIES)
def test_any_mixture_of_places_and_orders(backend, name):
    choices = [*PLACEMENTS.values(), np.asfortranarray, np.ascontiguousarray, np.ndarray.tolist]
    for seed in range(16):
        call = Call(name, seed)
        arrays = [given for given, x in call.arguments.items() if isinstance(x, np.ndarray)]
        arguments = placed(call, lambda x, r=call.random: choices[r.integers(len(choices))](x))
        certain = arrays[seed % len(arrays)]
        arguments[certain] = asarray(call.arguments[certain])
        call.assert_gave(fetched(call.function(**arguments)))


@pytest.mark.parametrize("name", FAMILIES)
def test_outputs_that_are_left_out_start_as_zeros(backend, name):
    call = Call(name, 1)
    spare = [x for x in call.results if x in call.parameters and call.parameters[x].default is None]
    for place in (PLACEMENTS["c"], PLACEMENTS["fortran"]):
        on_host, on_device = call.fresh_arguments(), placed(call, place)
        for output in spare:
            del on_host[output], on_device[output]
        expected = as_tuple(call.function(**on_host))
        for ours, theirs in zip(fetched(call.function(**on_device)), expected, strict=True):
            np.testing.assert_allclose(ours, theirs, 1e-5, 1e-5)


@pytest.mark.parametrize("name", FAMILIES)
def test_arrays_are_overwritten_where_ndarrays_are(backend, name):
    for seed in range(4):
        call = Call(name, seed)
        on_host, on_device = call.fresh_arguments(), placed(call, PLACEMENTS["fortran"])
        ours = replaced(on_device, call.function(**on_device))
        assert ours == replaced(on_host, call.function(**on_host))


@pytest.mark.parametrize("name", [name for name in FAMILIES if "x" not in Call(name, 0).parameters])
@pytest.mark.parametrize("storage", ["c", "padded", "padded-fortran"])
def test_level_3_in_one_order_is_one_call_in_place(backend, capfd, name, storage):
    for seed in range(6):
        call = Call(name, seed, range(2, 7))
        (output,) = call.results
        arguments = placed(call, PLACEMENTS[storage]) | {"overwrite_" + output: 1}
        result, log = core_calls(capfd, lambda f=call.function, given=arguments: f(**given))
        assert result is arguments[output] and len(log) == 1
        call.assert_gave(fetched(result))


@pytest.mark.parametrize("name", ["zgemv", "zhemv", "ztrsv", "zherk", "zhemm", "ztrsm", "zgemm"])
def test_matrices_in_c_order_are_not_copied(backend, monkeypatch, name):
    copied, copy = [], _device.DeviceCall._copy
    monkeypatch.setattr(
        _device.DeviceCall, "_copy", lambda r, x, order: copied.append(x) or copy(r, x, order)
    )
    for seed in range(8):
        call = Call(name, seed, range(2, 7))
        arguments = placed(call, PLACEMENTS["c"])
        call.assert_gave(fetched(call.function(**arguments)))
        assert all(any(x is arguments[output] for output in call.results) for x in copied)
        copied.clear()


@pytest.mark.parametrize("name", FAMILIES)
def test_device_scalars(backend, name):
    for seed, dtype in enumerate([None, None, "D"]):
        call = Call(name, seed)
        arguments = placed(call, PLACEMENTS["c"])
        for scalar in (x for x in SCALARS if isinstance(arguments.get(x), float | complex)):
            arguments[scalar] = asarray(arguments[scalar], dtype or call.dtype)
        call.assert_gave(fetched(call.function(**arguments)))


@pytest.mark.parametrize("letter", "sdcz")
@pytest.mark.parametrize("step", [1, 2], ids=["whole", "stepped"])
def test_reductions_feed_the_next_call_without_a_wait(no_waits, letter, step):
    dtype = blas.get_blas_funcs("axpy", dtype="fdFD"["sdcz".index(letter)]).dtype
    names = "dot", "nrm2", "axpy", "axpby", "scal", "gemv", "gemm"
    a, x = normal(6, 6, dtype=dtype), normal(6, dtype=dtype)

    def chain(a, x):
        dot, nrm2, axpy, axpby, scal, gemv, gemm = blas.get_blas_funcs(names, [x])
        steps = {"incx": step}
        y = gemv(dot(x, x, **steps), a, x)
        y = axpy(x, y, a=nrm2(x), **steps)
        y = axpby(x, y, a=2, b=dot(x, x), **steps)
        y = scal(dot(x, x), y, **steps)
        y = gemv(1, a, x, dot(x, x), y, overwrite_y=step == 1)
        return gemm(dot(x, x), a, y, nrm2(x), y)

    wide = np.promote_types(dtype, "d")
    expected = chain(a.astype(wide), x.astype(wide))
    result = no_waits(chain, asarray(a), asarray(x))
    assert np.abs(result.get() - expected).max() < 64 * np.finfo(dtype).eps * np.abs(expected).max()


@pytest.fixture
def short_way_only(monkeypatch):
    monkeypatch.setattr(_device.DeviceCall, "__init__", None)


def test_the_short_way_takes_an_array_made_from_swapped_bytes(backend, short_way_only):
    assert blas.dasum(asarray(np.ones(1237, ">f8"))).item() == 1237


@pytest.mark.parametrize("dtype", "fdFD")
def test_the_short_way_in_level_1(backend, short_way_only, dtype):
    x, y = (np.arange(1, 6) * (1 + 2j if dtype in "FD" else 1) * s for s in (1, -3))
    ours = asarray(x, dtype), asarray(y, dtype)
    names = "swap", "copy", "axpy", "axpby", "scal", "dot", "nrm2", "asum"
    swap, copy, axpy, axpby, scal, dot, nrm2, asum = blas.get_blas_funcs(names, ours)
    for factor in (2, 2.0, np.float32(2), asarray(2, dtype), *[1j] * (dtype in "FD")):
        number = factor.get() if isinstance(factor, Array) else factor
        assert axpy(*ours, a=factor) is axpby(*ours, a=-1.0, b=factor) is ours[1]
        y = number * (y + number * x) - x
        assert scal(factor, ours[0]) is ours[0]
        x = number * x
    assert swap(*ours) == ours
    np.testing.assert_array_equal([ours[1].get(), ours[0].get()], [x, y])
    sums = np.vdot(y, x), np.linalg.norm(x), np.abs([x.real, x.imag]).sum()
    results = dot(*ours), nrm2(ours[1]), asum(ours[1])
    assert pyblasgpu.last_kernel().startswith(f"{backend} {asum.__name__} ")
    assert [r.dtype.char for r in results] == [dtype, dtype.lower(), dtype.lower()]
    np.testing.assert_allclose([r.get() for r in results], sums, 1e-6)
    np.testing.assert_array_equal(copy(*ours).get(), y)


@pytest.mark.parametrize("dtype", ["float32", "complex128"])
@pytest.mark.parametrize("order", "CF")
def test_the_short_way_to_gemv(backend, short_way_only, dtype, order):
    a, x, y = normal(70, 33, dtype=dtype), normal(33, dtype=dtype), normal(70, dtype=dtype)
    gemv = blas.get_blas_funcs("gemv", [a])
    for trans, stored in enumerate([a, a.T, a.T.conj()]):
        left = asarray(stored.copy(order))
        assert_product(gemv(2, left, asarray(x), trans=trans).get(), a, x, 2, compute=dtype)
        given = asarray(y)
        assert (
            gemv(asarray(2, dtype), left, asarray(x), 3, given, trans=trans, overwrite_y=1) is given
        )
        assert_product(given.get(), a, x, 2, 3, y, dtype)


@pytest.mark.parametrize("dtype", ["float32", "complex128"])
@pytest.mark.parametrize("order", "CF")
def test_a_familiar_gemm_takes_new_scalars(backend, request, dtype, order):
    a, b = factors(70, 45, 33, dtype)
    gemm = blas.get_blas_funcs("gemm", [a])
    for alpha in (2, 5):
        for trans, stored in enumerate([a, a.T, a.T.conj()]):
            left = asarray(stored.copy(order))
            result = gemm(alpha, left, asarray(b.T.copy(order)), trans_a=trans, trans_b=1).get()
            assert pyblasgpu.last_kernel().startswith(f"{backend} {gemm.__name__} ")
            assert_product(result, a, b, alpha, compute=dtype)
            assert result.flags.f_contiguous
            given, beta = asarray(result.copy(order)), asarray(-alpha, dtype)
            assert gemm(3, left, asarray(b), beta, given, trans_a=trans, overwrite_c=1) is given
            assert_product(given.get(), a, b, 3, -alpha, result, dtype)
        request.getfixturevalue("short_way_only")


def test_the_short_way_minds_what_sets_two_vectors_apart(backend):
    x, whole = asarray([1.0, 2]), asarray([10.0, 20, 30])
    assert blas.daxpy(x, whole[1:]).get().tolist() == [21, 32]
    assert blas.daxpy(x, whole[::2]).get().tolist() == [11, 34]  # a copy, as in SciPy
    assert blas.daxpy(x, whole).get().tolist() == [11, 23, 32]
    assert blas.daxpy(x, asarray([1, 1], "f")).dtype == np.float64


def test_products_report_progress(backend):
    a, shares = asarray(np.eye(2)), []
    with pyblasgpu.progress(shares.append):
        blas.dgemm(1, a, a), blas.dsyrk(1, a)
    assert shares == [1, 1]


def test_conjugated_views_are_read_but_not_written(backend):
    z = asarray([[1j, 2]])
    assert blas.zgemm(1, z.H, z).get().tolist() == [[1, -2j], [2j, 4]]
    assert blas.zscal(2, z.H).get().tolist() == [[-2j], [4]] and z.get().tolist() == [[1j, 2]]


@pytest.mark.filterwarnings("ignore:Casting complex values")
def test_conversions_and_shapes_as_in_scipy(backend):
    matrix = np.arange(6).reshape(2, 3)
    assert blas.ddot(asarray(matrix), asarray(np.arange(6.0))).get() == 50  # by columns
    assert blas.saxpy([1] * 6, asarray(matrix, bool)).get().tolist() == [[1, 2, 2], [2, 2, 2]]
    assert blas.dscal(2, asarray(3 + 1j)).get() == 6
    assert blas.ztrsm(1, [[2]], asarray([4], "float16")).get().tolist() == [2]
    assert blas.daxpy(asarray([1.0]), asarray([1.0, 5]), a=asarray([[3]])).get().tolist() == [4, 5]
    assert np.isnan(blas.dgemm(1, asarray(matrix), matrix.T, np.nan).get()).all()


def test_empty_arrays_and_indices(backend):
    nothing, x = asarray(np.ones(0)), asarray([1.0, -7, 7])
    assert blas.dnrm2(nothing).get() == blas.ddot(nothing, nothing).get() == 0
    assert blas.daxpy(nothing, nothing).shape == (0,)
    assert blas.dgemv(1, asarray(np.ones((2, 0))), nothing).get().tolist() == [0, 0]
    assert blas.dgemm(1, asarray(np.ones((2, 0))), np.ones((0, 1))).get().tolist() == [[0], [0]]
    assert blas.dgemm(1, asarray(np.ones((0, 2))), np.ones((2, 3))).shape == (0, 3)
    assert blas.dsyrk(1, asarray(np.ones((1, 0))), 2, [[5]]).get() == 10
    assert blas.dtrsm(1, asarray(np.ones((0, 0))), np.ones((0, 3))).shape == (0, 3)
    indices = [blas.idamax(x), blas.idamax(nothing), blas.idamax(x, incx=-1)]
    assert [(i.dtype, i.get()) for i in indices] == [(np.int64, i) for i in (1, -1, -1)]


def test_host_arrays_beside_device_ones(backend):
    y, two = np.ones(2), asarray(2.0)
    assert blas.daxpy(asarray([1.0, 2]), y).get().tolist() == y.tolist() == [2, 3]
    assert blas.dscal(two, y) is y and y.tolist() == [4, 6]
    assert blas.drotg(asarray(3.0), asarray(4)) == pytest.approx((0.6, 0.8))


@pytest.mark.parametrize("producer", [CudaInterface, DLPack])
def test_arrays_of_other_libraries(producer):
    x, y, fixed = np.array([1.0, 2]), np.ones(2), np.ones(2)
    fixed.flags.writeable = False
    with pyblasgpu.options(backend="cpu"):
        axpy = blas.get_blas_funcs("axpy", [producer(x)])
        result = axpy(producer(x), producer(y), a=producer(np.array(3.0)))
        assert result.get().tolist() == y.tolist() == [4, 7]
        assert axpy(x, producer(fixed)).get().tolist() == [2, 3] and fixed.tolist() == [1, 1]
        assert blas.find_best_blas_type([producer(np.ones((2, 2), "f", "F"))]) == ("s", "f", True)


@pytest.mark.parametrize("library", ["cupy", "torch"])
def test_cupy_and_torch(gpu, library):
    module = pytest.importorskip(library)
    upload = module.asarray if library == "cupy" else lambda x: module.from_numpy(x).cuda()
    a, x, y = normal(300, 200), normal(200), normal(300)
    theirs, two = upload(y), upload(np.array(2, "f"))
    gemv = blas.get_blas_funcs("gemv", [theirs])
    result = gemv(two, upload(a), upload(x), 3, theirs, overwrite_y=1)
    assert gemv is blas.sgemv and pyblasgpu.last_transfer() == (0, 0, 0)
    assert theirs.tolist() == result.get().tolist()
    assert_product(result.get(), a, x, 2, 3, y)


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda x, a: blas.daxpy(asarray([1.0] * 3), x), ValueError, "y has 2 elements, but needs"),
        (lambda x, a: blas.daxpy(x, x, a=x), TypeError, r"a must be a number.*argument 4"),
        (lambda x, a: blas.daxpy(x, x, a="two"), TypeError, "a must be a number"),
        (lambda x, a: blas.drot(x, x, x, 1, overwrite_x=1), TypeError, "c must be a number"),
        (lambda x, a: blas.dscal(2.0, x, offx=2), ValueError, "offx is 2"),
        (lambda x, a: blas.dgemv(1, a, x, 1, x, overwrite_y=1), ValueError, "x has 2 elements"),
        (lambda x, a: blas.dgemv(1, a.T, x, 1, x, overwrite_y=1), ValueError, "y has 2 elements"),
        (lambda x, a: blas.dgemv(1, a.T, x, trans=3), ValueError, "trans is 3"),
        (lambda x, a: blas.dgemm(1, a, a), ValueError, "b does not fit"),
        (lambda x, a: blas.dgemm(1, a, a.T, 1, a, overwrite_c=1), ValueError, "c has shape"),
        (lambda x, a: blas.dgemm(x, a, a.T), TypeError, "alpha must be a number"),
        (lambda x, a: blas.dtrsm(1, a, a, overwrite_b=1), ValueError, "must be 2 x 2"),
        (lambda x, a: blas.dsyrk(1, asarray(np.ones((2, 2, 2)))), ValueError, "at most 2 dim"),
    ],
)
def test_errors_leave_the_operands_unchanged(backend, mistake, error, message):
    x, a = asarray(np.ones(2)), asarray(np.ones((2, 3)))
    with pytest.raises(error, match=message):
        mistake(x, a)
    assert (x.get() == 1).all() and (a.get() == 1).all()


@pytest.mark.parametrize("letter", "dz")
@pytest.mark.parametrize(
    ("family", "call"),
    [
        ("scal", lambda f, big, x, a: f(big, x)),
        ("axpy", lambda f, big, x, a: f(x, x, a=big)),
        ("axpby", lambda f, big, x, a: f(x, x, a=1, b=big)),
        ("gemv", lambda f, big, x, a: f(big, a, x)),
        ("gemv", lambda f, big, x, a: f(1, a, x, big, x, overwrite_y=1)),
        ("gemm", lambda f, big, x, a: f(big, a, a)),
        ("gemm", lambda f, big, x, a: f(1, a, a, big, a, overwrite_c=1)),
        ("axpy", lambda _, big, x, a: pyblasgpu.axpy_dot(big, x, x)),
        ("axpy", lambda _, big, x, a: pyblasgpu.axpy_nrm2(big, x, x)),
        ("gemv", lambda _, big, x, a: pyblasgpu.gemv_dot(1, a, x, big, x)),
    ],
)
def test_the_short_way_names_a_scalar_beyond_floating_point(backend, letter, family, call):
    routine = getattr(blas, letter + family)
    x, a = asarray(np.ones(2, routine.dtype)), asarray(np.ones((2, 2), routine.dtype))
    with pytest.raises(ValueError, match=r"\b(a|b|alpha|beta) is too large"):
        call(routine, 10**400, x, a)
    assert (x.get() == 1).all() and (a.get() == 1).all()


def test_operands_on_two_gpus_are_refused(backend):
    x, y = asarray([1, 2]), asarray([3.0, 4])
    x._form, y._form = replace(x._form, device=0), replace(y._form, device=1)
    with pytest.raises(ValueError, match="daxpy: y is on GPU 1, but x is on GPU 0"):
        blas.daxpy(x, y)
