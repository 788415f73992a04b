"""The functions that join, repeat, sort and multiply, on seeded random calls against NumPy."""

import itertools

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
    weights = draw.array((len(labels) * (1 + draw.rarely()),), "?ifd", special=True)
    return call(labels, draw.choice([None, weights]), minlength=draw.randint(0, 12))


def array_equal(draw):
    x = draw.array(special=True)
    return call(x, draw.choice([x, x, draw.array(x.shape), x[None]]), equal_nan=draw.flag())


def pad(draw):
    x = draw.array(draw.shape(1, 3), special=True)
    pairs = [(draw.randint(0, 7), draw.randint(0, 2) - draw.rarely()) for _ in x.shape]
    widths = draw.choice([pairs, pairs[0], pairs[0][0]])
    mode = draw.choice(["constant", "edge", "reflect", "symmetric", "wrap"])
    return call(x, widths, mode, **({"constant_values": 1} if mode == "constant" else {}))


def delete(draw):
    x = draw.array(draw.shape(1, shortest=2))
    axis = draw.choice([None, draw.axis(x.ndim)])
    several = np.array([draw.randint(-2, 2) for _ in range(draw.randint(0, 3))], int)
    return call(x, draw.choice([several, several.tolist(), 1, slice(1, None, 2)]), axis)


def unravel_index(draw):
    shape = draw.shape(1, shortest=3)
    return call(draw.array(draw.shape(0, 2, 1), "bil") % 3 - draw.rarely(), shape)


def triangle_indices(draw):
    return call(draw.randint(0, 5), draw.randint(-3, 3), draw.choice([None, draw.randint(0, 5)]))


def ignoring_nan(draw, types=REAL):
    x = draw.array(draw.shape(1), types, special=True)
    return call(x, draw.axes(x.ndim), keepdims=draw.flag())


def inner(draw):
    length = draw.shape(0, 1)
    return call(*(draw.array(length and draw.shape(0, 2) + length, MULTIPLIED) for _ in range(2)))


PRODUCTS = {
    "inner": inner,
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
    "argwhere": of_one,
    "ascontiguousarray": of_one,
    "asfortranarray": of_one,
    "delete": delete,
    "diag_indices": lambda draw: call(draw.randint(0, 5), draw.randint(1, 3)),
    "diag_indices_from": lambda draw: call(draw.array((3, 3, 3 + draw.rarely())[draw.flag() :])),
    "dstack": lambda draw: call(alike(draw, draw.shape(0, 4), 2)),
    "fliplr": lambda draw: call(draw.array(draw.shape(2))),
    "flipud": lambda draw: call(draw.array(draw.shape(1))),
    "hsplit": lambda draw: call(*split(draw)[0]),
    "ix_": lambda draw: call(*(draw.array(draw.shape(1, 1, 1), "?l") for _ in draw.shape())),
    "nan_to_num": lambda draw: call(draw.array(special=True), nan=1, neginf=draw.choice([None, 2])),
    "nanmax": ignoring_nan,
    "nanmin": ignoring_nan,
    "nansum": lambda draw: ignoring_nan(draw, ANY),
    "pad": pad,
    "ptp": ignoring_nan,
    "tril_indices": triangle_indices,
    "triu_indices": triangle_indices,
    "unravel_index": unravel_index,
    "vsplit": lambda draw: call(draw.array(draw.shape(2)), draw.choice([1, 2, [1, 3]])),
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


def variables(draw, **keywords):
    shape = draw.shape(1, 2 + draw.rarely(), shortest=2)
    others = draw.choice([None, draw.normal(shape)])
    return call(draw.normal(shape, "bfdFD"), others, rowvar=draw.flag(), **keywords)


def average(draw):
    x = draw.array(draw.shape(1, shortest=1), MULTIPLIED)
    axis = draw.choice([None, draw.randrange(-x.ndim, x.ndim)])
    shape = draw.choice([x.shape, (x.shape[axis or 0] + draw.rarely(),)])
    weights = draw.choice([None, abs(draw.array(shape, "bilfd")) + 1])
    return call(x, axis, weights, keepdims=draw.flag())


def quantile(draw, whole):
    x = draw.array(draw.shape(1, shortest=1), "bBlfd", special=True)
    x[np.isinf(x)] = 1
    shares = [whole * draw.choice([0.0, 1.0, draw.random()]) for _ in range(3)]
    q = whole + 1 if draw.rarely() else draw.choice([shares[0], shares, np.array([shares])])
    return call(x, q, draw.axes(x.ndim), keepdims=draw.flag())


def moment(draw, **keywords):
    x = draw.array(draw.shape(1), "?bBlfd", special=True)
    x[np.isinf(x)] = 1
    return call(x, draw.axes(x.ndim), keepdims=draw.flag(), **keywords)


def spread(draw):
    (x, axis), keywords = moment(draw)
    return call(x, axis, ddof=draw.flag() and x.dtype.kind == "f", **keywords)


ROUNDED = {
    "average": average,
    "corrcoef": lambda draw: call(draw.normal((4, 5)), draw.choice([None, draw.normal((2, 5))])),
    "cov": lambda draw: variables(draw, bias=draw.flag(), ddof=draw.choice([None, 0, 1])),
    "logspace": lambda draw: call(-2, draw.random(), draw.randint(0, 9), draw.flag(), 2),
    "nanmean": moment,
    "nanstd": spread,
    "nanvar": spread,
    "percentile": lambda draw: quantile(draw, 100),
    "quantile": lambda draw: quantile(draw, 1),
}


@pytest.mark.parametrize("name", ROUNDED)
def test_statistics_against_numpy(backend, name):
    check_calls(getattr(pyblasgpu, name), getattr(np, name), ROUNDED[name], backend, units=20)


def test_a_quantile_between_huge_numbers_is_finite(backend):
    found = pyblasgpu.quantile([-1.5e308, 1.5e308], [0.25, 0.5, 1]).get()
    np.testing.assert_allclose(found, [-0.75e308, 0, 1.5e308], 1e-15)


def test_multi_dot(backend):
    def chain(draw):
        sides = draw.shape(2, 4) + draw.shape(1, 2)
        shapes = list(itertools.pairwise(sides))
        shapes[0], shapes[-1] = shapes[0][draw.flag() :], shapes[-1][: 1 + draw.flag()]
        return call([draw.array(shape, "ldD") for shape in shapes[draw.rarely() :]])

    check_calls(pyblasgpu.linalg.multi_dot, np.linalg.multi_dot, chain, backend)


def test_multi_dot_takes_the_cheap_order(backend):
    column = pyblasgpu.ones((2**20, 1))  # the other order needs 8 TB
    assert pyblasgpu.linalg.multi_dot([column, column.T, column]).min() == 2**20


@pytest.mark.parametrize("name", ["add", "subtract", "multiply", "maximum", "minimum", "equal"])
def test_outer_operations(backend, name):
    theirs = getattr(np, name).outer
    check_calls(theirs, theirs, lambda draw: pair(draw, "bilfd"), backend)


def in_place(change):
    def changed(x, *arguments):
        x = x.copy() if isinstance(x, np.ndarray) or x.dtype.kind == "c" else x  # as x.H needs
        change(x, *arguments)
        return x

    return changed


def test_add_at(backend):
    def add_at(draw):
        x = draw.array(draw.shape(2, shortest=4), special=True)
        rows = draw.array(draw.shape(0, 2), "bl") % 7 - 3 + 9 * draw.rarely()
        key = draw.choice([rows, rows.tolist(), (rows, -rows), (..., rows), x != 0, slice(1, 3)])
        shape = () if (abs(rows) > 3).any() else x[key].shape
        return call(x, key, draw.choice([True, draw.array(shape[draw.flag() :], x.dtype.char)]))

    check_calls(in_place(np.add.at), in_place(np.add.at), add_at, backend)


def test_put_along_axis(backend):
    def put(draw):
        x = draw.array(draw.shape(1, shortest=1))
        axis = draw.randrange(x.ndim)
        indices = np.argsort(draw.array(x.shape), axis).take([0], axis) + 9 * draw.rarely()
        return call(x, indices, draw.array(draw.choice([(), indices.shape]), x.dtype.char), axis)

    check_calls(in_place(pyblasgpu.put_along_axis), in_place(np.put_along_axis), put, backend)


def test_flat(backend):
    def add_one(x, key):
        x.flat[key] += 1

    def keyed(draw):
        keys = [slice(None, None, 3), draw.randint(-5, 5), np.array([0, -1])]
        return call(draw.array(draw.shape(1, shortest=2), MULTIPLIED[1:]), draw.choice(keys))

    check_calls(in_place(add_one), in_place(add_one), keyed, backend)
    assert [x.item() for x in pyblasgpu.asarray([[1, 2], [3, 4]]).T.flat] == [1, 3, 2, 4]
    x = pyblasgpu.asarray([[1, 2], [3, 4]])
    assert (x.T.flat == 3).tolist() == [False, True, False, False]
    assert (x.T.flat != x.flat).tolist() == [False, True, True, False]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda x: pyblasgpu.add.at(x, [0, 0], 0.5), "int64, which cannot hold float64"),
        (lambda x: np.add.at(np.zeros(2, int), x, 1), "must be an Array, not ndarray"),
        (lambda x: pyblasgpu.put_along_axis([1, 2], x, 1, 0), "must be an Array, not list"),
    ],
)
def test_a_change_that_would_be_lost_is_refused(backend, change, message):
    x = pyblasgpu.zeros(2, int)
    with pytest.raises(TypeError, match=message):
        change(x)
    assert not x.any()


def test_packing_copies_only_if_it_must(backend):
    x = pyblasgpu.ones((2, 3), complex)
    assert pyblasgpu.ascontiguousarray(x) is x and pyblasgpu.asfortranarray(x).strides == (16, 32)
    assert pyblasgpu.ascontiguousarray(x.T).strides == (32, 16)
    assert np.from_dlpack(pyblasgpu.asfortranarray(x.H), device="cpu", copy=True).shape == (3, 2)


def test_argpartition(backend):
    values = np.random.default_rng(0).permutation(40).reshape(5, 8)
    found, wanted = (xp.argpartition(xp.asarray(values), -3) for xp in (pyblasgpu, np))
    assert np.array_equal(np.sort(found.get()[:, -3:]), np.sort(wanted[:, -3:]))
    assert np.array_equal(pyblasgpu.partition(values, 2).get()[:, 2], np.sort(values)[:, 2])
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
