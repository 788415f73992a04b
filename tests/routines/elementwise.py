"""One call of blasgpu_elementwise, and its oracle in long double."""

from dataclasses import dataclass, field

import numpy as np
from numerics.precisions import BFLOAT16, COMPLEX, DOUBLE, DOUBLE_COMPLEX, HALF, SINGLE

import pyblasgpu
from pyblasgpu._core.library import check, ffi, lib

from .arithmetic import assert_within
from .operand import Operand, Pool
from .storage import Vector

REAL = {"F32": SINGLE, "F64": DOUBLE, "F16": HALF, "BF16": BFLOAT16}
FLOATS = REAL | {"COMPLEX_F32": COMPLEX, "COMPLEX_F64": DOUBLE_COMPLEX}
INTEGERS = {f"{sign}{8 * size}": f"{sign.lower()}{size}" for sign in "IU" for size in (1, 2, 4, 8)}
OPERATORS = {
    "ADD": np.add,
    "MULTIPLY": np.multiply,
    "DIVIDE": np.divide,
    "MAXIMUM": np.maximum,
    "SQUARE_ROOT": lambda x, _: np.sqrt(x),
    "MAXIMUM_NUMBER": np.fmax,
}


def scalar_type(output_type):
    return "F32" if FLOATS[output_type].is_half else output_type


def cell_type(name):
    return np.dtype(INTEGERS[name]) if name in INTEGERS else FLOATS[name].encode([0]).dtype


@dataclass
class View:
    """An array or a scalar. Without `strides`, it is dense and its last axis is contiguous."""

    type: str
    location: str = "host"
    values: object = field(default=None, repr=False)
    strides: tuple = None
    conjugate: bool = False
    shift: int = 0  # real numbers between an aligned address and the view
    within_d: int = None  # or else the cells between the lowest address of D and its own

    def lay_out(self, shape):
        if self.strides is None:
            self.strides = tuple(int(np.prod(shape[i + 1 :])) for i in range(len(shape)))
        reaches = [max(n - 1, 0) * step for n, step in zip(shape, self.strides, strict=True)]
        self.shape, self.dtype = shape, cell_type(self.type)
        self.first = -sum(reach for reach in reaches if reach < 0) * self.dtype.itemsize
        self.bytes = (sum(map(abs, reaches)) + 1) * self.dtype.itemsize

    def cells(self, memory):
        steps = [step * self.dtype.itemsize for step in self.strides]
        return np.ndarray(self.shape, self.dtype, memory, self.start + self.first, steps)

    def write(self, memory):
        precision = FLOATS.get(self.type)
        values = precision.encode(precision.round(self.values)) if precision else self.values
        self.cells(memory)[...] = values

    def read(self, memory):
        cells = self.cells(memory).copy()
        values = FLOATS[self.type].decode(cells) if self.type in FLOATS else cells
        values = values.astype(np.result_type(values, np.longdouble))
        return values.conj() if self.conjugate else values


class Elementwise:
    """Lays the views out in one block of memory for each location. An absent one goes as NULL."""

    def __init__(self, op, shape, pool=None, **views):
        self.op, self.shape, self.views = op, tuple(shape), views
        d, sizes = views["d"], {}
        for name, view in sorted(views.items(), key=lambda item: item[0] != "d"):
            view.lay_out(() if name in ("alpha", "beta") else self.shape)
            if view.within_d is None:
                part = view.dtype.itemsize // (2 if view.dtype.kind == "c" else 1)
                view.start = sizes.get(view.location, 0) + view.shift * part
            else:
                view.location, view.start = d.location, d.start + view.within_d * d.dtype.itemsize
            end = (view.start + view.bytes) // 256 * 256 + 512
            sizes[view.location] = max(sizes.get(view.location, 0), end)

        self._blocks = {
            location: Operand(
                "block", np.dtype("f4"), Vector(size // 4), location, 0, pool or Pool()
            )
            for location, size in sizes.items()
        }
        for view in views.values():
            if view.values is not None:
                view.write(self._blocks[view.location].cells)
        for block in self._blocks.values():
            block.put()
        self.desc = self._describe()

    def __str__(self):
        return f"{self.op} {self.shape} {self.views}"

    def _describe(self):
        desc = ffi.new("blasgpu_elementwise_desc *")
        desc.size, desc.op = ffi.sizeof(desc[0]), getattr(lib, f"BLASGPU_{self.op}")
        desc.dimensions, desc.shape = len(self.shape), self.shape
        for name in self.views.keys() & set("abd"):
            view = self.views[name]
            setattr(desc, f"{name}_type", getattr(lib, f"BLASGPU_TYPE_{view.type}"))
            setattr(desc, f"{name}_strides", view.strides)
            if view.conjugate:
                setattr(desc, f"conjugate_{name}", 1)
        return desc

    def pointer(self, name):
        if (view := self.views.get(name)) is None:
            return ffi.NULL
        return ffi.cast("char *", self._blocks[view.location].pointer) + view.start + view.first

    def status(self, **replaced):
        pointers = {name: self.pointer(name) for name in ("alpha", "a", "beta", "b", "d")}
        arguments = {"desc": self.desc} | pointers | replaced
        return lib.blasgpu_elementwise(ffi.NULL, *arguments.values())

    def assert_unchanged(self):
        for block in self._blocks.values():
            assert not block.differences(block.fetch())

    def result(self):
        """Returns D, after checking that nothing else has changed."""
        d = self.views["d"]
        for location, block in self._blocks.items():
            words = block.fetch()
            if location == d.location:
                cells = block.cells_in(words)
                got = d.read(cells)
                d.cells(cells)[...] = d.cells(block.cells)
            stray = block.differences(words)
            assert not stray, f"it wrote outside D: {stray}"
        return got

    def run(self, backend):
        check(self.status())
        method = {"cpu": "loop", "cuda": "map"}[backend] if all(self.shape) else "none"
        assert pyblasgpu.last_kernel() == f"{backend} elementwise {method}"
        return self.result()

    def _term(self, *names):
        term = np.ones(self.shape, np.longdouble)
        for view in filter(None, map(self.views.get, names)):
            term = term * view.read(self._blocks[view.location].cells)
        return term

    def verify(self, got):
        """For finite values."""
        precision = FLOATS[self.views["d"].type]
        x, y = self._term("alpha", "a"), self._term("beta", "b")
        exact = OPERATORS[self.op](x, y)
        magnitude = abs(x) + abs(y) if self.op.startswith(("ADD", "MAXIMUM")) else abs(exact)
        bound = (16 if precision.is_complex else 6) * precision.u * magnitude
        if precision.is_half:
            bound += np.maximum(abs(exact) * 2.0**-precision.digits, 2.0**precision.least_exponent)
        assert_within("d", *map(np.atleast_1d, (got, exact, bound)))
