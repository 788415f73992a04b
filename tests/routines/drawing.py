"""Draws random cases."""

import math
import os

import numpy as np

from .arithmetic import product, wide_type
from .case import Case
from .definitions import factors
from .storage import Band, Diagonals

SCALE = float(os.environ.get("BLASGPU_TEST_SCALE", "1"))
SEED = int(os.environ.get("BLASGPU_TEST_SEED", "0"))

# The range of the sizes in each tier, for levels 1, 2 and 3.
TIERS = {
    "small": ((0, 70), (0, 36), (0, 36)),
    "medium": ((70, 20_000), (30, 520), (30, 270)),
    "large": ((20_000, 400_000), (500, 1100), (250, 700)),
    "huge": ((1_000_000, 4_200_000), (1100, 3100), (1500, 4200)),
}
_TILES = (32, 64, 128, 256, 1024)
_LONG = {"medium": 6000, "large": 100_000, "huge": 100_000}  # the long side of a thin shape


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def _size(rng, least, most):
    """Half of these lie at the edge of a tile."""
    size = int(rng.integers(least, most + 1))
    if least == 0 and rng.random() < 0.3:
        return pick(rng, (0, 1, 1, 2, 2, 3, 4, 5))
    tile = pick(rng, [tile for tile in _TILES if tile <= most])
    if rng.random() < 0.5:
        size = max(size // tile, 1) * tile + pick(rng, (-1, 0, 0, 1))
    return size


def _band_sizes(rng, routine, tier, sizes):
    widths = [name for name in sizes if name.startswith("k")]
    order = max(size for name, size in sizes.items() if name not in widths)
    if tier != "small" and rng.random() < 0.5:
        order = _size(rng, _LONG[tier] // 2, _LONG[tier])
        sizes = {name: order + pick(rng, (0, 0, -70, 3, 1000)) for name in sizes}
        choices = (0, 1, 2, 3, 5) if tier == "large" else (0, 1, 7, 15, 16, 31, 32, 33)
    else:
        choices = (0, 1, 2, *rng.integers(0, (order + 1, order + 1, 70, order // 4 + 1)).tolist())
        if tier in ("small", "medium"):
            choices += (max(order - 1, 0), order + 3)
    return sizes | {name: pick(rng, choices) for name in widths}


def _sizes(rng, routine, tier):
    least, most = TIERS[tier][routine.level - 1]
    if tier == "huge" and routine.is_complex:
        most = (least + most) // 2 - 100
    sizes = {name: _size(rng, least, most) for name in routine.sizes}
    if routine.level == 1 and tier == "small" and rng.random() < 0.05:
        return {"n": -int(rng.integers(1, 4))}
    if routine.storage == "band":
        return _band_sizes(rng, routine, tier, sizes)
    if len(sizes) == 1 or tier in ("small", "huge") or rng.random() < 0.6:
        return sizes
    if routine.level == 3 and rng.random() < 0.5:
        return sizes | {pick(rng, routine.sizes): pick(rng, (1, 2, 3, 8, 17, 40))}
    return None


def _thin_sizes(rng, routine, tier, flags):
    """One long side, which is never that of a square matrix."""
    names = ["k"] if routine.kind == "update" and routine.level == 3 else routine.sizes
    if "side" in flags or routine.family == "gemmtr":
        names = [{"L": "n", "R": "m", None: "k"}[flags.get("side")]]
    short, long = ((1, 2, 3, 5, 9), _LONG[tier])
    if routine.level == 3:
        short, long = ((1, 3, 16, 33, 40), long * 3 // 10)
    sizes = {name: pick(rng, short) for name in routine.sizes}
    return sizes | {pick(rng, names): _size(rng, long // 2, long)}


def _scalar(rng, routine, name, integers, special_share):
    if rng.random() < special_share:
        return pick(rng, (0, 1, 1) if name == "alpha" else (0, 0, 1))
    parts = rng.choice([-2, -1, 1, 2], 2) if integers else rng.integers(-1999, 2000, 2) / 1024
    if not routine.takes_complex(name):
        return parts[0].item()
    # Code that looks at the real part alone would take some of these for 0 or 1.
    return complex(pick(rng, (0, 1, parts[0], parts[0], parts[0])), parts[1] * (rng.random() < 0.9))


def numbers(rng, dtype, shape, integers=False):
    """Values from -1 to 1, or small integers other than 0."""
    real, count = np.finfo(dtype).dtype, math.prod(shape) * (2 if dtype.kind == "c" else 1)
    if integers:
        parts = rng.integers(-2, 2, count, np.int8)
        parts = (parts + (parts >= 0)).astype(real)
    else:
        parts = rng.random(count, real)
        parts -= 0.5
        parts *= 1.9
    return parts.view(dtype).reshape(shape)


def _values(rng, dtype, storage, integers):
    if isinstance(storage, Band):
        lengths = list(storage.lengths.values())
        parts = np.split(numbers(rng, dtype, [sum(lengths)], integers), np.cumsum(lengths))
        return Diagonals(storage.shape, zip(storage.lengths, parts, strict=False))
    values = numbers(rng, dtype, storage.shape, integers)
    if storage.stride == 0:
        values[:] = values[:1]
    return values


def _make_solvable(rng, case):
    """Keeps the solution in range. An ill-conditioned triangle gets a run of large elements beside
    its diagonal, and a right side whose solution is small, so that everything cancels."""
    a, n = case.values["a"], case.values["a"].shape[0]
    is_band = isinstance(a, Diagonals)
    for part in a.values() if is_band else [a]:
        part *= 0.5 / math.sqrt(len(a))

    def writable(offset):
        return a[offset] if is_band else a.reshape(-1)[offset if offset >= 0 else n :: n + 1]

    diagonal = numbers(rng, case.routine.dtype, [n])
    writable(0)[:] = diagonal + np.where(diagonal.real < 0, -1, 1)
    beside = 1 if case.args["uplo"] == "U" else -1
    if case.data == "ill-conditioned" and (not is_band or beside in a):
        run = 16 if np.finfo(case.routine.dtype).bits == 32 else 30
        start = rng.integers(max(n - run, 1))
        steps = writable(beside)[start : start + run]
        steps[:] = rng.uniform(2.5, 3.5, len(steps))
        (name,) = case.routine.outputs
        old = case.values[name]
        right_side = product(*factors(case, old), wide_type(old.dtype, integers=True))
        case.values[name] = right_side.astype(old.dtype).reshape(old.shape)


def fill(rng, case):
    """Gives the case values of the kind that its `data` names."""
    integers = case.data == "integers"
    for name, storage in case.storages.items():
        if name != "result":
            case.values[name] = _values(rng, case.routine.dtype, storage, integers)
    if "param" in case.values:
        flag = pick(rng, (-2, -1, -1, 0, 0, 1, 1))
        implied = {-2: [1, 2, 3, 4], -1: [], 0: [1, 4], 1: [2, 3]}[flag]
        case.values["param"][[0, *implied]] = [flag] + [np.nan] * len(implied)
    if case.routine.kind == "solve" and not case.returns_at_once:
        _make_solvable(rng, case)
    return case


def _spacing(rng, routine, tier):
    increments = [1, 1, -1, 2, -2] + [3, -7] * (tier != "huge")
    if routine.level == 1 and tier != "huge":
        increments += [0, 0] if tier == "small" else [0]
    spacing = {name: pick(rng, increments) for name in "xyz" if name in routine.arguments}
    return spacing | {name: pick(rng, (0, 1, 1, 2, 3, 4, 8, 13)) for name in "abc"}


def _locations(rng, names, tier):
    places = ["host", "device", "device"] + ["pinned"] * (tier in ("small", "medium"))
    choices = pick(rng, (["device"], ["device"], ["host"], places))
    return {
        name: pick(rng, places if name in ("alpha", "beta", "result", "param") else choices)
        for name in names
    }


def _options(rng, case, tier):
    """Settings that lead to other GPU code."""
    size = sum(storage.extent for storage in case.storages.values()) * case.routine.dtype.itemsize
    if size > 2 << 20 and rng.random() < 0.25:
        case.locations = {}
        return {"memory_limit": max(2 << 20, size // pick(rng, (2, 3, 7)))}
    others = [
        {"kernels": "portable"},
        {"kernels": "sm80"},
        {"kernels": "sm86"},
        {"accuracy": "strict"},
    ]
    return pick(rng, others) if tier != "huge" and rng.random() < 0.25 else {}


def draw(rng, routine, tier, backend):
    flags = {name: pick(rng, routine.choices(name)) for name in routine.flags}
    sizes = _sizes(rng, routine, tier) or _thin_sizes(rng, routine, tier, flags)
    # The bound on a long sum is too wide to notice a lost term, but integers must come out exact.
    data = pick(rng, ("uniform", "ill-conditioned" if routine.kind == "solve" else "integers"))
    scalars = {
        name: _scalar(
            rng,
            routine,
            name,
            data == "integers",
            0.4 if name == "beta" or tier == "small" else 0.15,
        )
        for name in routine.scalars
    }
    if tier == "huge" and scalars.get("alpha") == 0:
        scalars["alpha"] = -1

    # A third of the cases are dense and aligned, which is what the fastest paths ask for.
    is_plain = rng.random() < 1 / 3
    spacing = {} if is_plain else _spacing(rng, routine, tier)
    if any(spacing.get(name) == 0 for name in routine.outputs if routine.level == 1):
        grows = routine.family in ("rot", "rotm", "axpby")
        sizes["n"] = min(sizes["n"], 40 if grows else 1100)

    case = Case(routine, flags | sizes | scalars, spacing=spacing, data=data)
    case.locations = _locations(rng, case.pointers, tier)
    if not is_plain:
        case.shifts = {name: pick(rng, (0, 0, 1, 2, 3)) for name in case.pointers}
    if backend == "cuda":
        case.options = _options(rng, case, tier)
    if backend == "opencl" and rng.random() < 0.3:
        case.options = {"memory_limit": {"small": "24K", "medium": "200K", "large": "2M"}[tier]}
    return fill(rng, case)
