"""The benchmark's suites of data: each family must be what its name says, and be judged fairly."""

import json
import math

import numpy as np
import pytest
from python.helpers import needs_c_compiler

import pyblasgpu
from pyblasgpu import _cli
from pyblasgpu._bench import (
    contenders,
    cublas,
    data,
    families,
    layout,
    lu,
    measure,
    solve,
    targets,
    timing,
)
from pyblasgpu._bench.operands import OperandSource
from pyblasgpu._bench.oracle import Oracle, allowed_error
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.suites import GPU_DIMENSIONS, SUITES, Case
from pyblasgpu._bench.targets import Target

N = 300
SQUARE, OBLONG = Product(N, N, N), Product(70, 50, 900)
SOLVE = SQUARE._replace(row_major=False, solve=True)
ROWS, COLUMNS = np.indices((N, N))
LEAST = 2.0**-149


@pytest.fixture(autouse=True)
def little_work(monkeypatch):
    monkeypatch.setattr(data, "_PIECE", 7000)  # so that a matrix has several pieces
    monkeypatch.setattr(timing, "_SPIN_SECONDS", 0)
    monkeypatch.setattr(timing, "_ROUND_SECONDS", 0.001)


@pytest.fixture
def bench(pretended_hopper, monkeypatch, capsys, tmp_path):
    """Runs `data` on a pretended Hopper, with n = 40 for every size that has a target."""
    monkeypatch.setattr(targets, "REFERENCE_SIZE", 40)
    monkeypatch.setattr(targets, "GRAM_SIZE", 40)
    monkeypatch.setitem(targets.ANY_DATA_SPEEDUP, (40, 40, 40), 1.5)

    def bench(speedups, *arguments):
        """Takes a speed-up for each timing in turn."""
        remaining = iter(speedups)

        def run_once(jobs, rounds, brief):
            timing.median_seconds(jobs, rounds, brief)
            return [1.0, next(remaining)]

        monkeypatch.setattr(measure, "median_seconds_apart", run_once)
        path = tmp_path / "r.json"
        options = ["--sizes", "40", "--rounds", "1", "--json", str(path), *arguments]
        assert _cli.main(["bench", "--suite", "data", *options]) == 0
        return " ".join(capsys.readouterr().out.split()), json.loads(path.read_text())

    return bench


def made(kind, product=SQUARE):
    """Returns A and B, or the normal samples from which they are made."""
    (a,), (b,) = product.factors(*OperandSource().operands(product, kind).host)
    return a, b


def cases(suite):
    return {case.label: case for case in SUITES[suite].cases(GPU_DIMENSIONS)}


def kernel(width, rows=N, columns=N):
    points = families._points(max(rows, columns)).T.astype(float)
    distances = np.linalg.norm(points[:rows, None] - points[:columns], axis=2)
    return np.exp(-(distances**2) / (2 * width**2))


def softmax(logits):
    weights = np.exp(logits.astype(float))
    return weights / weights.sum(axis=1, keepdims=True)


def assert_close(actual, expected, atol=LEAST):
    np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=atol)


def test_every_case_has_separate_packed_operands_and_spares_the_pool():
    small = GPU_DIMENSIONS._replace(
        reference_sizes=[40], gram_sizes=[], hard_sizes=[9], hard_complex_sizes=[11]
    )._replace(hard_shapes=[(5, 7, 60)])
    for case in (case for suite in ("data", "data-sizes") for case in SUITES[suite].cases(small)):
        source, product = OperandSource(), case.product
        a, b = source.operands(product, case.data).host
        assert (a.size, b.size) == product.item_sizes[:2] and not np.shares_memory(a, b)
        assert all(x.dtype == product.precision.stored and x.flags.c_contiguous for x in (a, b))
        pools = (x.operands(product, "normal").host for x in (source, OperandSource()))
        assert all(map(np.array_equal, *pools)), case.label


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
    assert N > 2 * lu._BLOCK and not np.triu(lower, 1).any() and not np.tril(upper, -1).any()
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


@pytest.mark.parametrize("type_name", "sc")
def test_underflow_is_no_error_but_a_lost_subnormal_is(type_name):
    product = Product(1, 1, 100, type=type_name)
    unit = 1 + 1j if type_name == "c" else 1

    def error_of_zero(term):
        a, b = (np.full(100, x * unit, product.precision.stored) for x in (2.0**-75, term * 2**75))
        return Oracle(product, a, b).worst_error(np.zeros((1, 1, 1), a.dtype))

    assert error_of_zero(0.49 * LEAST) == 0
    assert error_of_zero(LEAST) > allowed_error(product)


def test_only_normal_data_must_beat_the_promise_in_a_deep_product():
    deep = Product(*targets.DEEP_SHAPE)
    assert allowed_error(deep) < allowed_error(deep, is_normal_data=False) == deep.k + 32


def test_the_targets():
    found = cases("data")
    speedups = {case.data: case.target.min_speedup for case in found.values()}
    assert speedups == dict.fromkeys(speedups, 1.5) | {
        **dict.fromkeys(["kernel-0.02", "kernel-0.1", "kernel-0.5", "softmax-4", "decay"], 3),
        **dict.fromkeys(["one-nan", "one-inf", "one-hot-row"], 3.5),
    }
    assert found["8192 NT gram"].target == Target(1.5, 1 / 1.6)
    assert found["4096 uniform"].target == Target(1.5, 1.15)
    assert sum(case.in_mean for case in found.values()) == 25

    by_product = {
        **dict.fromkeys(["1024", "1033", "1536", "2048", "1024x1024x131072", "c 1024"], 0.85),
        **dict.fromkeys(["8192", "c 4096", "c 8192"], 1.5),
    }
    assert {label: case.target for label, case in cases("data-sizes").items()} == {
        f"{product} {kind}": Target(speedup)
        for product, speedup in by_product.items()
        for kind in families.HARDEST
    }


@needs_c_compiler
@pytest.mark.parametrize(("usual", "verdict"), [(4.0, "met"), (2.5, "missed")])
def test_the_mean_is_reported_and_counted(bench, usual, verdict):
    unusual = {"cholesky-solve": 2.0, "heavy-tails": 0.1}
    speedups = [unusual.get(case.data, usual) for case in cases("data").values()]
    table, document = bench([*speedups, 2.0])
    mean = usual * (2 / usual) ** (1 / 25)
    assert document["suites"]["data"]["means"] == [
        {
            "n": 40,
            "cases": 25,
            "geometric_mean": pytest.approx(mean),
            "worst": {"40 cholesky-solve": 2.0},
            "target": {"min_speedup": 2.5, "met": verdict == "met"},
        }
    ]
    assert f"geometric mean {mean:.2f}, target 2.50 {verdict}" in table
    assert "The worst is cholesky-solve, at 2.00." in table
    met = sum(result["target"]["met"] for result in document["results"]) + (verdict == "met")
    assert f"{met} of {len(speedups) + 1} in data" in table


@needs_c_compiler
@pytest.mark.parametrize("type_name", "sc")
def test_a_mean_that_lacks_cases_has_no_target(bench, type_name):
    table, document = bench([4.0] * 50, "--type", type_name)
    (mean,) = document["suites"]["data"]["means"]
    assert mean["target"] is None and f"over {mean['cases']} of the 25 cases" in table


@needs_c_compiler
@pytest.mark.parametrize(("gain", "verdict"), [(1.61, "met"), (1.59, "missed")])
def test_one_array_times_its_transpose_takes_turns_with_two(bench, monkeypatch, gain, verdict):
    bind, calls = contenders.BlasGpu._bind, []

    def spy(self, product, a, b, c):
        calls.append((product.ops, a == b))
        return bind(self, product, a, b, c)

    monkeypatch.setattr(contenders.BlasGpu, "_bind", spy)
    table, document = bench([4.0] * len(cases("data")) + [gain])
    assert calls[-3:] == [("NT", True), ("NT", True), ("NT", False)]
    assert {*calls[:-3]} == {("NN", False)}
    assert document["results"][-1]["relative_time"] == pytest.approx(1 / gain)
    assert f"time <= 0.625 {verdict}" in table


def assert_the_solve_is_right(peer, backend):
    result = measure.Runner(peer, rounds=2).measure(Case("", SOLVE, None, "cholesky-solve"))
    assert 0 < result.ours.error_u < 32 and 0 < result.peer.error_u < allowed_error(SOLVE)
    assert result.kernel.startswith(f"{backend} strsm")
    assert result.ours.tflops == pytest.approx(N**3 / result.ours.ms / 1e9)


@needs_c_compiler
def test_the_solve_is_judged_by_its_residual(stand_in, monkeypatch):
    assert_the_solve_is_right(stand_in, "cpu")
    monkeypatch.setattr(solve, "bind_ours", lambda *_: lambda: None)
    result = measure.Runner(stand_in, rounds=1).measure(Case("", SOLVE, None, "cholesky-solve"))
    assert result.ours.error_u > allowed_error(SOLVE) > result.peer.error_u


def test_the_solve_beside_cublas(gpu):
    try:
        peer = cublas.load()
    except pyblasgpu.BlasGpuError as error:
        pytest.skip(str(error))
    assert_the_solve_is_right(peer, gpu)


def test_a_tiny_fallback_keeps_its_digits():
    shown = [layout.percent(share) for share in (0, 1.2e-5, 0.031, 1)]
    assert shown == ["0%", "0.0012%", "3.1%", "100%"]
