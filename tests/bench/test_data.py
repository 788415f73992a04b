"""Each kind of the benchmark's data is what its name says."""

import math

import numpy as np
import pytest

from pyblasgpu._bench import data, families
from pyblasgpu._bench.operands import Operands
from pyblasgpu._bench.precision import PRECISIONS
from pyblasgpu._bench.product import Product

N = 300
SQUARE, OBLONG = Product(N, N, N), Product(70, 50, 900)
SOLVE = SQUARE._replace(row_major=False, solve=True)
ROWS, COLUMNS = np.indices((N, N))
LEAST = 2.0**-149


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(data, "_PIECE", 7000)  # so that a matrix has several


def made(kind, product=SQUARE):
    """Returns A and B, or the normal samples from which they are made."""
    operands = Operands.pool(product.type, [product]).of_kind(kind, product)
    (a,), (b,) = product.factors(*operands.host)
    return a, b


def kernel(width, rows=N, columns=N):
    points = families._points(max(rows, columns)).T.astype(float)
    distances = np.linalg.norm(points[:rows, None] - points[:columns], axis=2)
    return np.exp(-(distances**2) / (2 * width**2))


def softmax(logits):
    weights = np.exp(logits.astype(float))
    return weights / weights.sum(axis=1, keepdims=True)


def assert_close(actual, expected, atol=LEAST):
    np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=atol)


def test_the_families_that_have_a_formula():
    z, other = made("normal")
    hilbert, near_identity = 1 / (ROWS + COLUMNS + 1), np.eye(N) + 1e-5 * z
    expected = {
        "hilbert": (hilbert, hilbert),
        "triangular": (np.tril(z), np.tril(other)),
        **{f"kernel-{w}": (kernel(w), other) for w in (0.02, 0.1, 0.5)},
        **{f"kernel-{w}-squared": (kernel(w), kernel(w)) for w in (0.02, 0.1, 0.5)},
        "decay": (0.9 ** abs(ROWS - COLUMNS), other),
        **{f"softmax-{c}": (softmax(c * z), other) for c in (1, 4, 6, 10)},
        "softmax-3-squared": (softmax(3 * z), softmax(3 * z)),
        "near-identity-squared": (near_identity, near_identity),
    }
    for kind, pair in expected.items():
        assert_close(made(kind), pair)
    narrow = made("kernel-0.02")[0]
    assert ((narrow > 0) & (narrow < np.finfo(np.float32).tiny)).any()


def test_the_points_fill_the_unit_square():
    counts, *_ = np.histogram2d(*families._points(4000), 2, [(0, 1), (0, 1)])
    assert counts.sum() == 4000 and counts.min() > 900


def test_the_transforms():
    dct, fft = made("dct")[0], pytest.importorskip("scipy.fft")
    assert_close(dct, fft.dct(np.eye(N), axis=0, norm="ortho"), atol=1e-12)
    f, adjoint = made("dft", SQUARE._replace(type="c"))
    assert_close(f, np.fft.fft(np.eye(N)))
    np.testing.assert_array_equal(adjoint, f.conj().T)


def test_an_image_is_smooth_and_far_from_zero():
    for image in made("image"):
        assert image.min() > 10 * image.std() > 20 * np.diff(image).std() and not (image % 1).any()


def test_the_inverse_and_the_factors():
    z = made("normal")[0]
    assert_close(np.matmul(*made("inverse")), np.eye(N), atol=1e-3)

    lower, upper = made("lu")
    assert (
        N > 2 * families._LU_BLOCK and not np.triu(lower, 1).any() and not np.tril(upper, -1).any()
    )
    assert (lower.diagonal() == 1).all() and abs(lower).max() == 1
    order = (lower @ upper @ z.T).argmax(axis=1)
    assert sorted(order) == list(range(N))
    assert_close(lower @ upper, z[order], atol=1e-3)

    lower, upper = made("cholesky")
    assert not np.triu(lower, 1).any() and (upper == lower.T).all()
    assert_close(lower @ upper, kernel(0.1) + 1e-4 * np.eye(N), atol=1e-6)
    np.testing.assert_array_equal(made("cholesky-solve", SOLVE), (lower, made("normal", SOLVE)[1]))


def test_one_odd_row_or_element():
    z, other = made("normal")
    a, b = made("one-hot-row")
    assert sorted(a[0]) == [0] * (N - 1) + [1] and (a[1:] == z[1:]).all() and (b == other).all()
    a = made("one-inf")[0]
    assert a[a != z].tolist() == [math.inf]


@pytest.mark.parametrize("kind", ["uniform", "kernel-0.5", "softmax-1", "decay", "cholesky"])
def test_doubles_use_all_of_their_digits(kind):
    a = made(kind, SQUARE._replace(type="d"))[0]
    assert a.dtype == np.float64 and (a != a.astype(np.float32))[a != 0].mean() > 0.9


def test_heavy_tails_on_both_sides():
    for x, z in zip(made("heavy-tails"), made("normal"), strict=True):
        assert np.log(x / z).std() == pytest.approx(4, abs=0.1)


@pytest.mark.parametrize("type_name", "sc")
def test_the_hardest_take_any_shape_and_complex_data(type_name):
    product = OBLONG._replace(type=type_name)
    m, n, k = product[:3]
    z, other = made("normal", product)
    pairs = {kind: made(kind, product) for kind in families.HARDEST}
    for width in 0.02, 0.1:
        a, b = pairs[f"kernel-{width}-squared"]
        assert_close(abs(a), kernel(width, m, k), atol=2 * LEAST)
        assert_close(abs(b), kernel(width, k, n), atol=2 * LEAST)
    for x, samples in zip(pairs["near-identity-squared"], (z, other), strict=True):
        assert_close(x, np.eye(*x.shape) + 1e-5 * samples)
    assert_close(abs(pairs["softmax-10"][0]), softmax(10 * z.real), atol=2 * LEAST)
    hot = pairs["one-hot-rows"][0]
    assert_close(abs(hot).sum(axis=1), 1)
    assert np.count_nonzero(hot) == m and len({*hot.nonzero()[1]}) > 0.8 * m
    for x, samples in zip(pairs["wide-exponents"], (z, other), strict=True):
        exponents = np.rint(np.log2(abs(x) / abs(samples)))
        assert {*exponents.flat} == {*range(-40, 41)} and np.ptp(exponents, axis=1).min() > 50
    for kind in ("kernel-0.1-squared", "softmax-10", "one-hot-rows") * (type_name == "c"):
        a = pairs[kind][0]
        assert abs(np.exp(1j * np.angle(a[a != 0])).mean()) < 0.3


@pytest.mark.parametrize("name", PRECISIONS)
def test_parallel_data_is_normal_and_has_no_repeats(monkeypatch, name):
    monkeypatch.setattr(data, "_PIECE", 600)
    precision = PRECISIONS[name]
    pieces = precision.widen(np.array(data.normal_pair(Product(300, 300, 300, type=name))))
    assert len({piece.tobytes() for piece in pieces.reshape(-1, 600)}) == 300
    spreads = pieces.real.std(), pieces.imag.std()
    assert spreads == pytest.approx((1, int(precision.is_complex)), abs=0.02)


def test_data_is_what_its_name_says():
    product = Product(300, 200, 400)
    pool = Operands.pool("s", [product])
    a = {kind: pool.of_kind(kind, product).host[0] for kind in data.PLAIN}
    assert all(x.dtype == np.float32 and x.flags.c_contiguous for x in a.values())
    assert a["uniform"].min() >= 0 and a["uniform"].max() < 1
    assert np.log(a["lognormal"]).std() == pytest.approx(1, abs=0.02)
    assert (a["half-zero"] == 0).mean() == pytest.approx(0.5, abs=0.02)
    assert (a["0.1%-dense"] != 0).mean() == pytest.approx(0.001, rel=0.3)
    assert np.ptp(np.log2(np.abs(a["row-scaled"]).max(axis=1))) > 70
    assert np.ptp(np.log2(np.abs(a["wide-exponents"][0]))) > 70
    assert np.isnan(a["one-nan"]).sum() == 1 and np.isnan(a["nan-in-every-row"]).any(axis=1).all()
    assert 0 < np.median(np.abs(a["subnormal"])) < np.finfo(np.float32).tiny
    assert (a["small-integers"] % 1 == 0).all()
    # No recipe may have written into the shared samples, and growing them must not change them.
    grown = Operands.pool("s", [Product.square(500)]).host[0]
    np.testing.assert_array_equal(a["normal"], grown[: 300 * 400])
