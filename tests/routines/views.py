"""Arrays of any rank and strides for the calls on views, each in a block with guard cells."""

import functools

import numpy as np

import pyblasgpu
from pyblasgpu._core.library import check, ffi, lib, text

TYPES = {
    "F32": "f4",
    "F64": "f8",
    "F16": "f2",
    "COMPLEX_F32": "c8",
    "COMPLEX_F64": "c16",
    "I16": "i2",
    "U8": "u1",
}
INTEGER_TYPES = {
    f"{kind.upper()}{8 * size}": f"{kind}{size}" for kind in "iu" for size in (1, 2, 4, 8)
}
ALL_TYPES = TYPES | INTEGER_TYPES | {"BOOL": "?"}
REAL_CODES = [code for code in ALL_TYPES.values() if code[0] != "c"]
OUTPUT_TYPES = list(TYPES)[:5]
BLAS_TYPES = ["F32", "F64", "COMPLEX_F32", "COMPLEX_F64"]
GUARD = 77


class Block:
    """`cells` is the test's copy of the memory that the library gets."""

    def __init__(self, cells, location):
        self.cells = cells
        if location == "host":
            self._memory = cells.copy()
            self.pointer = ffi.cast("char *", self._memory.ctypes.data)
            return
        address = ffi.new("void **")
        check(lib.blasgpu_malloc_async(ffi.NULL, address, cells.nbytes, lib.BLASGPU_DEFAULT_PLACE))
        # The collector may run during another test, which must not wait for the GPU then.
        free = functools.partial(lib.blasgpu_free_async, ffi.NULL)
        self.pointer = ffi.gc(ffi.cast("char *", address[0]), free)
        check(lib.blasgpu_copy(ffi.NULL, self.pointer, ffi.from_buffer(cells), cells.nbytes))

    def fetch(self):
        """Brings `cells` up to date, and returns what they were."""
        before = self.cells.copy()
        check(lib.blasgpu_copy(ffi.NULL, ffi.from_buffer(self.cells), self.pointer, before.nbytes))
        return before


class View:
    """`array` is a NumPy view of the block's cells."""

    def __init__(self, block, array, conjugated=False):
        self.block, self.array, self.conjugated = block, array, conjugated
        self._shape = ffi.new("int64_t[]", array.shape)
        self._strides = ffi.new("int64_t[]", [step // array.itemsize for step in array.strides])
        name = next(name for name, code in ALL_TYPES.items() if array.dtype == code)
        data = block.pointer + (array.ctypes.data - block.cells.ctypes.data)
        core_type = getattr(lib, "BLASGPU_TYPE_" + name)
        fields = data, core_type, conjugated, array.ndim, self._shape, self._strides
        self.c = ffi.new("blasgpu_view *", fields)

    @classmethod
    def of(cls, values, location):
        cells = np.array(values)
        return cls(Block(cells.reshape(-1), location), cells)

    def changed(self, change, conjugated=False):
        return View(self.block, change(self.array), conjugated)

    def values(self):
        wide = self.array.astype(np.clongdouble if self.array.dtype.kind == "c" else np.longdouble)
        return wide.conj() if self.conjugated else wide

    def result(self):
        """Also checks that nothing else in its block has changed."""
        before = self.block.fetch()
        found = self.array.copy()
        offset = self.array.ctypes.data - self.block.cells.ctypes.data
        if found.size:
            np.ndarray(found.shape, found.dtype, before, offset, self.array.strides)[...] = found
        assert before.tobytes() == self.block.cells.tobytes()
        return found


def whole_numbers(rng, shape, type_name):
    """So small that their sums and products are exact in every type."""
    dtype = np.dtype(TYPES[type_name])
    re, im = rng.integers(0 if dtype.kind == "u" else -2, 3, (2, *shape))
    return np.asarray(re + 1j * im if dtype.kind == "c" else re).astype(dtype)


def scattered(rng, values, location, is_input=True):
    """Lays the values out with their axes in any order, some reversed and some with gaps."""
    is_plain = rng.random() < 0.3
    order = np.arange(values.ndim) if is_plain else rng.permutation(values.ndim)
    steps = [1 if is_plain or n > 50 else int(rng.choice([1, 1, 1, -1, 2])) for n in values.shape]
    if values.ndim > 6:
        steps = [step if step < 2 else -1 for step in steps]
    room = [max(values.shape[axis], 1) * abs(steps[axis]) for axis in order]
    cells = np.full(int(np.prod(room)) + 2, GUARD, values.dtype)
    whole = cells[1:-1].reshape(room).transpose(np.argsort(order))
    array = whole[(*(slice(None, None, step) for step in steps), ...)]
    array = array[(*(slice(n) for n in values.shape), ...)]
    array[...] = values
    conjugated = is_input and values.dtype.kind == "c" and rng.random() < 0.3
    return View(Block(cells, location), array, conjugated)


def output(rng, shape, type_name, location):
    return scattered(rng, np.full(shape, np.nan, TYPES[type_name]), location, is_input=False)


def room_for(rng, wanted, location):
    """An output for these values, in which nearly every element is wrong to begin with."""
    wanted = np.asarray(wanted)
    wrong = ~wanted if wanted.dtype == bool else np.full_like(wanted, GUARD)
    return scattered(rng, np.asarray(wrong), location, is_input=False)


def any_values(rng, shape, code):
    """With many ties, and with the values at the ends of the type."""
    dtype = np.dtype(code)
    if dtype.kind == "b":
        return np.asarray(rng.random(shape) < 0.5)
    if dtype.kind == "c":
        return np.asarray(rng.integers(-2, 3, shape) + 1j * rng.integers(-2, 3, shape), dtype)
    if dtype.kind == "f":
        limits = np.finfo(dtype)
        odd = [np.nan, -np.nan, np.inf, -np.inf, -0.0, limits.max, limits.smallest_subnormal]
        usual = np.asarray(rng.integers(-40, 40, shape) / 4, dtype)
    else:
        limits = np.iinfo(dtype)
        odd = [limits.min, limits.min + 1, limits.max - 1, limits.max]
        usual = np.asarray(rng.integers(-9, 70, shape)).astype(dtype)
    share = rng.choice([0, 0.02, 0.5])
    return np.where(rng.random(shape) < share, rng.choice(np.array(odd, dtype), shape), usual)


def any_place(rng):
    return "device" if rng.random() < 0.8 else "host"


def assert_ran(status, backend, verb):
    check(status)
    assert pyblasgpu.last_kernel().split()[:2] == [backend, verb]


def input_type_for(rng, output_type):
    others = [name for name in TYPES if "COMPLEX" in output_type or "COMPLEX" not in name]
    return output_type if rng.random() < 0.7 else str(rng.choice(others))


def thinned(rng, shape):
    """A shape that broadcasts to this one."""
    kept = [1 if rng.random() < 0.25 else n for n in shape]
    return tuple(kept[rng.integers(len(kept) + 1) if rng.random() < 0.25 else 0 :])


def call(function, op, inputs, out):
    """Returns the status of blasgpu_map or blasgpu_reduce."""
    op = getattr(lib, "BLASGPU_" + op) if isinstance(op, str) else op
    return function(ffi.NULL, op, len(inputs), [x.c for x in inputs], out.c)


def assert_rejected(status, out, *words):
    assert status == lib.BLASGPU_ERROR_INVALID_ARGUMENT
    message = text(lib.blasgpu_last_error())
    assert all(word in message for word in words), message
    assert out.block.fetch().tobytes() == out.block.cells.tobytes()
