"""The functions that join, repeat, sort and multiply, on seeded random calls against NumPy."""

import numpy as np
import pytest
from python.drawn_calls import ANY, FLOATS, INTEGERS, REAL, call, check_calls

import pyblasgpu

MULTIPLIED = "?bBilfdFD"


def of_one(draw):
    return call(draw.array(special=True))


def with_axis(draw, least=0):
    x = draw.array(draw.shape(least), special=True)
    return call(x, axis=draw.axis(x.ndim))


def with_axes(draw, types=ANY, **keywords):
    x = draw.array(types=types, special=True)
    return call(x, axis=draw.axes(x.ndim), **keywords)


def alike(draw, shape, axis=None):
    """Arrays that differ along one axis, and rarely elsewhere too."""

    def other():
        lengths = [draw.randint(0, 3) if at == axis else n for at, n in enumerate(shape)]
        return draw.shape() if draw.rarely() else tuple(lengths)

    return [draw.array(other()) for _ in range(0 if draw.rarely() else draw.randint(1, 3))]


def concat(draw):
    shape = draw.shape(1)
    axis = draw.axis(len(shape))
    return call(alike(draw, shape, axis % len(shape)), axis=None if draw.rarely() else axis)


def stack(draw):
    shape = draw.shape()
    return call(tuple(alike(draw, shape)), axis=draw.axis(len(shape) + 1))


def block(draw):
    heights, widths = draw.shape(1, 3), draw.shape(1, 3)
    rows = [[draw.array((m, n + draw.rarely())) for n in widths] for m in heights]
    return call(draw.choice([rows, rows, rows[0], rows[0][0], [rows, rows], [rows[0], rows]]))


def split(draw):
    x = draw.array(draw.shape(1))
    cuts = draw.choice([1, 2, draw.randint(1, 4), [draw.randint(-6, 6) for _ in range(3)]])
    return call(x, cuts, axis=draw.randrange(-x.ndim, x.ndim))


def moveaxis(draw):
    x = draw.array(draw.shape(1))
    if draw.flag():
        return call(x, draw.axis(x.ndim), draw.axis(x.ndim))
    count, axes = draw.randint(0, x.ndim), range(-x.ndim, 0)
    return call(x, draw.sample(axes, count), draw.sample(axes, count)[draw.rarely() :])


def expand_dims(draw):
    x = draw.array()
    pair = draw.axis(x.ndim + 2), draw.axis(x.ndim + 2)
    return call(x, axis=draw.choice([draw.axis(x.ndim + 1), pair]))


def repeat(draw):
    x = draw.array(draw.shape(1))
    axis = draw.choice([None, draw.randrange(-x.ndim, x.ndim)])
    length = (x.size if axis is None else x.shape[axis]) + 2 * draw.rarely()
    counts = np.array([draw.randint(0, 3) for _ in range(length)], draw.choice("bBil"))
    wrong = -1 - counts.astype(int) if length else counts
    each = draw.choice([draw.randint(0, 3), np.array(2), counts, counts])
    return call(x, wrong if draw.rarely() else each, axis=axis)


def roll(draw):
    x = draw.array(draw.shape(1))
    shifts, axes = (draw.randint(-9, 9), draw.randint(-9, 9)), (draw.axis(x.ndim), -1)
    return call(x, draw.choice([shifts, shifts[0]]), axis=draw.choice([None, axes, axes[0]]))


def meshgrid(draw):
    vectors = [draw.array(draw.shape(0, 2)) for _ in range(draw.randint(0, 3))]
    indexing = "ji" if draw.rarely() else draw.choice(["xy", "ij"])
    return call(*vectors, indexing=indexing, sparse=draw.flag(), copy=draw.flag())


def sort(draw):
    x = draw.array(draw.shape(1), special=True)
    return call(x, axis=None if draw.rarely() else draw.axis(x.ndim), stable=True)


def searchsorted(draw):
    x, values = draw.array((draw.randint(0, 20),), REAL, True), draw.array(None, REAL, True)
    side = "up" if draw.rarely() else draw.choice(["left", "right"])
    if draw.flag():
        return call(x, values, side=side, sorter=np.argsort(x))
    return call(np.sort(x), values, side=side)


def unique(draw):
    flags = {f"return_{x}": draw.flag() for x in ("index", "inverse", "counts")}
    return call(draw.array(types=REAL, special=True), **flags, equal_nan=draw.flag())


def diff(draw):
    x = draw.array(draw.shape(1), f"?{INTEGERS}{FLOATS}")
    axis = draw.axis(x.ndim)
    layer = tuple(2 if at == axis % x.ndim else n for at, n in enumerate(x.shape))
    ends = {
        end: draw.array(draw.choice([(), layer]), x.dtype.char)
        for end in ("prepend", "append")
        if draw.flag()
    }
    return call(x, n=-1 if draw.rarely() else draw.randint(0, 3), axis=axis, **ends)


def linspace(draw):
    def end():
        return draw.choice([draw.randint(-9, 9), draw.uniform(-9, 9), draw.array((2,), "lfdD"), 1j])

    ends = end(), end()
    dtype = None if any(map(np.iscomplexobj, ends)) else draw.choice([None, "f", "d", "i"])
    return call(*ends, -1 if draw.rarely() else draw.randint(0, 9), draw.flag(), dtype=dtype)


def eye(draw):
    sizes = [-1 if draw.rarely() else draw.randint(0, 5) for _ in range(draw.randint(1, 2))]
    return call(*sizes, k=draw.randint(-6, 6), dtype=draw.choice(ANY))


def triangle(draw):
    return call(draw.array(draw.shape(1), special=True), k=draw.randint(-6, 6))


def tensordot(draw):
    summed, rows, columns = (draw.shape(0, 2) for _ in range(3))
    other = tuple(n + draw.rarely() for n in summed)
    a, b = draw.array(rows + summed, MULTIPLIED), draw.array(other + columns, MULTIPLIED)
    if draw.flag():
        return call(a, b, axes=len(summed))
    return call(a.T, b, axes=(list(range(len(summed))), list(range(len(summed)))[::-1]))


def vectors(draw, length, types=MULTIPLIED):
    batch, after = draw.shape(0, 2), draw.shape(0, 1)
    lengths = length, length + 2 * draw.rarely()
    pair = [draw.array((*draw.broadcastable(batch), n, *after), types) for n in lengths]
    return call(*pair, axis=-1 - len(after))


def einsum(draw):
    lengths = dict(zip("ijkB", draw.shape(4, 4), strict=True))
    batch, terms, arrays = draw.shape(0, 2) if draw.flag() else None, [], []
    for _ in range(draw.randint(1, 3)):
        labels = "".join(draw.choices(list(lengths), k=draw.randint(0, 3)))
        shape = tuple(lengths[x] if labels.count(x) > 1 or not draw.rarely() else 1 for x in labels)
        terms.append(labels if batch is None else f"...{labels}")
        arrays.append(draw.array((*draw.broadcastable(batch or ()), *shape), "ilfdFD"))
    used = [x for x in lengths if x in "".join(terms) or draw.rarely()]
    output = "".join(draw.sample(used, draw.randint(0, len(used))))
    arrow = draw.choice(["", f"->{output}" if batch is None else f" -> {output}..."])
    return call(",".join(terms) + arrow, *arrays)


def pair(draw, types=MULTIPLIED):
    return call(*(draw.array(draw.shape(0, 3), types) for _ in range(2)))


def bincount(draw):
    labels = draw.array((draw.randint(0, 40),), "bil") + 4 - draw.rarely()
    weights = draw.array((len(labels) + draw.rarely(),), "?ifd", special=True)
    return call(labels, draw.choice([None, weights]), minlength=draw.randint(0, 12))


def array_equal(draw):
    x = draw.array(special=True)
    return call(x, draw.choice([x, x, draw.array(x.shape), x[None]]), equal_nan=draw.flag())


PRODUCTS = {
    "cross": lambda draw: vectors(draw, 3, "ilfdFD"),
    "einsum": einsum,
    "kron": pair,
    "outer": pair,
    "tensordot": tensordot,
    "vecdot": lambda draw: vectors(draw, draw.randint(0, 5)),
}
EXACT = {
    **PRODUCTS,
    "append": lambda draw: pair(draw, ANY),
    "argsort": sort,
    "array_equal": array_equal,
    "array_split": split,
    "atleast_1d": of_one,
    "atleast_2d": lambda draw: pair(draw, ANY),
    "bincount": bincount,
    "block": block,
    "broadcast_arrays": lambda draw: call(
        *map(draw.array, map(draw.broadcastable, [draw.shape()] * 3))
    ),
    "column_stack": lambda draw: call(alike(draw, draw.shape(0, 3), 1)),
    "concat": concat,
    "diag": lambda draw: call(draw.array(draw.shape(1, 2 + draw.rarely())), k=draw.randint(-6, 6)),
    "diff": diff,
    "expand_dims": expand_dims,
    "eye": eye,
    "flip": with_axes,
    "hstack": lambda draw: call(alike(draw, draw.shape(0, 3), 1)),
    "identity": lambda draw: call(draw.randint(-1, 5), draw.choice(ANY)),
    "isin": lambda draw: call(
        draw.array(special=True), draw.array(special=True), invert=draw.flag()
    ),
    "median": lambda draw: call(
        x := draw.array(draw.shape(1, shortest=1), REAL, True),
        axis=draw.axes(x.ndim),
        keepdims=draw.flag(),
    ),
    "meshgrid": meshgrid,
    "moveaxis": moveaxis,
    "repeat": repeat,
    "roll": roll,
    "searchsorted": searchsorted,
    "sort": sort,
    "split": split,
    "stack": stack,
    "tile": lambda draw: call(draw.array(), draw.choice([draw.shape(), draw.randint(0, 3)])),
    "tril": triangle,
    "triu": triangle,
    "unique": unique,
    "unstack": lambda draw: with_axis(draw, least=1),
    "vstack": lambda draw: call(alike(draw, draw.shape(0, 3), 0)),
}


def stable_unique(x, return_index, **flags):
    """Only when it returns indices does NumPy keep NaNs in order."""
    values, indices, *rest = np.unique(x, True, **flags)
    parts = values, *[indices] * return_index, *rest
    return parts if len(parts) > 1 else values


ORACLES = {
    "unique": stable_unique,
    # NumPy's own takes large integers that round to one double for members.
    "isin": lambda x, members, invert: (x[..., None] == members.ravel()).any(-1) != invert,
}


@pytest.mark.parametrize("name", EXACT)
def test_against_numpy(backend, name):
    theirs = ORACLES.get(name) or getattr(np, name)
    check_calls(getattr(pyblasgpu, name), theirs, EXACT[name], backend)


@pytest.mark.parametrize("name", PRODUCTS)
def test_products_of_host_arrays_stay_on_the_host(backend, name):
    check_calls(getattr(pyblasgpu, name), getattr(np, name), PRODUCTS[name], "host")


def test_linspace(backend):
    check_calls(pyblasgpu.linspace, np.linspace, linspace, backend, units=2)


def test_cov(backend):
    def cov(draw):
        x = draw.array(draw.shape(1, 2 + draw.rarely(), shortest=2), MULTIPLIED)
        return call(x, rowvar=draw.flag(), bias=draw.flag(), ddof=draw.choice([None, 0, 1]))

    check_calls(pyblasgpu.cov, np.cov, cov, backend, units=10)


def test_argpartition(backend):
    values = np.random.default_rng(0).permutation(40).reshape(5, 8)
    found, wanted = (xp.argpartition(xp.asarray(values), -3) for xp in (pyblasgpu, np))
    assert np.array_equal(np.sort(found.get()[:, -3:]), np.sort(wanted[:, -3:]))
    with pytest.raises(ValueError, match="kth is 5"):
        pyblasgpu.argpartition(values, 5, axis=0)


@pytest.mark.parametrize("name", ["unique_values", "unique_counts", "unique_inverse", "unique_all"])
def test_the_unique_functions_of_the_standard(backend, name):
    def theirs(x):
        parts = np.unique(x, True, True, True, equal_nan=False)
        named = dict(zip(np.unique_all(x)._fields, parts, strict=True))
        if name == "unique_values":
            return named["values"]
        model = getattr(np, name)(x)
        return model._make(map(named.get, model._fields))

    check_calls(getattr(pyblasgpu, name), theirs, of_one, backend)
