"""Which calls each suite times, and the target of each."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pyblasgpu._bench.routines.call import Call
from pyblasgpu._bench.routines.families import FAMILIES


class Group(NamedTuple):
    """Each of these families, with each of these flags, at each of these sizes."""

    families: str
    flags: str  # the letters of side, uplo, trans and diag, for those that the family has
    sizes: Sequence[tuple[int, ...]]  # of m, n, k, kl and ku, likewise
    targets: tuple[float, float] | None = None  # the speed-up over cuBLAS in s and in d
    increment: int = 1


class Case(NamedTuple):
    call: Call
    target: float | None


class Suite(NamedTuple):
    title: str
    types: str
    groups: Sequence[Group]

    def cases(self) -> Iterator[Case]:
        for group in self.groups:
            targets = dict(zip("sd", group.targets or (), strict=False))
            for family, sizes, flags, name in itertools.product(
                group.families.split(), group.sizes, group.flags.split() or [""], self.types
            ):
                if name in FAMILIES[family].types:
                    yield Case(Call(family, name, flags, sizes, group.increment), targets.get(name))


def _lengths(*lengths: int) -> list[tuple[int, ...]]:
    return [(n,) for n in lengths]


def _squares(*orders: int) -> list[tuple[int, ...]]:
    return [(n, n) for n in orders]


_LONG, _MILLION, _LARGE = 1 << 26, 1 << 20, 16384
_TRIANGLES, _SIDED_TRIANGLES = "LNN UNN LTN", "LLNN LUTN RUNN"

_TARGETED = (
    Group("axpy dot", "", _lengths(_LONG), (0.97, 0.97)),
    Group("nrm2", "", _lengths(_LONG), (1.3, 1.1)),
    Group("gemv", "N T", _squares(_LARGE), (0.97, 0.97)),
    Group("symv", "L U", _lengths(_LARGE), (1.0, 1.4)),
    Group("spmv", "L U", _lengths(_LARGE), (3.5, 3.5)),
    Group("trmv", _TRIANGLES, _lengths(_LARGE), (6.0, 6.0)),
    Group("gbmv", "N T", [(_MILLION, _MILLION, 32, 32)], (100.0, 100.0)),
    Group("trsv", _TRIANGLES, _lengths(_LARGE), (0.97, 0.97)),
    Group("tpsv", _TRIANGLES, _lengths(_LARGE), (5.0, 5.0)),
    Group("syrk", "LN UT", _squares(8192), (2.5, 0.95)),
    Group("symm", "LL RU", _squares(8192), (2.5, 0.95)),
    Group("trmm", _SIDED_TRIANGLES, _squares(8192), (2.5, 0.95)),
    Group("trsm", _SIDED_TRIANGLES, _squares(8192), (2.0, 1.2)),
    Group("trsm", _SIDED_TRIANGLES, _squares(2048), (1.3, 1.3)),
)

_EVERY_FAMILY = (
    Group("rot rotm swap scal rscal copy axpy", "", _lengths(_LONG)),
    Group("dot dotu dotc nrm2 asum iamax", "", _lengths(_LONG)),
    Group("gemv", "N", _squares(_LARGE)),
    Group("gbmv", "N", [(1 << 19, 1 << 19, 32, 32)]),
    Group("symv hemv spmv hpmv", "L", _lengths(_LARGE)),
    Group("sbmv hbmv", "L", [(1 << 19, 64)]),
    Group("trmv tpmv trsv tpsv", "LNN", _lengths(_LARGE)),
    Group("tbmv", "LNN", [(1 << 19, 64)]),
    Group("tbsv", "LNN", [(1 << 15, 64)]),  # a chain of n steps, however narrow the band
    Group("ger geru gerc", "", _squares(_LARGE)),
    Group("syr her spr hpr syr2 her2 spr2 hpr2", "L", _lengths(_LARGE)),
    Group("gemm", "NN", [(4096, 4096, 4096)]),
    Group("symm hemm", "LL", _squares(4096)),
    Group("syrk herk syr2k her2k", "LN", _squares(4096)),
    Group("trmm trsm", "LLNN", _squares(4096)),
    Group("omatcopy", "N T", _squares(8192)),
)

_FEW_OR_MANY_COLUMNS = (8192, 16), (256, 65536)
_OTHER_SHAPES = (
    Group("axpy dot nrm2", "", _lengths(1000, _MILLION, _LONG - 3)),
    Group("axpy dot", "", _lengths(1 << 25), increment=2),
    Group("gemv", "N T", _squares(256, 1024, 4096, 5001, 16383)),
    Group("gemv", "N T", [(_MILLION, 16), (16, _MILLION), (1 << 18, 500), (500, 1 << 18)]),
    Group("gemv", "N T", _squares(8192), increment=2),
    Group("symv", "U", _lengths(256, 1024, 4096, 16383)),
    Group("spmv", "U", _lengths(1024, 5001)),
    Group("trmv trsv", "UTN", _lengths(256, 1024, 4096, 16383)),
    Group("tpsv", "UTN", _lengths(1024, 5001)),
    Group("trsv", "LNN", _lengths(4097), increment=2),
    Group("ger", "", _squares(1024, 5001)),
    Group("gbmv", "N T", [(1 << 18, 1 << 18, 1, 1), (1 << 18, 1 << 18, 8, 8)]),
    Group("gbmv", "N T", [(1 << 16, 1 << 16, 256, 256)]),
    Group("sbmv", "U", [(1 << 18, 1), (1 << 18, 8), (1 << 16, 256)]),
    Group("tbsv", "UNN", [(8192, 2), (8192, 16), (8192, 512)]),
    Group("syrk", "LN", [*_squares(256, 1024, 4097), (8192, 64)]),
    Group("syrk", "UT", [(32, _MILLION), (256, 65536)]),
    Group("symm", "LU", [*_squares(256, 1024, 4097), *_FEW_OR_MANY_COLUMNS]),
    Group("trmm trsm", "LLNN", [*_squares(256, 1024, 4097), *_FEW_OR_MANY_COLUMNS]),
    Group("trsm", "RLTN", [(5001, 5001), (16, 8192), (65536, 256)]),
)

SUITES = {
    "routines": Suite("the BLAS routines that have speed targets", "sd", _TARGETED),
    "levels": Suite("every family of levels 1 to 3 that cuBLAS has", "sdcz", _EVERY_FAMILY),
    "routine-shapes": Suite("BLAS routines on odd, small and thin shapes", "sd", _OTHER_SHAPES),
}
