"""The arguments of the BLAS routines that cuBLAS has too."""

from typing import NamedTuple


class Family(NamedTuple):
    level: int
    types: str
    # In BLAS's order, less increments and leading dimensions. An "r" marks a scalar that is real.
    arguments: str
    outputs: str
    structure: str = "general"  # of the one matrix that `uplo` is about
    storage: str = "dense"


_GEMV = "trans m n alpha a x beta y"
_GBMV = "trans m n kl ku alpha a x beta y"
_SYMV = "uplo n alpha a x beta y"
_SBMV = "uplo n k alpha a x beta y"
_TRMV = "uplo trans diag n a x"
_TBMV = "uplo trans diag n k a x"
_GER = "m n alpha x y a"
_SYR, _HER = "uplo n alpha x a", "uplo n ralpha x a"
_SYR2 = "uplo n alpha x y a"
_SYMM = "side uplo m n alpha a b beta c"
_TRMM = "side uplo trans diag m n alpha a b"

FAMILIES = {
    "rot": Family(1, "sdcz", "n x y rcosine rsine", "x y"),
    "rotm": Family(1, "sd", "n x y param", "x y"),
    "swap": Family(1, "sdcz", "n x y", "x y"),
    "scal": Family(1, "sdcz", "n alpha x", "x"),
    "rscal": Family(1, "cz", "n ralpha x", "x"),
    "copy": Family(1, "sdcz", "n x y", "y"),
    "axpy": Family(1, "sdcz", "n alpha x y", "y"),
    "dot": Family(1, "sd", "n x y result", "result"),
    "dotu": Family(1, "cz", "n x y result", "result"),
    "dotc": Family(1, "cz", "n x y result", "result"),
    "nrm2": Family(1, "sdcz", "n x result", "result"),
    "asum": Family(1, "sdcz", "n x result", "result"),
    "iamax": Family(1, "sdcz", "n x result", "result"),
    "gemv": Family(2, "sdcz", _GEMV, "y"),
    "gbmv": Family(2, "sdcz", _GBMV, "y", storage="band"),
    "symv": Family(2, "sd", _SYMV, "y", "symmetric"),
    "sbmv": Family(2, "sd", _SBMV, "y", "symmetric", "band"),
    "spmv": Family(2, "sd", _SYMV, "y", "symmetric", "packed"),
    "hemv": Family(2, "cz", _SYMV, "y", "hermitian"),
    "hbmv": Family(2, "cz", _SBMV, "y", "hermitian", "band"),
    "hpmv": Family(2, "cz", _SYMV, "y", "hermitian", "packed"),
    "trmv": Family(2, "sdcz", _TRMV, "x", "triangular"),
    "tbmv": Family(2, "sdcz", _TBMV, "x", "triangular", "band"),
    "tpmv": Family(2, "sdcz", _TRMV, "x", "triangular", "packed"),
    "trsv": Family(2, "sdcz", _TRMV, "x", "triangular"),
    "tbsv": Family(2, "sdcz", _TBMV, "x", "triangular", "band"),
    "tpsv": Family(2, "sdcz", _TRMV, "x", "triangular", "packed"),
    "ger": Family(2, "sd", _GER, "a"),
    "geru": Family(2, "cz", _GER, "a"),
    "gerc": Family(2, "cz", _GER, "a"),
    "syr": Family(2, "sdcz", _SYR, "a", "symmetric"),
    "spr": Family(2, "sd", _SYR, "a", "symmetric", "packed"),
    "her": Family(2, "cz", _HER, "a", "hermitian"),
    "hpr": Family(2, "cz", _HER, "a", "hermitian", "packed"),
    "syr2": Family(2, "sd", _SYR2, "a", "symmetric"),
    "spr2": Family(2, "sd", _SYR2, "a", "symmetric", "packed"),
    "her2": Family(2, "cz", _SYR2, "a", "hermitian"),
    "hpr2": Family(2, "cz", _SYR2, "a", "hermitian", "packed"),
    "gemm": Family(3, "sdcz", "trans transb m n k alpha a b beta c", "c"),
    "symm": Family(3, "sdcz", _SYMM, "c", "symmetric"),
    "hemm": Family(3, "cz", _SYMM, "c", "hermitian"),
    "syrk": Family(3, "sdcz", "uplo trans n k alpha a beta c", "c", "symmetric"),
    "herk": Family(3, "cz", "uplo trans n k ralpha a rbeta c", "c", "hermitian"),
    "syr2k": Family(3, "sdcz", "uplo trans n k alpha a b beta c", "c", "symmetric"),
    "her2k": Family(3, "cz", "uplo trans n k alpha a b rbeta c", "c", "hermitian"),
    "trmm": Family(3, "sdcz", _TRMM, "b", "triangular"),
    "trsm": Family(3, "sdcz", _TRMM, "b", "triangular"),
    "omatcopy": Family(3, "sdcz", "trans m n alpha a b", "b"),
}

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


def routine_name(family: str, type_name: str) -> str:
    return _IRREGULAR_NAMES.get(type_name + family, type_name + family)
