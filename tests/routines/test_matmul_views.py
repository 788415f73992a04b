"""blasgpu_matmul: its batches, its choice of routine, and its overlaps."""

import numpy as np
import pytest

import pyblasgpu
from pyblasgpu._core.library import check, ffi, lib

from .drawing import SCALE, SEED
from .views import (
    BLAS_TYPES,
    OUTPUT_TYPES,
    View,
    assert_rejected,
    input_type_for,
    output,
    scattered,
    thinned,
    whole_numbers,
)


def status_of(a, b, out, **fields):
    desc = ffi.new("blasgpu_matmul_desc *", {"size": ffi.sizeof("blasgpu_matmul_desc"), **fields})
    return lib.blasgpu_matmul(ffi.NULL, a.c, b.c, out.c, desc if fields else ffi.NULL)


def product(a, b, out, backend, **fields):
    check(status_of(a, b, out, **fields))
    assert pyblasgpu.last_kernel().startswith(backend)
    return out.result()


def draw_factors(rng, batch, type_name, places):
    m, n, k = rng.choice([1, 1, 2, 5, 9, 0], 3, p=[0.15, 0.15, 0.2, 0.25, 0.22, 0.03])
    shapes = [(*thinned(rng, batch), m, k), (*thinned(rng, batch), k, n)]
    return [
        scattered(rng, whole_numbers(rng, own, input_type_for(rng, type_name)), place)
        for shape, place in zip(shapes, places, strict=False)
        for own in [(k,) if rng.random() < 0.2 else shape]
    ]


@pytest.mark.opencl
@pytest.mark.parametrize("batch", [(), (4,), (3, 2), (7, 3, 4), (2,) * 7], ids=str)
@pytest.mark.parametrize("type_name", OUTPUT_TYPES)
def test_any_batches_strides_types_and_places(backend, type_name, batch):
    rng = np.random.default_rng([SEED, len(batch), OUTPUT_TYPES.index(type_name)])
    for _ in range(int((2 if backend == "opencl" else 30) * SCALE)):
        places = rng.choice(["device"] * 5 + ["host"], 3)
        a, b = draw_factors(rng, batch, type_name, places)
        wanted = a.values() @ b.values()
        out = output(rng, np.shape(wanted), type_name, places[2])
        np.testing.assert_array_equal(product(a, b, out, backend), wanted)


@pytest.mark.parametrize("batch", [(), (7, 3)], ids=str)
@pytest.mark.parametrize("type_name", BLAS_TYPES)
def test_factors_an_addend_and_an_epilogue(backend, location, type_name, batch):
    rng = np.random.default_rng([SEED, len(batch), BLAS_TYPES.index(type_name)])
    for _ in range(int(30 * SCALE)):
        a, b = draw_factors(rng, batch, type_name, [location] * 2)
        shape = np.shape(a.values() @ b.values())
        out, c = (
            scattered(rng, whole_numbers(rng, own, type_name), location, is_input=False)
            for own in (shape, thinned(rng, shape))
        )
        sides = shape[len(shape) - (a.array.ndim > 1) - (b.array.ndim > 1) :]
        bias_shape = sides if len(sides) < 2 else [sides[1:], (sides[0], 1)][rng.integers(2)]
        values = whole_numbers(rng, bias_shape, input_type_for(rng, type_name))
        bias = scattered(rng, values, rng.choice([location, "host"]))
        alpha, beta = (View.of(whole_numbers(rng, (), type_name), location) for _ in range(2))
        fields = {"alpha": alpha.c.data, "beta": beta.c.data}
        has_c, has_bias = rng.random(2) < 0.6
        wanted = alpha.values() * (a.values() @ b.values())
        wanted = wanted + beta.values() * (c if has_c else out).values() + has_bias * bias.values()
        fields |= {"c": c.c if has_c else ffi.NULL, "bias": bias.c if has_bias else ffi.NULL}
        if "COMPLEX" not in type_name and rng.random() < 0.5:
            wanted, fields["activation"] = np.maximum(wanted, 0), lib.BLASGPU_ACTIVATION_RELU
        np.testing.assert_array_equal(product(a, b, out, backend, **fields), wanted)


@pytest.mark.parametrize(
    ("a_shape", "b_shape", "routine"),
    [
        ((9,), (9,), "ddot"),
        ((1, 9), (9, 1), "ddot"),
        ((4, 9), (9,), "dgemv"),
        ((9,), (9, 4), "dgemv"),
        ((2, 3, 4, 9), (9,), "dgemv"),
        ((2, 4, 9), (2, 9, 1), "dgemm"),
        ((4, 9), (9, 4), "dgemm"),
    ],
)
def test_the_choice_of_routine(backend, a_shape, b_shape, routine):
    a, b = View.of(np.ones(a_shape), "device"), View.of(np.ones(b_shape), "device")
    out = View.of(0 * (a.array @ b.array), "device")
    assert np.all(product(a, b, out, backend) == 9)
    assert pyblasgpu.last_kernel().split()[1] == routine


@pytest.mark.parametrize(
    "change",
    [lambda x: x, lambda x: x[::-1], lambda x: x.swapaxes(0, 1), lambda x: x[1], lambda x: x.T],
)
@pytest.mark.parametrize("side", [3, 7])
def test_a_factor_is_read_as_it_was_before_the_call(backend, location, change, side):
    rng = np.random.default_rng(SEED)
    whole = View.of(whole_numbers(rng, (side, side + 1, side, side), "F64"), location)
    out = whole.changed(lambda x: x[:, :side])
    a, b = out.changed(change), View.of(whole_numbers(rng, (side, 1, side, side), "F64"), location)
    wanted = a.values() @ b.values()
    np.testing.assert_array_equal(product(a, b, out, backend), wanted)


@pytest.mark.parametrize("rows", [1, 33])
def test_products_with_their_own_transposes_are_hermitian(backend, rows):
    values = np.random.default_rng(SEED).normal(size=(7, 8, rows, 2 * 301)).view(complex)
    for pick in (lambda x: x[:, :7], lambda x: x[0, 0]):
        a = View.of(values, "device").changed(pick)
        b = a.changed(lambda x: x.swapaxes(-1, -2), conjugated=True)
        found = product(a, b, View.of(a.array @ b.array, "device"), backend)
        np.testing.assert_array_equal(found, found.swapaxes(-1, -2).conj())
        np.testing.assert_allclose(found, a.values() @ b.values(), atol=1e-11)


def test_progress_covers_all_batches_and_can_stop_them(backend):
    a, b = View.of(np.ones((8, 1, 64, 64)), "host"), View.of(np.ones((9, 64, 64)), "host")
    out, shares = View.of(np.zeros((8, 9, 64, 64)), "host"), []

    @ffi.callback("int(double, void *)")
    def report(done, _):
        shares.append(done)
        return done > limit

    check(lib.blasgpu_set_progress(ffi.NULL, report, ffi.NULL, 0))
    try:
        limit = 0.4
        assert status_of(a, b, out) == lib.BLASGPU_ERROR_INTERRUPTED
        assert lib.blasgpu_last_error_changed_output() and not out.result()[-1].any()
        limit, shares[:] = 1, []
        assert np.all(product(a, b, out, backend) == 64)
    finally:
        check(lib.blasgpu_set_progress(ffi.NULL, ffi.NULL, ffi.NULL, 0))
    assert shares == sorted(shares) and len(set(shares)) > 8 and shares.count(1) == 1


@pytest.mark.parametrize(
    ("shapes", "words"),
    [
        ([(), (3,), ()], "a has rank 0"),
        ([(2, 3), (4, 5), (2, 5)], "a's columns must match b's rows"),
        ([(2, 3), (3, 5), (5, 2)], "out must have a's rows"),
        ([(2, 3), (3,), ()], "out must have a's rows"),
        ([(4, 2, 3), (3, 5), (2, 5)], "batches must broadcast"),
        ([(2, 3), (3, 5), (2, 5), (2, 5)], "one row or one column"),
        ([(2, 3), (3, 5), (2, 5), (2,)], "bias has shape (2), which does not broadcast"),
    ],
)
def test_shapes_that_do_not_fit(backend, shapes, words):
    a, b, out, *bias = (View.of(np.ones(shape), "host") for shape in shapes)
    status = status_of(a, b, out, **({"bias": bias[0].c} if bias else {}))
    assert_rejected(status, out, "blasgpu_matmul: ", words)


def test_nothing_is_converted_from_complex_to_real(backend):
    x, z = View.of(np.ones((2, 2)), "host"), View.of(np.ones((2, 2), complex), "host")
    assert_rejected(status_of(x, z, x), x, "b is complex")
    assert_rejected(status_of(x, x, x, compute_type=z.c.type), x, "compute_type is complex")
    assert_rejected(status_of(z, x, z, compute_type=x.c.type), z, "a is complex")
