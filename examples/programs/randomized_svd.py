"""The leading singular values of centred data, and the error of that truncation."""

MOST_RANK, SPARE_COLUMNS, PASSES = 10, 5, 2


def make_data(xp, n, dtype):
    random = xp.random.default_rng(3)
    rank = min(MOST_RANK, n // 4)
    weights = 0.7 ** xp.arange(2 * rank, dtype=dtype)
    left, right = (random.standard_normal(shape, dtype) for shape in ((n, 2 * rank), (2 * rank, n)))
    data = random.standard_normal((n, n), dtype)
    data *= 1e-3
    data += (left * weights) @ right
    return data, random.standard_normal((n, rank + SPARE_COLUMNS), dtype)


def run(xp, data, probes):
    rank = probes.shape[1] - SPARE_COLUMNS
    data = data - xp.mean(data, axis=0)
    basis, _ = xp.linalg.qr(data @ probes)
    for _ in range(PASSES):
        basis, _ = xp.linalg.qr(data.T @ basis)
        basis, _ = xp.linalg.qr(data @ basis)
    left, values, right = xp.linalg.svd(basis.T @ data, full_matrices=False)
    left, values, right = basis @ left[:, :rank], values[:rank], right[:rank]
    residual = xp.linalg.norm(data - left @ xp.diag(values) @ right) / xp.linalg.norm(data)
    return xp.concatenate([values / values[0], xp.reshape(residual, (1,))])


if __name__ == "__main__":
    import pyblasgpu

    result = run(pyblasgpu, *make_data(pyblasgpu, 1000, "float32")).get()
    print(f"The leading {len(result) - 1} terms leave {result[-1]:.1%} of the data.")
