"""The centres and the mean squared distance of n points in five clusters, by Lloyd's iteration."""

CLUSTERS, FEATURES, MOST_ITERATIONS = 5, 16, 50


def make_data(xp, n, dtype):
    random = xp.random.default_rng(4)
    centres = 3 * random.standard_normal((CLUSTERS, FEATURES), dtype)
    points = random.standard_normal((n, FEATURES), dtype)
    for cluster, centre in enumerate(centres):
        points[cluster::CLUSTERS] += centre
    return (points,)


def run(xp, points):
    centres = points[:CLUSTERS].copy()
    labels = xp.full(len(points), -1)
    for _ in range(MOST_ITERATIONS):
        squares = xp.sum(points**2, axis=1)[:, None] + xp.sum(centres**2, axis=1)
        distances = squares - 2 * points @ centres.T
        nearest, assigned = xp.min(distances, axis=1), xp.argmin(distances, axis=1)
        if not xp.count_nonzero(assigned != labels):
            break
        labels = assigned
        for cluster in range(CLUSTERS):
            inside = labels == cluster
            if xp.any(inside):
                centres[cluster] = xp.mean(points[inside], axis=0)
    return xp.concatenate([xp.reshape(centres, (-1,)), xp.mean(nearest, keepdims=True)])


if __name__ == "__main__":
    import pyblasgpu

    result = run(pyblasgpu, *make_data(pyblasgpu, 100_000, "float32")).get()
    print(f"The mean squared distance from a centre is {result[-1]:.3f}.")
