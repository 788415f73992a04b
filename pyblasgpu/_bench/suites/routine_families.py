"""The arguments of the BLAS routines that cuBLAS has too."""

from typing import NamedTuple

# In BLAS's order, less increments and leading dimensions. An "r" marks a scalar that is real.
_ARGUMENTS = {
    "rot": "n x y rcosine rsine",
    "rotm": "n x y param",
    "swap copy": "n x y",
    "scal": "n alpha x",
    "rscal": "n ralpha x",
    "axpy": "n alpha x y",
    "dot dotu dotc": "n x y result",
    "nrm2 asum iamax": "n x result",
    "gemv": "trans m n alpha a x beta y",
    "gbmv": "trans m n kl ku alpha a x beta y",
    "symv spmv hemv hpmv": "uplo n alpha a x beta y",
    "sbmv hbmv": "uplo n k alpha a x beta y",
    "trmv tpmv trsv tpsv": "uplo trans diag n a x",
    "tbmv tbsv": "uplo trans diag n k a x",
    "ger geru gerc": "m n alpha x y a",
    "syr spr": "uplo n alpha x a",
    "her hpr": "uplo n ralpha x a",
    "syr2 spr2 her2 hpr2": "uplo n alpha x y a",
    "gemm": "trans transb m n k alpha a b beta c",
    "symm hemm": "side uplo m n alpha a b beta c",
    "syrk": "uplo trans n k alpha a beta c",
    "herk": "uplo trans n k ralpha a rbeta c",
    "syr2k": "uplo trans n k alpha a b beta c",
    "her2k": "uplo trans n k alpha a b rbeta c",
    "trmm trsm": "side uplo trans diag m n alpha a b",
    "omatcopy": "trans m n alpha a b",
}
_REAL_ONLY = "rotm", "dot", "symv", "sbmv", "spmv", "ger", "spr", "syr2", "spr2"
_COMPLEX_ONLY = "rscal", "dotu", "dotc", "geru", "gerc"  # and the Hermitian ones
# BLAS names a matrix by these, and then by its storage.
_STRUCTURES = {"s": "symmetric", "h": "hermitian", "t": "triangular"}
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


class Family(NamedTuple):
    level: int
    types: str
    arguments: list[str]
    outputs: list[str]
    structure: str  # of the one matrix that `uplo` is about
    storage: str


def _family(name: str, arguments: list[str]) -> Family:
    is_complex = name in _COMPLEX_ONLY or name.startswith("h")
    return Family(
        level=1 if "a" not in arguments else 2 if "x" in arguments else 3,
        types="sd" if name in _REAL_ONLY else "cz" if is_complex else "sdcz",
        arguments=arguments,
        outputs=["x", "y"] if name in ("rot", "rotm", "swap") else arguments[-1:],
        structure=_STRUCTURES[name[0]] if "uplo" in arguments else "general",
        storage={"b": "band", "p": "packed"}.get(name[1], "dense"),
    )


def routine_name(family: str, type_name: str) -> str:
    return _IRREGULAR_NAMES.get(type_name + family, type_name + family)


FAMILIES = {
    name: _family(name, arguments.split())
    for names, arguments in _ARGUMENTS.items()
    for name in names.split()
}
ROUTINE_NAMES = {*FAMILIES} | {
    routine_name(name, letter) for name, family in FAMILIES.items() for letter in family.types
}
