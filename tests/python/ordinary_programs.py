"""Programs as a NumPy user writes them. Each takes the module, and a function that draws data."""


def kalman_filter(np, draw):
    step, measurements = 0.1, draw(30, 2)
    identity = np.eye(2, dtype=measurements.dtype)
    motion = np.block([[identity, step * identity], [np.zeros_like(identity), identity]])
    sensor = np.hstack([identity, 0 * identity])
    noise = np.kron(np.diag(np.array([step**2, 1], identity.dtype)), identity)
    state, covariance = np.zeros(4, identity.dtype), np.identity(4, identity.dtype)
    track, evidence = [], 0.0
    for measurement in measurements:
        state, covariance = motion @ state, motion.dot(covariance).dot(motion.T) + noise
        surprise, spread = measurement - sensor @ state, sensor @ covariance @ sensor.T + identity
        gain = np.linalg.solve(spread, sensor @ covariance).T
        state = state + gain @ surprise
        covariance -= gain @ spread @ gain.T
        evidence -= surprise @ np.linalg.inv(spread) @ surprise + np.linalg.slogdet(spread)[1]
        track.append(state)
    return np.array(track), np.trace(covariance), evidence


def lasso_by_admm(np, draw):
    a, truth = draw(60, 20), draw(20)
    truth[np.abs(truth) < 1] = 0
    b, penalty = a @ truth + 0.01 * draw(60), 10
    threshold = 0.05 * np.linalg.norm(a.T @ b, np.inf) / penalty
    factor = np.linalg.cholesky(a.T @ a + penalty * np.eye(20, dtype=a.dtype))
    z, u = np.zeros_like(truth), np.zeros_like(truth)
    for _ in range(40):
        x = np.linalg.solve(factor.T, np.linalg.solve(factor, a.T @ b + penalty * (z - u)))
        z = np.sign(x + u) * np.maximum(np.abs(x + u) - threshold, 0)
        u += x - z
    return z, np.flatnonzero(z), np.linalg.norm(a @ z - b) ** 2


def small_network(np, draw):
    x, first, second = draw(64, 5), 0.5 * draw(5, 16), 0.5 * draw(16, 3)
    labels, bias, losses = np.argmax(x[:, :3], axis=1), np.zeros(16, x.dtype), []
    for _ in range(10):
        for batch in np.array_split(np.arange(len(x)), 3):
            hidden = np.maximum(x[batch] @ first + bias, 0)
            scores = np.exp((logits := hidden @ second) - logits.max(axis=1, keepdims=True))
            scores /= scores.sum(axis=1, keepdims=True)
            losses.append(-np.log(scores[np.arange(len(batch)), labels[batch]]).mean())
            errors = (scores - np.eye(3, dtype=x.dtype)[labels[batch]]) / len(batch)
            blame = (errors @ second.T) * (hidden > 0)
            second -= 0.3 * np.einsum("ni,nj->ij", hidden, errors)
            first -= 0.3 * x[batch].T @ blame
            bias -= 0.3 * blame.sum(0)
    return np.stack(losses), first


def nearest_neighbours(np, draw):
    points, queries = draw(80, 3), draw(10, 3)
    labels = np.searchsorted(np.linspace(-1, 1, 3), points[:, 0])
    distances = np.linalg.norm(queries[:, np.newaxis] - points, axis=-1)
    nearest = np.argpartition(distances, 5, axis=1)[:, :5]
    votes = np.vstack([np.bincount(row, minlength=4) for row in labels[nearest]])
    return votes, *np.unique(votes.argmax(1), return_counts=True), np.median(distances, axis=1)


def heat_equation(np, draw):
    noise = draw(16, 16)
    x, y = np.meshgrid(*[np.linspace(-1, 1, 16, dtype=noise.dtype)] * 2)
    heat = np.where(np.hypot(x, y) < 0.5, 1 + noise, 0)
    for _ in range(20):
        around = sum(np.roll(heat, shift, axis) for shift in (1, -1) for axis in (0, 1))
        heat += 0.2 * (around - 4 * heat)
    return heat, np.abs(np.diff(heat, axis=0)).max()


def spectral_embedding(np, draw):
    points = draw(30, 4)
    similarity = np.exp(-((points[:, None] - points[None]) ** 2).sum(-1) / 4)
    np.fill_diagonal(similarity, 0)
    scale = similarity.sum(1) ** -0.5
    values, vectors = np.linalg.eigh(similarity * np.outer(scale, scale))
    leading = vectors[:, values.argsort()[::-1][:3]]
    design = np.column_stack([np.ones(30, points.dtype), points])
    return leading @ leading.T, np.linalg.pinv(design) @ scale


PROGRAMS = [
    kalman_filter,
    lasso_by_admm,
    small_network,
    nearest_neighbours,
    heat_equation,
    spectral_embedding,
]
