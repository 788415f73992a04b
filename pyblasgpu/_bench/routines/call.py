"""One call of a BLAS routine, in column-major storage: its operands, and the work that it takes."""

from typing import NamedTuple

from pyblasgpu._bench.precision import PRECISIONS, Precision
from pyblasgpu._bench.routines.families import FAMILIES, Family, routine_name

_FLAGS = "side", "uplo", "trans", "transb", "diag"
_SIZES = "m", "n", "k", "kl", "ku"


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
    def arguments(self) -> list[str]:
        return self.family.arguments.split()

    @property
    def outputs(self) -> list[str]:
        return self.family.outputs.split()

    @property
    def flags(self) -> dict[str, str]:
        return dict(zip((a for a in self.arguments if a in _FLAGS), self.letters, strict=True))

    @property
    def sizes(self) -> dict[str, int]:
        return dict(zip((a for a in self.arguments if a in _SIZES), self.extents, strict=True))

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
        return {name: operand for name, operand in candidates.items() if name in self.arguments}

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
        overwrites = "beta" in self.family.arguments or self.family_name in ("copy", "omatcopy")
        updated = [] if overwrites else self.outputs
        elements = sum(x.used * (1 + (name in updated)) for name, x in self.operands.items())
        return elements * self.precision.itemsize

    @property
    def operations(self) -> int:
        """The real additions and multiplications of a level 3 product or solve, and else 0."""
        if self.family.level < 3 or self.family_name == "omatcopy":
            return 0
        operands = self.operands
        depth = self.order if "side" in self.flags else self.sizes["k"]
        products = operands[self.outputs[0]].used * depth
        if self.family.structure == "triangular":
            products //= 2
        elif self.is_rank_k and "b" in operands:
            products *= 2
        return products * (8 if self.precision.is_complex else 2)


def _size_text(size: int) -> str:
    is_large_power = size >= 1 << 16 and size.bit_count() == 1
    return f"2^{size.bit_length() - 1}" if is_large_power else str(size)
