"""pyblasgpu.random: distributions against SciPy's, seeds, and NumPy's shapes and errors."""

import copy
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import pyblasgpu
from pyblasgpu import Array, asarray
from pyblasgpu.random import _generator, default_rng

COUNT = 20_000
LEAST_CHANCE = 1e-4


@pytest.fixture
def stats():
    return pytest.importorskip("scipy.stats")


@pytest.mark.parametrize(
    ("method", "arguments", "distribution", "parameters"),
    [
        ("random", (COUNT,), "uniform", ()),
        ("random", (COUNT, np.float32), "uniform", ()),
        ("uniform", (-3, 5, COUNT), "uniform", (-3, 8)),
        ("standard_normal", (COUNT, np.float32), "norm", ()),
        ("normal", (2, 0.1, COUNT), "norm", (2, 0.1)),
        ("exponential", (3, COUNT), "expon", (0, 3)),
        ("exponential", (np.array([3], np.uint8), COUNT), "expon", (0, 3)),
        ("integers", (-(2**63), 2**63, COUNT), "uniform", (-(2.0**63), 2.0**64)),
        ("integers", (0, 3 * 2**62, COUNT, np.uint64), "uniform", (0, 3 * 2.0**62)),
        ("integers", (5, 2**32 + 6, COUNT), "uniform", (5, 2.0**32)),
    ],
)
def test_distributions(backend, stats, method, arguments, distribution, parameters):
    found = getattr(default_rng(1), method)(*arguments)
    assert found.device.startswith(backend)
    law = getattr(stats, distribution)(*parameters)
    assert stats.kstest(found.get().astype(float), law.cdf).pvalue > LEAST_CHANCE


def test_discrete_distributions(backend, stats):
    def assert_counts(values, shares):
        counts = np.bincount(values, minlength=len(shares))
        assert stats.chisquare(counts, np.multiply(shares, len(values))).pvalue > LEAST_CHANCE

    random, shares = default_rng(2), [0.1, 0.6, 0.3]
    assert_counts(random.integers(-3, 4, COUNT, np.int8, endpoint=True).get() + 3, [1 / 8] * 8)
    assert_counts(
        random.integers(2**64, size=COUNT, dtype=np.uint64).get().astype("B"), [1 / 256] * 256
    )
    assert_counts(random.choice(4, COUNT).get(), [1 / 4] * 4)
    assert_counts(random.choice(3, COUNT, p=shares).get(), shares)
    assert_counts([random.choice(3, 2, False, shares)[0].item() for _ in range(200)], shares)
    assert_counts([random.permutation(4)[1].item() for _ in range(200)], [1 / 4] * 4)


@pytest.mark.filterwarnings("ignore::pyblasgpu.RoundTripWarning")
@pytest.mark.parametrize("covariance", [[[2, -1], [-1, 1]], [[1, 2], [2, 4]], [[0, 0], [0, 1]]])
def test_normal_vectors_have_their_mean_and_covariance(backend, covariance):
    sample = default_rng(4).multivariate_normal([5, -1], covariance, COUNT).get()
    np.testing.assert_allclose(sample.mean(0), [5, -1], atol=0.07)
    np.testing.assert_allclose(np.cov(sample.T), covariance, 0.06, 1e-12)
    with pytest.raises(ValueError, match="eigenvalue -1"):
        default_rng(4).multivariate_normal([0, 0], [[0, 1], [1, 0]])
    with pytest.raises(ValueError, match="must be symmetric"):
        default_rng(4).multivariate_normal([0, 0], [[1, 5], [0, 1]])


def test_the_older_interface_has_the_same_numbers(backend):
    pyblasgpu.random.seed(5)
    for old in (pyblasgpu.random, pyblasgpu.random.RandomState(5)):
        new = default_rng(5)
        assert np.array_equal(old.rand(2, 3), new.random((2, 3)))
        assert np.array_equal(old.randn(), new.standard_normal())
        assert np.array_equal(old.randint(3, 99, 4), new.integers(3, 99, 4))
        assert np.array_equal(old.normal(1, 2, 3), new.normal(1, 2, 3))


def test_samples_keep_their_elements(backend):
    random, values = default_rng(3), np.arange(60.0).reshape(3, 20)
    x = asarray(values)
    random.shuffle(x, axis=1)
    for found in (x, random.permutation(values, 1), random.choice(values, 20, False, axis=1)):
        order = found.get()[0].astype(int)
        assert np.array_equal(found.get(), values[:, order]) and order.tolist() != sorted(order)
        assert sorted(order) == list(range(20))
    assert set(random.choice(4, 500, p=[0, 0.5, 0.5, 0]).get()) == {1, 2}
    assert set(random.choice(4, 2, False, [0, 0.5, 0.5, -0.0]).get()) == {1, 2}


def test_a_seed_names_one_sequence(backend):
    whole, random = default_rng(7).random(10).get(), default_rng(np.random.SeedSequence(7))
    first = random.random(3).get()
    twin = copy.deepcopy(random)
    assert default_rng(random) is random
    assert [*first, *random.random(7).get()] == [*first, *twin.random(7).get()] == [*whole]
    others = [default_rng(seed).random(10).get() for seed in (8, [7, 1], None, None)]
    assert len(np.unique([whole, *others])) == 50
    with pyblasgpu.options(backend="cpu"):
        assert np.array_equal(default_rng(7).random(10).get(), whole)


def test_threads_share_a_generator_and_no_numbers():
    random = default_rng(0)
    with ThreadPoolExecutor(4) as pool:
        parts = list(pool.map(lambda _: random.random(50).get(), range(100)))
    assert np.array_equal(np.sort(parts, None), np.sort(default_rng(0).random(5000).get()))


@pytest.mark.parametrize(
    "draw",
    [
        lambda r: r.random(),
        lambda r: r.random((2, 0)),
        lambda r: r.random(-1),
        lambda r: r.random(2, int),
        lambda r: r.standard_normal((2, 3), np.float32),
        lambda r: r.normal(np.zeros((2, 1)), [1, 2, 3]),
        lambda r: r.normal([0, 1], size=(3, 2)),
        lambda r: r.normal([0, 1], size=3),
        lambda r: r.normal(0, -1),
        lambda r: r.uniform(np.float32(1), [2, 3]),
        lambda r: r.uniform(1, 0),
        lambda r: r.exponential([1, 2], (3, 2)),
        lambda r: r.exponential(-1),
        lambda r: r.multivariate_normal([0, 1], np.eye(2)),
        lambda r: r.multivariate_normal([0, 1], np.eye(2), (3, 4)),
        lambda r: r.multivariate_normal([0, 1], np.eye(3)),
        lambda r: r.integers(5),
        lambda r: r.integers(2, size=(2, 2), dtype=bool),
        lambda r: r.integers(256, size=3, dtype=np.uint8),
        lambda r: r.integers(257, dtype=np.uint8),
        lambda r: r.integers(3, 3),
        lambda r: r.integers(3, dtype=float),
        lambda r: r.permutation(0),
        lambda r: r.permutation(np.ones((2, 3), "f"), 2),
        lambda r: r.choice(5),
        lambda r: r.choice(np.ones((2, 3), "f"), (4, 5), axis=1),
        lambda r: r.choice(0),
        lambda r: r.choice(0, 0),
        lambda r: r.choice(3, 4, replace=False),
        lambda r: r.choice(3, 2, False, [1, 0, 0]),
        lambda r: r.choice(2, p=[0.5, 0.4]),
        lambda r: r.choice(2, p=[1.5, -0.5]),
        lambda r: r.choice(2, p=[1.0]),
    ],
)
def test_shapes_types_and_errors_are_numpys(backend, draw):
    try:
        wanted = np.asarray(draw(np.random.default_rng(0)))
    except (TypeError, ValueError) as error:
        with pytest.raises(type(error)):
            draw(default_rng(0))
    else:
        found = draw(default_rng(0))
        assert (type(found), found.shape, found.dtype) == (Array, wanted.shape, wanted.dtype)


def test_a_capture_is_refused_and_uses_no_numbers(backend, monkeypatch):
    random = default_rng(0)
    with monkeypatch.context() as patch, pytest.raises(ValueError, match="would repeat"):
        if backend != "cuda":
            patch.setattr(_generator, "is_capturing", lambda: True)
        pyblasgpu.capture(random.normal, size=3)()
    assert random.random().item() == default_rng(0).random().item()
