"""The posterior mean, variance and log evidence of a squared-exponential Gaussian process."""

import importlib
import math

LENGTH_SCALE, NOISE = 0.4, 0.1
# The array API has no triangular solve, so each library has it in a place of its own.
SOLVERS = {"numpy": "scipy.linalg", "cupy": "cupyx.scipy.linalg", "pyblasgpu": "pyblasgpu.linalg"}


def make_data(xp, n, dtype):
    random = xp.random.default_rng(1)
    points, queries = random.random((n, 3), dtype), random.random((math.ceil(n / 4), 3), dtype)
    values = xp.sin(4 * points[:, 0]) * xp.cos(3 * points[:, 1])
    return points, values + NOISE * random.standard_normal(n, dtype), queries


def kernel(xp, a, b):
    distances = xp.sum(a**2, axis=1)[:, None] + xp.sum(b**2, axis=1) - 2 * (a @ b.T)
    return xp.exp(-xp.maximum(distances, 0) / (2 * LENGTH_SCALE**2))


def run(xp, points, values, queries):
    def solve(triangle, b, lower):
        solvers = importlib.import_module(SOLVERS[xp.__name__])
        return solvers.solve_triangular(triangle, b, lower=lower, check_finite=False)

    n, centred = len(points), values - xp.mean(values)
    covariance = kernel(xp, points, points) + NOISE**2 * xp.eye(n, dtype=points.dtype)
    factor = xp.linalg.cholesky(covariance)
    weights = solve(factor.T, solve(factor, centred, lower=True), lower=False)
    cross = kernel(xp, points, queries)
    mean = xp.mean(values) + cross.T @ weights
    variance = 1 - xp.sum(solve(factor, cross, lower=True) ** 2, axis=0)
    log_determinant = 2 * xp.sum(xp.log(xp.diag(factor)))
    evidence = -(centred @ weights + log_determinant + n * math.log(2 * math.pi)) / 2
    return xp.concatenate([mean, variance, xp.reshape(evidence / n, (1,))])


if __name__ == "__main__":
    import pyblasgpu

    result = run(pyblasgpu, *make_data(pyblasgpu, 1000, "float32")).get()
    print(f"The log evidence is {result[-1]:.3f} for each point.")
