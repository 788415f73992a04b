"""The terms in which table.py describes a routine."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

# The types of BLAS by their letters, and "i" for an index. In the table, "T" stands for the
# routine's own type and "R" for its real part.
Type = Literal["s", "d", "c", "z", "i", "T", "R"]
REAL_PART: dict[Type, Type] = {"s": "s", "d": "d", "c": "s", "z": "d"}

Access = Literal["in", "out", "inout"]
Storage = Literal["dense", "band", "packed"]
Structure = Literal["general", "symmetric", "hermitian", "triangular", "triangle"]


@dataclass(frozen=True)
class Flag:
    """An enum of CBLAS. "trans_or_conj" also allows conjugation without a transpose."""

    name: str
    kind: Literal["layout", "trans", "trans_or_conj", "side", "uplo", "diag"]


@dataclass(frozen=True)
class Size:
    name: str


@dataclass(frozen=True)
class Scalar:
    """Passed by value if it is real, and else by pointer."""

    name: str
    type: Type = "T"
    by_pointer: bool = False  # also if it is real


@dataclass(frozen=True)
class Either:
    """The size `usual` if `flag` says no transpose or the left side, and else the size `other`."""

    flag: str
    usual: str
    other: str


Extent = str | Either


def usual_size(extent: Extent) -> str:
    return extent.usual if isinstance(extent, Either) else extent


@dataclass(frozen=True)
class Vector:
    """A pointer and an increment."""

    name: str
    access: Access
    length: Extent = "n"
    type: Type = "T"
    conjugated: bool = False
    forward_only: bool = False  # with an increment below 1, the routine sees no elements

    @property
    def stride(self) -> str:
        return "inc" + self.name


@dataclass(frozen=True)
class Matrix:
    """A pointer and, unless it is packed, a leading dimension. The extents are those in memory.

    Any structure but "general" is stored in the triangle that `uplo` names. A "triangle" is that
    part of a general matrix. A band has `kl` and `ku` diagonals beside the main one, or else `k`.
    """

    name: str
    access: Access
    rows: Extent = "n"
    cols: Extent = "n"
    structure: Structure = "general"
    storage: Storage = "dense"
    op: str | None = None  # the flag that transposes it
    type: Type = "T"

    @property
    def stride(self) -> str | None:
        return None if self.storage == "packed" else "ld" + self.name


@dataclass(frozen=True)
class Values:
    """A pointer to a fixed number of values. One named "result" is what BLAS returns."""

    name: str
    access: Access
    count: int = 1
    type: Type = "T"

    @property
    def stride(self) -> None:
        return None


Array = Vector | Matrix | Values
Parameter = Flag | Size | Scalar | Array


@dataclass(frozen=True)
class Routine:
    name: str
    type: Type
    family: "Family"
    parameters: tuple[Parameter, ...]  # with "T" and "R" resolved

    @property
    def result(self) -> Values | None:
        return _result_among(self.parameters)

    def argument_names(self) -> list[str]:
        """Those of the C function after `ctx`, with increments and leading dimensions."""
        strides = [p.stride if isinstance(p, Array) else None for p in self.parameters]
        pairs = zip((p.name for p in self.parameters), strides, strict=True)
        return [name for pair in pairs for name in pair if name]


@dataclass(frozen=True)
class Family:
    name: str
    level: int
    # The letters that precede the name, or each routine's whole name with its type.
    variants: str | dict[str, Type]
    kind: (
        str | None
    )  # a Kind of base/problems/operation.hpp, or None if the entry points are hand-written
    parameters: tuple[Parameter, ...]  # in CBLAS's order
    summary: str
    in_reference: bool = True  # whether reference BLAS 3.11 has it

    @property
    def result(self) -> Values | None:
        return _result_among(self.parameters)

    def flag_kind(self, flag: Flag) -> str:
        """In complex types, a rank-k update has only the transpose that keeps its structure."""
        output = self.parameters[-1]
        structure = output.structure if isinstance(output, Matrix) else None
        if flag.kind == "trans" and structure in ("symmetric", "hermitian"):
            return f"{structure}_trans"
        return flag.kind

    def routines(self) -> Iterator[Routine]:
        variants = self.variants
        if isinstance(variants, str):
            variants = {letter + self.name: letter for letter in REAL_PART if letter in variants}
        for name, own in variants.items():
            yield Routine(name, own, self, tuple(_resolved(p, own) for p in self.parameters))


def _result_among(parameters: tuple[Parameter, ...]) -> Values | None:
    last = parameters[-1]
    return last if isinstance(last, Values) and last.name == "result" else None


def _resolved(parameter: Parameter, own: Type) -> Parameter:
    if isinstance(parameter, Flag | Size) or parameter.type not in "TR":
        return parameter
    return replace(parameter, type=own if parameter.type == "T" else REAL_PART[own])
