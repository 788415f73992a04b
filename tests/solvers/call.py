"""One call of a solver through the C interface."""

from collections import defaultdict
from dataclasses import dataclass, field
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided
from routines.catalog import FLAGS
from routines.operand import Operand, Pool

import pyblasgpu
from pyblasgpu._core.library import ffi, lib, query, text

DTYPES = {"s": np.float32, "d": np.float64, "c": np.complex64, "z": np.complex128}
ARRAYS = ("a", "b", "c", "ipiv", "tau", "info")
# The arguments between `layout` and `info`. A star marks an output.
SIGNATURES = {
    "getrf": "m n *a lda *ipiv",
    "getrs": "trans n nrhs a lda ipiv *b ldb",
    "gesv": "n nrhs *a lda *ipiv *b ldb",
    "solve": "n nrhs a lda *b ldb",
    "getri": "n *a lda ipiv",
    "potrf": "uplo n *a lda",
    "potrs": "uplo n nrhs a lda *b ldb",
    "posv": "uplo n nrhs *a lda *b ldb",
    "trtrs": "uplo trans diag n nrhs a lda *b ldb",
    "geqrf": "m n *a lda *tau",
    "orgqr": "m n k *a lda tau",
    "ormqr": "side trans m n k a lda tau *c ldc",
    "gels": "trans m n nrhs *a lda *b ldb",
}
BATCHED = ("getrf", "getrs", "gesv", "solve", "getri", "potrf", "potrs", "posv")
_STRIDES = {"lda": "stridea", "ldb": "strideb", "ipiv": "strideipiv"}
_COMPLEX_NAMES = {"orgqr": "ungqr", "ormqr": "unmqr"}
_POOLS = defaultdict(Pool)  # by back end, since the device memory of cpu is in the host


@dataclass(frozen=True)
class Way:
    """How the operands lie in memory."""

    layout: str = "col"
    on_host: tuple = ()  # the other arrays are in device memory
    padding: int = 0  # after each run, and after each item of a batch
    shift: int = 0  # see Operand
    options: dict = field(default_factory=dict)
    host: str = "host"  # or "pinned"

    def __str__(self):
        host = "all" if self.on_host == ARRAYS else ",".join(self.on_host) or "none"
        options = "".join(f" {name}={value}" for name, value in self.options.items())
        return f"{self.layout} {self.host}={host} pad={self.padding} shift={self.shift}{options}"


def ways(rng):
    """One for each layout, with the rest drawn."""
    for layout in ("col", "row"):
        mixed = tuple(name for name in ARRAYS if rng.random() < 0.5)
        options = [
            {},
            {},
            {},
            {"kernels": "sm86"},
            {"kernels": "sm80"},
            {"kernels": "portable"},
            {"accuracy": "strict"},
        ]
        yield Way(
            layout,
            [(), (), (), ARRAYS, mixed][rng.integers(5)],
            int(rng.choice([0, 0, 1, 3, 4])),
            int(rng.choice([0, 0, 1, 2])),
            options[rng.integers(len(options))],
        )


class Stack:
    """The storage of matrices that follow each other, of which only the cells in `mask` count."""

    def __init__(self, shape, layout, padding, mask=True):
        self.shape, self.mask = shape, mask
        count, rows, cols = shape
        length, runs = (cols, rows) if layout == "row" else (rows, cols)
        self.ld = max(length, 1) + padding
        self.stride = self.ld * runs + padding
        self.extent = count * self.stride
        self._steps = (self.stride, self.ld, 1) if layout == "row" else (self.stride, 1, self.ld)

    def _view(self, cells):
        return as_strided(cells, self.shape, [step * cells.itemsize for step in self._steps])

    def write(self, cells, values):
        np.copyto(self._view(cells), values, where=self.mask)

    def read(self, cells):
        return np.where(self.mask, self._view(cells), 0)


class Call:
    """Takes flags as letters, and the inputs as arrays, whose shapes give the sizes.

    With a `count` it is a batch, and an input without that axis serves every item.
    """

    def __init__(self, family, way, note="", count=None, **given):
        self.family, self.way, self.note, self.count = family, way, note, count
        backend = query(lib.blasgpu_get_option, "const char *", ffi.NULL, b"backend")
        self._given, self._pool = given, _POOLS[text(backend)]
        letter = next(x for x, dtype in DTYPES.items() if given["a"].dtype == dtype)
        self.routine = letter + (_COMPLEX_NAMES.get(family, family) if letter in "cz" else family)
        words = ["layout", *SIGNATURES[family].split()]
        self.outputs = [word[1:] for word in words if word[0] == "*"] + ["info"]
        names = [word.lstrip("*") for word in words]
        if count is not None:
            names = [x for name in names for x in (name, _STRIDES.get(name)) if x] + ["count"]
        names.append("info")

        self._plain = self._sizes() | {"layout": way.layout, "count": count} | given
        self.operands = {name: self._operand(name) for name in names if name in ARRAYS}
        self.arguments = {name: self._argument(name) for name in names}
        self.load(**given)

    def _sizes(self):
        given = self._given
        m, n = given.get("c", given["a"]).shape[-2:]
        nrhs = given["b"].shape[-1] if "b" in given else None
        return {"m": m, "n": n, "nrhs": nrhs, "k": len(given.get("tau", ()))}

    def _mask(self):
        """The referenced part of A."""
        shape, uplo = self._given["a"].shape[-2:], self._given.get("uplo")
        if self.family == "ormqr":
            return np.tri(*shape, -1, dtype=bool)
        if not uplo:
            return True
        lower = np.tri(*shape, -(self._given.get("diag") == "U"), dtype=bool)
        return lower if uplo == "L" else lower.T

    def _operand(self, name):
        way, a, given = self.way, self._given["a"], self._given.get(name)
        is_matrix = name in ("a", "b", "c")
        is_shared = given is not None and given.ndim == 1 + is_matrix
        count = 1 if is_shared or self.count is None else self.count
        if is_matrix:
            mask = self._mask() if name == "a" else True
            storage = Stack((count, *given.shape[-2:]), way.layout, way.padding, mask)
        elif name == "info":
            storage = Stack((count, 1, 1), "col", 0)
        else:
            length = min(a.shape[-2:]) if given is None else given.shape[-1]
            storage = Stack((count, length, 1), "col", way.padding)
        if is_shared:
            storage.stride = 0
        dtype = np.dtype(np.int64) if name in ("ipiv", "info") else a.dtype
        location = way.host if name in way.on_host else "device"
        return Operand(name, dtype, storage, location, way.shift, self._pool)

    def _argument(self, name):
        if name in self.operands:
            return self.operands[name].pointer
        if name.startswith("ld"):
            return self.operands[name[2:]].storage.ld
        if name.startswith("stride"):
            return self.operands[name[6:]].storage.stride
        return FLAGS[name][self._plain[name]] if name in FLAGS else self._plain[name]

    def __str__(self):
        plain = (name for name in list(self.arguments)[1:] if name not in ARRAYS)
        words = [f"{name}={self._plain[name]}" for name in plain if name in self._plain]
        return f"{self.routine} {' '.join(words)} {self.way} {self.note}".rstrip()

    def require(self, condition, problem):
        if not condition:
            pytest.fail(f"{self}: {problem}", pytrace=False)

    def load(self, **values):
        """Puts every operand into memory as it was at first, or with these values."""
        for name, operand in self.operands.items():
            if name in values:
                is_column = name in ("ipiv", "tau")
                given = values[name][..., None] if is_column else values[name]
                operand.storage.write(operand.cells, given)
            operand.put()

    def status(self, **replaced):
        ending = "" if self.count is None else "_strided_batched"
        function = getattr(lib, f"blasgpu_{self.routine}{ending}")
        with pyblasgpu.options(**self.way.options):
            return function(ffi.NULL, *(self.arguments | replaced).values())

    def start(self, **replaced):
        self.require(self.status(**replaced) == 0, text(lib.blasgpu_last_error()))

    def assert_unchanged(self, names=None):
        for name in self.operands if names is None else names:
            changed = self.operands[name].differences(self.operands[name].fetch())
            self.require(not changed, f"it changed {changed}")

    def results(self, backend):
        """Returns the outputs by name, after checking that nothing else has changed."""
        kernel = pyblasgpu.last_kernel()
        self.require(kernel.startswith(f"{backend} {self.routine} "), f"it ran as {kernel}")
        self.assert_unchanged(name for name in self.operands if name not in self.outputs)
        results = {}
        for name in self.outputs:
            output = self.operands[name]
            words = output.fetch()
            values = output.values(words)
            stray = output.differences(words, new_values=values)
            self.require(not stray, f"it wrote outside its output: {stray}")
            values = values[:, 0, 0] if name == "info" else values
            values = values[..., 0] if name in ("ipiv", "tau") else values
            results[name] = values[0] if self.count is None else values
        return SimpleNamespace(**results)

    def run(self, backend, info=0):
        """`info` is what it must be, or None."""
        self.start()
        results = self.results(backend)
        if info is not None:
            self.require_equal("info", results.info, info)
        return results

    def require_equal(self, name, found, expected):
        found, expected = np.broadcast_arrays(found, expected)
        wrong = np.flatnonzero(found != expected)
        if len(wrong):
            place = [int(i) for i in np.unravel_index(wrong[0], found.shape)] or ""
            values = f"{found.flat[wrong[0]]}, not {expected.flat[wrong[0]]}"
            self.require(False, f"{name}{place} is {values} ({len(wrong)} of {found.size} differ)")
