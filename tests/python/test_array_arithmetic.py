"""The operators of Array, against NumPy in a higher precision."""

import dataclasses
import itertools
import operator

import numpy as np
import pytest
from python.helpers import NUMPY_TYPES, assert_product, integers, normal, type_named
from python.producers import CudaInterface, DLPack
from python.storage import unaligned

import pyblasgpu
from pyblasgpu import Array, asarray, dot, last_kernel, matmul, norm, vdot
from pyblasgpu._array import arithmetic as _arithmetic

PLAIN = [operator.add, operator.sub, operator.mul, operator.truediv]
IN_PLACE = [operator.iadd, operator.isub, operator.imul, operator.itruediv]


def wide(x):
    return np.asarray(x).astype(np.clongdouble if np.iscomplexobj(x) else np.longdouble)


def assert_result(result, operation, a, b, dtype):
    """Allows a few roundings, in units of the operands for a sum and of the result otherwise."""
    expected, limits = operation(wide(a), wide(b)), np.finfo(dtype)
    scale = abs(wide(a)) + abs(wide(b)) if operation in PLAIN[:2] else abs(expected)
    assert type(result) is Array and (result.shape, result.dtype) == (expected.shape, dtype)
    assert np.all(abs(result.get() - expected) <= 4 * limits.eps * scale + limits.tiny)


def random_view(random, shape, dtype):
    """Returns the same view of an ndarray and of an Array, and the two whole arrays."""
    order = random.permutation(len(shape))
    steps = random.choice([1, 1, 2, -1, -3], len(shape))
    padded = [n * abs(step) + 1 for n, step in zip(shape, steps, strict=True)]
    values = normal(*padded, seed=random.integers(99), dtype=dtype)
    values = np.asarray(np.where(abs(values) < 0.1, 1, values), dtype)  # to divide by
    stored = values.transpose(order).copy().transpose(np.argsort(order))
    key = tuple(slice(None, None, step) for step in steps)
    cut = (*(slice(n) for n in shape), ...)
    whole = asarray(stored)
    return stored[(*key, ...)][cut], whole[key][cut], stored, whole


@pytest.mark.parametrize("seed", range(8))
def test_random_views_types_and_shapes(backend, seed):
    random = np.random.default_rng(seed)
    for _ in range(25):
        shape = tuple(map(int, random.choice([0, 1, 2, 2, 3, 3, 4, 5], random.integers(6))))
        narrower = tuple(n if random.random() < 0.7 else 1 for n in shape[random.integers(2) :])
        (a, x, memory, whole), (b, y, _, _) = (
            random_view(random, lengths, random.choice(NUMPY_TYPES))
            for lengths in (shape, narrower)
        )
        index, dtype = random.integers(4), np.result_type(a.dtype, b.dtype)
        assert_result(PLAIN[index](x, y), PLAIN[index], a, b, dtype)
        assert_result(PLAIN[index](y, x), PLAIN[index], b, a, dtype)
        if dtype.kind == a.dtype.kind:
            assert IN_PLACE[index](x, y) is x
            assert last_kernel().startswith(backend)
            assert_result(x, PLAIN[index], a, b, a.dtype)
            a[...] = x.get()
            np.testing.assert_array_equal(whole.get(), memory)  # nothing else has changed


@pytest.mark.parametrize("dtype", NUMPY_TYPES)
@pytest.mark.parametrize("n", [7, 70_001])
def test_numbers_and_device_scalars_on_either_side(backend, dtype, n):
    a = np.linspace(1, 2, n).astype(dtype)
    numbers = [3, 0.75, True, np.dtype(dtype).type(1.5), np.array(1.5, dtype)]
    for (plain, in_place), number in itertools.product(zip(PLAIN, IN_PLACE, strict=True), numbers):
        for given in (number, asarray(number, dtype)):
            x = asarray(a)
            assert_result(plain(x, given), plain, a, number, dtype)
            assert_result(plain(given, x), plain, number, a, dtype)
            assert in_place(x, given) is x
            assert_result(x, plain, a, number, dtype)
            assert last_kernel().startswith(backend)


def test_types_promote_as_in_numpy_2(backend):
    for first, second in itertools.product("?blefdFD", repeat=2):
        a, b = integers(5, dtype=first), integers(5, seed=1, dtype=second)
        if (dtype := np.promote_types(first, second)).kind not in "fc":
            continue  # test_integers.py has those
        assert_result(asarray(a) - asarray(b), operator.sub, a, b, dtype)
        assert_result(asarray(a) - b[3], operator.sub, a, b[3], dtype)
        assert_result(b[3] * asarray(a), operator.mul, b[3], a, dtype)
    for code, real, complex_ in ("?dD", "ldD", "eeF", "ffF", "ddD", "FFF", "DDD"):
        a = integers(5, dtype=code)
        assert_result(asarray(a) * 0.5, operator.mul, a, 0.5, real)
        assert_result(2j - asarray(a), operator.sub, 2j, a, complex_)
        assert_result(asarray(a) - 2j, operator.sub, a, 2j, complex_)


def test_an_array_of_no_dimensions_keeps_its_precision(backend):
    x = asarray([2.0**100], "f")
    x *= asarray(2.0**-200)
    assert x.item() == 2.0**-100


def test_bfloat16(backend):
    x = asarray([1, 2, 3], type_named("bfloat16"))
    y = 2 * x - x / 4
    y += x.dtype.type(1)
    assert y.dtype == x.dtype and y.get().tolist() == [2.75, 4.5, 6.25]
    assert (x + asarray([1], "e")).dtype == np.float32


def test_host_arrays_and_those_of_other_libraries(backend):
    a, b = normal(3, 4), normal(3, 4, seed=1) + 9
    odd = CudaInterface(unaligned(b))
    for other in (b, b.astype(">f4"), CudaInterface(b), DLPack(b), odd):
        for plain, in_place in zip(PLAIN, IN_PLACE, strict=True):
            assert_result(plain(asarray(a), other), plain, a, b, "f")
            assert_result(plain(other, asarray(a)), plain, b, a, "f")
            assert_result(in_place(asarray(a), other), plain, a, b, "f")
    assert_result(b.tolist() - asarray(a), operator.sub, b, a, "d")


def test_ieee_values_land_where_numpy_puts_them(backend):
    values = np.array([0.0, -0.0, 1, np.inf, -np.inf, np.nan, 1e-45], "f")
    a, b = np.meshgrid(values, values)
    with np.errstate(all="ignore"):
        cases = [(plain(asarray(a), asarray(b)), plain(a, b)) for plain in PLAIN]
        cases += [(0 * asarray(a), 0 * a), (-asarray(a), -a), (asarray(a) ** 0.5, np.sqrt(a))]
        cases += [(asarray(a) - 0, a - 0), (asarray(a) * 1e300, a * np.float32(np.inf))]
    for result, expected in cases:
        np.testing.assert_array_equal(result.get(), expected, strict=True)
        is_zero = expected == 0
        assert (np.signbit(result.get()[is_zero]) == np.signbit(expected[is_zero])).all()


def test_a_complex_infinity_survives_sums_and_signs(backend):
    a = np.array([complex(np.inf, 1), complex(2, -np.inf)])
    x, one = asarray(a), asarray(np.ones(2, "D"))
    for result, expected in [(x + one, a + 1), (one - x, 1 - a), (-x, -a), (x.conj(), a.conj())]:
        assert result.get().view(float).tolist() == expected.view(float).tolist()


def test_powers_signs_and_magnitudes(backend):
    x = asarray([4.0, 9.0])
    results = [x**2, x**0.5, -x, +x, asarray([4, 9]) ** 0.5]
    assert [y.get().tolist() for y in results] == [[16, 81], [2, 3], [-4, -9], [4, 9], [2, 3]]
    view = x[:1]
    view **= 2
    x **= 0.5
    assert (x.get().tolist(), view.item()) == ([4, 3], 4)
    assert (abs(-x[1]).item(), abs(asarray(3 - 4j)).item()) == (3, 5)


def test_fortran_order_is_kept_where_all_operands_have_it(backend):
    x, y = asarray(normal(3, 4)), asarray(normal(4, 3))
    assert (2 * x.T).strides == (x.T + x.T).strides == (x.T * y[0]).strides == (4, 16)
    assert (x.T + y).strides == (y[:, :1] + y[0]).strides == (12, 4)


OVERLAPS = {
    "itself": ((300,), lambda x: (x, x)),
    "shifted": ((70_001,), lambda x: (x[1:], x[:-1])),
    "reversed": ((70_001,), lambda x: (x, x[::-1])),
    "transposed": ((300, 300), lambda x: (x, x.T)),
    "own element": ((70_001,), lambda x: (x, x[5, ...])),
    "own row": ((300, 300), lambda x: (x, x[1])),
    "many dimensions": ((3, 3, 3, 3, 3), lambda x: (x, x.T)),
}


@pytest.mark.parametrize("case", OVERLAPS)
def test_an_overlapping_input_is_read_as_it_was(backend, case):
    shape, views = OVERLAPS[case]
    for update in (operator.isub, operator.imul, lambda a, b: a.__setitem__(..., b)) * 2:
        a = integers(*shape) + 2
        x = asarray(a)
        update(*views(x))
        target, source = views(a)
        update(target, source.copy())
        np.testing.assert_array_equal(x.get(), a)


def test_a_familiar_form_needs_no_planning(backend, monkeypatch):
    def step(x, y):
        y += x
        y -= 2.0 * x / dot(x, x)
        return (1 - y).get().tolist()

    assert step(asarray([1.0, 1.0]), asarray([0.0, 5.0])) == [1, -4]
    monkeypatch.delattr(_arithmetic, "_binary")
    assert step(asarray([2.0, 0.0]), asarray([1.0, 3.0])) == [-1, -2]


@pytest.mark.parametrize("dtype", NUMPY_TYPES)
def test_repeated_updates_by_an_array_of_the_same_form(backend, dtype):
    for plain, in_place in zip(PLAIN * 2, IN_PLACE * 2, strict=True):
        a, b = normal(3, 5, dtype=dtype), normal(3, 5, seed=1, dtype=dtype) + 9
        assert_result(in_place(asarray(a), asarray(b)), plain, a, b, dtype)
        assert last_kernel().startswith(backend)


def on_gpu(index):
    """An Array that claims to be on a GPU. Any call must refuse it before it is read."""
    x = asarray(np.ones(3))
    x._form = dataclasses.replace(x._form, device=index)
    return x


def read_only():
    return asarray(CudaInterface(np.broadcast_to(np.ones(3), 3)))


def repeating():
    return asarray(CudaInterface(np.ones(3), strides=(0,)))


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda x: x + x[:2], ValueError, r"a \+ b: a has shape \(3,\) and b has shape \(2,\)"),
        (lambda x: np.ones(2) - x, ValueError, r"x has shape \(2,\) and y has shape \(3,\)"),
        (lambda x: x.__iadd__(x[:, None]), ValueError, r"a \+= b: .*the result has shape \(3, 3\)"),
        (lambda x: x.__imul__(1j), TypeError, r"a \*= b: a is float64, which cannot hold a compl"),
        (
            lambda x: asarray([1]).__iadd__(1.0),
            TypeError,
            "a is int64, which cannot hold a float64",
        ),
        (lambda x: x + "text", TypeError, "unsupported operand"),
        (lambda x: x / None, TypeError, "unsupported operand"),
        (lambda x: x * ["text"], TypeError, r"a \* b: b must be a numeric array"),
        (lambda x: x.__isub__(np.ones(3, "g")), TypeError, "a -= b: b is .*long double"),
        (lambda x: x * np.longdouble(1), TypeError, "b is .*long double"),
        (lambda x: x.__imul__(10**400), OverflowError, "too large"),
        (lambda x: read_only().__iadd__(x), ValueError, r"a \+= b: a is read-only"),
        (lambda x: repeating().__iadd__(x), ValueError, "its elements may share memory"),
        (lambda x: asarray(CudaInterface(unaligned(np.ones(3)))).__iadd__(x), ValueError, "misal"),
        (lambda x: (1j * x).H.__imul__(2), ValueError, "a is a conjugated view"),
        (lambda x: on_gpu(0) + on_gpu(1), ValueError, "a is on GPU 0 and b is on GPU 1"),
        (lambda x: on_gpu(1).__isub__(on_gpu(0)), ValueError, "a is on GPU 1 and b is on GPU 0"),
        (lambda x: on_gpu(0).__setitem__(..., on_gpu(1)), ValueError, "b is on GPU 1"),
        (lambda x: on_gpu(0) @ on_gpu(1), ValueError, "matmul: a is on GPU 0 and b is on GPU 1"),
        (lambda x: dot(on_gpu(0), on_gpu(1)), ValueError, "dot: a is on GPU 0 and b is on GPU 1"),
    ],
)
def test_errors_name_the_cause_and_change_nothing(backend, mistake, error, message):
    x = asarray([1.0, 2.0, 3.0])
    for _ in range(2):
        with pytest.raises(error, match=message):
            mistake(x)
    assert x.get().tolist() == [1, 2, 3]


MATRICES = {
    "rows": lambda x: x[:50, :70],
    "columns": lambda x: x[:70, :50].T,
    "adjoint": lambda x: x[:70, :50].H if isinstance(x, Array) else x[:70, :50].conj().T,
}


@pytest.mark.parametrize("view", MATRICES)
@pytest.mark.parametrize(("letter", "dtype"), [*zip("sdcz", NUMPY_TYPES[1:], strict=True)])
def test_a_matrix_times_a_vector_is_gemv(backend, view, letter, dtype):
    stored, v = normal(80, 90, dtype=dtype), normal(140, dtype=dtype)
    a, matrix, x = MATRICES[view](stored), MATRICES[view](asarray(stored)), asarray(v)
    out = asarray(np.full(100, np.nan, dtype))
    for product, left, right in [
        (lambda: matrix @ x[:70], a, v[:70]),
        (lambda: dot(matrix, x[::-2]), a, v[::-2]),
        (lambda: x[:50] @ matrix, v[:50], a),
        (lambda: matmul(matrix, x[70:], out[::-2]), a, v[70:]),
        (lambda: matmul(matrix, DLPack(x[:70])), a, v[:70]),
        (lambda: matmul(matrix, x[:70], x[:50]), a, v[:70]),
    ]:
        result = product()
        assert last_kernel().startswith(f"{backend} {letter}gemv ")
        assert_product(result.get(), left, right, compute=dtype)
    assert np.isnan(out.get()[::2]).all()


def test_conjugated_views_serve_as_any_operand(backend):
    a, b = normal(6, 4, dtype="D"), normal(6, 5, dtype="D")
    x, y, u, v = asarray(a), asarray(b), a[:, 0], b[:, 0]
    for _ in range(2):
        assert_product((x.H @ y).get(), a.conj().T, b, compute="complex128")
        assert_product((x.T @ y).get(), a.T, b, compute="complex128")
        assert_product((x.T @ y.H[0]).get(), a.T, v.conj(), compute="complex128")
        assert_result(x.H * x.T, operator.mul, a.conj().T, a.T, "D")
        assert_result(x.T - x.H, operator.sub, a.T, a.conj().T, "D")
    lefts, rights = [(x.T[0], u), (x.H[0], u.conj())], [(y.T[0], v), (y.H[0], v.conj())]
    for (left, p), (right, q) in itertools.product(lefts, rights):
        assert complex(dot(left, right)) == pytest.approx(p @ q)
        assert complex(vdot(left, right)) == pytest.approx(np.vdot(p, q))
        assert float(norm(left)) == pytest.approx(np.linalg.norm(p))


def test_conjugate_gradients_moves_nothing(backend):
    root = normal(60, 60, dtype="d")
    matrix, b = root @ root.T + 60 * np.eye(60), normal(60, dtype="d")
    a, x, r = asarray(matrix), pyblasgpu.zeros(60), asarray(b)
    p, rs = r.copy(), dot(r, r)
    while rs**0.5 > 1e-11:
        q = a @ p
        alpha = rs / dot(p, q)
        x += alpha * p
        r -= alpha * q
        previous, rs = rs, dot(r, r)
        p = r + rs / previous * p
        assert last_kernel().startswith(backend) and pyblasgpu.last_transfer() == (0, 0, 0)
    np.testing.assert_allclose(x.get(), np.linalg.solve(matrix, b), atol=1e-12)
