"""One call of a BLAS routine, in column-major storage: its operands, work and arguments."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pyblasgpu._bench.binding import FLAGS, Values, signature
from pyblasgpu._bench.precision import PRECISIONS

_IRREGULAR_NAMES = {
    "crot": "csrot",
    "zrot": "zdrot",
    "crscal": "csscal",
    "zrscal": "zdscal",
    "cnrm2": "scnrm2",
    "znrm2": "dznrm2",
    "casum": "scasum",
    "zasum": "dzasum",
} | {f"{letter}iamax": f"i{letter}amax" for letter in "sdcz"}
# Alpha's modulus is near 1, so that thousands of calls in a row keep magnitudes as they are.
REAL_ALPHA, _COMPLEX_ALPHA = -1.0001, -0.6 + 0.8j


class Operand(NamedTuple):
    size: int  # the elements that its storage spans
    used: int  # those that the routine reads or writes
    stride: int = 0  # its increment or leading dimension, if it has one


_RESULT, _PARAM = Operand(2, 0), Operand(5, 0)  # two elements have room for an index in any type


def _dense(rows: int, columns: int, trans: str = "N") -> Operand:
    """A matrix that has these extents once `trans` is applied."""
    return Operand(rows * columns, rows * columns, rows if trans == "N" else columns)


def _band(rows: int, columns: int, below: int, above: int) -> Operand:
    lengths = (min(rows + min(d, 0), columns - max(d, 0)) for d in range(-below, above + 1))
    width = below + 1 + above
    return Operand(width * columns, sum(max(length, 0) for length in lengths), width)


class Call:
    """BLAS names a family by its matrix: a letter for the structure, and one for the storage."""

    def __init__(
        self, family: str, type_name: str, letters: str, sizes: tuple[int, ...], increment: int = 1
    ) -> None:
        """Takes a letter for each flag, and the sizes, both in BLAS's order."""
        self.family, self.type, self.increment = family, type_name, increment
        self.precision = PRECISIONS[type_name]
        self.routine = routine_name(family, type_name)
        self._types = types = signature(self.routine)
        flags = (name for name in types if name in FLAGS and name != "layout")
        self.flags = dict(zip(flags, letters, strict=True))
        extents = (name for name in types if name in ("m", "n", "k", "kl", "ku"))
        self.sizes = dict(zip(extents, sizes, strict=True))
        self.is_triangular, self.is_band = family[0] == "t", family[1] == "b"
        # That of the matrix which `uplo` is about.
        self.order = self.sizes["m" if self.flags.get("side") == "L" else "n"]
        self.operands = {x: y for x, y in self._shapes().items() if "*" in types.get(x, "")}
        self.outputs = [name for name in self.operands if "const" not in types[name]]

    @property
    def label(self) -> str:
        widths = {x: size for x, size in self.sizes.items() if self.is_band and x[0] == "k"}
        sides = [_size_text(size) for name, size in self.sizes.items() if name not in widths]
        shape = "x".join(sides) if len(set(sides)) > 1 else sides[0]
        others = widths | ({"inc": self.increment} if self.increment != 1 else {})
        words = self.routine, "".join(self.flags.values()), shape
        return " ".join([*filter(None, words), *(f"{x}={size}" for x, size in others.items())])

    def _shapes(self) -> dict[str, Operand]:
        n, trans = self.sizes["n"], self.flags.get("trans", "N")
        m, k = self.sizes.get("m", n), self.sizes.get("k", 0)
        if "x" in self._types:
            lengths = (n, m) if self.flags.get("trans") == "N" else (m, n)
            x, y = (Operand(length * self.increment, length, self.increment) for length in lengths)
            return {"a": self._matrix(m, n), "x": x, "y": y, "result": _RESULT, "param": _PARAM}
        if "side" in self.flags:
            return {"a": self._matrix(self.order, self.order), "b": _dense(m, n), "c": _dense(m, n)}
        if "uplo" in self.flags:
            return {"a": _dense(n, k, trans), "b": _dense(n, k, trans), "c": self._matrix(n, n)}
        if self.family == "omatcopy":
            return {"a": _dense(m, n), "b": _dense(m, n, trans)}
        b = _dense(k, n, self.flags["transb"])
        return {"a": _dense(m, k, trans), "b": b, "c": _dense(m, n)}

    def _matrix(self, m: int, n: int) -> Operand:
        """The one that the family is named for."""
        if self.is_band:
            below, above = (self.sizes.get(name, 0) for name in ("kl", "ku"))
            return _band(m, n, self.sizes.get("k", below), above)
        if "uplo" not in self.flags:
            return _dense(m, n)
        used = n * (n + 1) // 2
        return Operand(used, used) if self.family[1] == "p" else Operand(n * n, used, n)

    @property
    def moved_bytes(self) -> int:
        """Counts each element once if it is read, and once if it is written. Beta is always 0."""
        updated = [] if "beta" in self._types or "copy" in self.family else self.outputs
        elements = sum(x.used * (1 + (name in updated)) for name, x in self.operands.items())
        return elements * self.precision.itemsize

    @property
    def operations(self) -> int:
        """The real additions and multiplications of a level 3 product or solve, and else 0."""
        if "x" in self._types or self.family == "omatcopy":
            return 0
        products = self.operands[self.outputs[0]].used * self.sizes.get("k", self.order)
        share = 0.5 if self.is_triangular else 2 if self.family.endswith("2k") else 1
        return int(share * products) * (8 if self.precision.is_complex else 2)

    def values(self, pointers: Mapping[str, Any]) -> Values:
        alpha = _COMPLEX_ALPHA if "*" in self._types.get("alpha", "") else REAL_ALPHA
        values: dict[str, Any] = {"layout": "C", "alpha": alpha, "beta": 0.0, "c": 0.6, "s": 0.8}
        for name, operand in self.operands.items():
            values["inc" + name] = values["ld" + name] = operand.stride
        return {**values, **self.flags, **self.sizes, **pointers}


def routine_name(family: str, type_name: str) -> str:
    return _IRREGULAR_NAMES.get(type_name + family, type_name + family)


def _size_text(size: int) -> str:
    is_large_power = size >= 1 << 16 and size.bit_count() == 1
    return f"2^{size.bit_length() - 1}" if is_large_power else str(size)
