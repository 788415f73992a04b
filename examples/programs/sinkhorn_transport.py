"""Entropic transport between two clouds of points: the barycentric map and the cost."""

BLUR, MOST_ITERATIONS, ITERATIONS_BETWEEN_CHECKS, TOLERANCE = 0.05, 500, 20, 1e-12


def make_data(xp, n, dtype):
    random = xp.random.default_rng(6)
    sources, targets = random.random((n, 2), dtype), 0.5 + random.random((n, 2), dtype) / 2
    supply = random.random(n, dtype) + 0.5
    return sources, targets, supply / supply.sum()


def run(xp, sources, targets, supply):
    demand = xp.ones_like(supply) / len(supply)
    cost = (sources[:, :1] - targets[:, 0]) ** 2 + (sources[:, 1:] - targets[:, 1]) ** 2
    cost = cost / xp.max(cost)
    kernel = xp.exp(-cost / BLUR)
    v = xp.ones_like(demand)
    for iteration in range(1, MOST_ITERATIONS + 1):
        u = supply / (kernel @ v)
        v = demand / (kernel.T @ u)
        is_due = iteration % ITERATIONS_BETWEEN_CHECKS == 0
        if is_due and xp.sum(xp.abs(u * (kernel @ v) - supply)) < TOLERANCE:
            break
    plan = u[:, None] * kernel * v
    moved = (plan @ targets) / xp.sum(plan, axis=1, keepdims=True)
    return xp.concatenate([xp.reshape(moved, (-1,)), xp.reshape(xp.sum(plan * cost), (1,))])


if __name__ == "__main__":
    import pyblasgpu

    result = run(pyblasgpu, *make_data(pyblasgpu, 500, "float32")).get()
    print(f"The cost of the transport is {result[-1]:.4f}.")
