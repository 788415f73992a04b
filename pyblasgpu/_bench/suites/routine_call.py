"""One call of a BLAS routine, in column-major storage: its operands, work and arguments."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pyblasgpu._bench.foreign import CuBlas, ffi
from pyblasgpu._bench.precision import PRECISIONS, Matrix, Precision
from pyblasgpu._bench.suites.routine_families import FAMILIES, Family, routine_name
from pyblasgpu._core.library import DEFAULT_CONTEXT, check, lib

_SIZES = "m", "n", "k", "kl", "ku"
# The values of each flag in CBLAS and in cuBLAS.
_TRANS = {"N": (111, 0), "T": (112, 1), "C": (113, 2)}
_FLAGS = {
    "side": {"L": (141, 0), "R": (142, 1)},
    "uplo": {"U": (121, 1), "L": (122, 0)},
    "diag": {"N": (131, 0), "U": (132, 1)},
    "trans": _TRANS,
    "transb": _TRANS,
}
_CBLAS, _CUBLAS = range(2)
# Alpha's modulus is near 1, so that thousands of calls in a row keep magnitudes as they are.
_COMPLEX_ALPHA = -0.6 + 0.8j
_REAL_SCALARS = {"alpha": -1.0001, "beta": 0.0, "cosine": 0.6, "sine": 0.8}


class Operand(NamedTuple):
    size: int  # the elements that its storage spans
    used: int  # those that the routine reads or writes
    stride: int | None  # its increment or leading dimension


def _vector(length: int, increment: int) -> Operand:
    return Operand(length * increment, length, increment)


def _dense(rows: int, columns: int, trans: str = "N") -> Operand:
    """A matrix that has these extents once `trans` is applied."""
    return Operand(rows * columns, rows * columns, rows if trans == "N" else columns)


def _band(rows: int, columns: int, below: int, above: int) -> Operand:
    lengths = (min(rows + min(d, 0), columns - max(d, 0)) for d in range(-below, above + 1))
    width = below + 1 + above
    return Operand(width * columns, sum(max(length, 0) for length in lengths), width)


class Call(NamedTuple):
    family_name: str
    type: str
    letters: str  # one for each flag, in BLAS's order
    extents: tuple[int, ...]  # one for each size, likewise
    increment: int = 1

    @property
    def family(self) -> Family:
        return FAMILIES[self.family_name]

    @property
    def routine(self) -> str:
        return routine_name(self.family_name, self.type)

    @property
    def precision(self) -> Precision:
        return PRECISIONS[self.type]

    @property
    def flags(self) -> dict[str, str]:
        return dict(zip(filter(_FLAGS.get, self.family.arguments), self.letters, strict=True))

    @property
    def sizes(self) -> dict[str, int]:
        names = (name for name in self.family.arguments if name in _SIZES)
        return dict(zip(names, self.extents, strict=True))

    @property
    def label(self) -> str:
        sides = [size for name, size in self.sizes.items() if name not in self._widths]
        words = [self.routine, self.letters, "x".join(map(_size_text, sides))]
        if len(set(sides)) == 1:
            words[-1] = _size_text(sides[0])
        words += [f"{name}={width}" for name, width in self._widths.items()]
        words += [f"inc={self.increment}"] * (self.increment != 1)
        return " ".join(filter(None, words))

    @property
    def _widths(self) -> dict[str, int]:
        is_band = self.family.storage == "band"
        return {name: size for name, size in self.sizes.items() if is_band and name[0] == "k"}

    @property
    def is_rank_k(self) -> bool:
        return self.family_name in ("syrk", "herk", "syr2k", "her2k")

    @property
    def order(self) -> int:
        """That of the matrix which `uplo` is about."""
        return self.sizes["m" if self.flags.get("side") == "L" else "n"]

    @property
    def operands(self) -> dict[str, Operand]:
        by_level = {1: self._vectors, 2: self._matrix_and_vectors, 3: self._matrices}
        candidates = by_level[self.family.level]()
        return {name: x for name, x in candidates.items() if name in self.family.arguments}

    def _vectors(self) -> dict[str, Operand]:
        vector = _vector(self.sizes["n"], self.increment)
        # Two elements have room for an index in any type.
        result, param = Operand(2, 0, None), Operand(5, 0, None)
        return {"x": vector, "y": vector, "result": result, "param": param}

    def _matrix_and_vectors(self) -> dict[str, Operand]:
        sizes = self.sizes
        m, n = sizes.get("m", sizes["n"]), sizes["n"]
        if "uplo" in self.flags:
            a = self._triangle()
        else:
            a = _band(m, n, sizes["kl"], sizes["ku"]) if self._widths else _dense(m, n)
        x, y = (n, m) if self.flags.get("trans") == "N" else (m, n)
        return {"a": a, "x": _vector(x, self.increment), "y": _vector(y, self.increment)}

    def _matrices(self) -> dict[str, Operand]:
        flags = self.flags
        m, n, k = (self.sizes.get(name, 0) for name in "mnk")
        if "side" in flags:
            return {"a": self._triangle(), "b": _dense(m, n), "c": _dense(m, n)}
        if self.is_rank_k:
            factor = _dense(n, k, flags["trans"])
            return {"a": factor, "b": factor, "c": self._triangle()}
        if self.family_name == "omatcopy":
            return {"a": _dense(m, n), "b": _dense(m, n, flags["trans"])}
        a, b = _dense(m, k, flags["trans"]), _dense(k, n, flags["transb"])
        return {"a": a, "b": b, "c": _dense(m, n)}

    def _triangle(self) -> Operand:
        n, storage = self.order, self.family.storage
        if storage == "band":
            return _band(n, n, self.sizes["k"], 0)
        used = n * (n + 1) // 2
        return Operand(used, used, None) if storage == "packed" else Operand(n * n, used, n)

    @property
    def moved_bytes(self) -> int:
        """Counts each element once if it is read, and once if it is written. Beta is always 0."""
        has_beta = {"beta", "rbeta"} & set(self.family.arguments)
        overwrites = has_beta or self.family_name in ("copy", "omatcopy")
        updated = [] if overwrites else self.family.outputs
        elements = sum(x.used * (1 + (name in updated)) for name, x in self.operands.items())
        return elements * self.precision.itemsize

    @property
    def operations(self) -> int:
        """The real additions and multiplications of a level 3 product or solve, and else 0."""
        if self.family.level < 3 or self.family_name == "omatcopy":
            return 0
        operands = self.operands
        depth = self.order if "side" in self.flags else self.sizes["k"]
        products = operands[self.family.outputs[0]].used * depth
        if self.family.structure == "triangular":
            products //= 2
        elif self.is_rank_k and "b" in operands:
            products *= 2
        return products * (8 if self.precision.is_complex else 2)

    def scalar(self, name: str) -> Matrix:
        scalar = np.full(1, _REAL_SCALARS[name.removeprefix("r")], self.precision.stored)
        if name == "alpha" and self.precision.is_complex:
            scalar[0] = _COMPLEX_ALPHA
        return scalar.real.copy() if name.startswith("r") else scalar

    def bind(self, pointers: Mapping[str, Any], cublas: CuBlas) -> list[Callable[[], object]]:
        """Returns our call and cuBLAS's, whose trmm is out of place and writes into a "c"."""
        layout = [lib.BLASGPU_COL_MAJOR] if self.family.level > 1 else []
        arguments = self._values(self.family.arguments, pointers, _CBLAS)
        ours = partial(
            getattr(lib, f"blasgpu_{self.routine}"), DEFAULT_CONTEXT, *layout, *arguments
        )

        name = f"cublas{self.routine.capitalize()}_v2"
        arguments = self._values(self.family.arguments, pointers, _CUBLAS)
        if self.family_name == "trmm":
            arguments += [pointers["c"], self.operands["b"].stride]
        elif self.family_name == "omatcopy":  # B = alpha op(A) + 0 B, with the sizes of B
            sizes = "n m" if self.flags["trans"] != "N" else "m n"
            trans, *rest = self._values(
                f"trans {sizes} alpha a beta b b".split(), pointers, _CUBLAS
            )
            name, arguments = f"cublas{self.type.upper()}geam", [trans, _TRANS["N"][_CUBLAS], *rest]
        # Such values lie on the device for both libraries, so that neither has to wait in a call.
        on_device = "result" in pointers or "param" in pointers
        handle = cublas.device_mode_handle if on_device else cublas.handle
        return [lambda: check(ours()), cublas.bind(name, handle, *arguments)]

    def _values(self, names: Iterable[str], pointers: Mapping[str, Any], library: int) -> list[Any]:
        values: list[Any] = []
        for name in names:
            if name in _FLAGS:
                values.append(_FLAGS[name][self.flags[name]][library])
            elif name in _SIZES:
                values.append(self.sizes[name])
            elif operand := self.operands.get(name):
                values += [pointers[name], *([operand.stride] if operand.stride else [])]
            else:
                scalar = self.scalar(name)
                by_value = library == _CBLAS and np.isrealobj(scalar)
                values.append(scalar.item() if by_value else ffi.from_buffer(scalar))
        return values


def _size_text(size: int) -> str:
    is_large_power = size >= 1 << 16 and size.bit_count() == 1
    return f"2^{size.bit_length() - 1}" if is_large_power else str(size)
