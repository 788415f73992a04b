"""The routines as BLAS defines them, apart from the library's table, to expose a wrong row."""

from typing import NamedTuple

import numpy as np

DTYPES = {"s": np.dtype("f4"), "d": np.dtype("f8"), "c": np.dtype("c8"), "z": np.dtype("c16")}

_X, _XY = "x incx", "x incx y incy"
_MV = "x incx beta y incy"
_TRIANGLE = "layout uplo trans diag n"
_MM = "alpha a lda b ldb beta c ldc"
_TRIANGULAR_MM = "layout side uplo transa diag m n alpha a lda b ldb"

# For each kind of computation: the routines, with their types in brackets, and their arguments.
_SIGNATURES = {
    "map": {
        "[sd]rot [c]srot [z]drot": f"n {_XY} c s",
        "[sd]rotm": f"n {_XY} param",
        "[sdcz]swap [sdcz]copy": f"n {_XY}",
        "[sdcz]scal [c]sscal [z]dscal [sdcz]scal_ex": f"n alpha {_X}",
        "[sdcz]axpy": f"n alpha {_XY}",
        "[sdcz]axpy_dot": f"n alpha {_XY} z incz result",
        "[sdcz]axpy_nrm2": f"n alpha {_XY} result",
        "[sdcz]axpby [sdcz]axpby_ex": f"n alpha {_MV}",
    },
    "reduction": {
        "[sd]dot [cz]dotu [cz]dotc d[s]dot": f"n {_XY} result",
        "sd[s]dot": f"n sb {_XY} result",
        "[sd]nrm2 s[c]nrm2 d[z]nrm2 [sd]asum s[c]asum d[z]asum i[sdcz]amax": f"n {_X} result",
    },
    "product": {
        "[sdcz]gemv [sdcz]gemv_ex": f"layout trans m n alpha a lda {_MV}",
        "[sdcz]gemv_dot": f"layout trans m n alpha a lda {_MV} z incz result",
        "[sdcz]gbmv": f"layout trans m n kl ku alpha a lda {_MV}",
        "[sd]symv [cz]hemv": f"layout uplo n alpha a lda {_MV}",
        "[sd]sbmv [cz]hbmv": f"layout uplo n k alpha a lda {_MV}",
        "[sdcz]spmv [cz]hpmv": f"layout uplo n alpha ap {_MV}",
        "[sdcz]trmv": f"{_TRIANGLE} a lda {_X}",
        "[sdcz]tbmv": f"{_TRIANGLE} k a lda {_X}",
        "[sdcz]tpmv": f"{_TRIANGLE} ap {_X}",
        "[sdcz]gemm": f"layout transa transb m n k {_MM}",
        "[sdcz]gemmtr": f"layout uplo transa transb n k {_MM}",
        "[sdcz]symm [cz]hemm": f"layout side uplo m n {_MM}",
        "[sdcz]trmm": _TRIANGULAR_MM,
    },
    "solve": {
        "[sdcz]trsv": f"{_TRIANGLE} a lda {_X}",
        "[sdcz]tbsv": f"{_TRIANGLE} k a lda {_X}",
        "[sdcz]tpsv": f"{_TRIANGLE} ap {_X}",
        "[sdcz]trsm": _TRIANGULAR_MM,
    },
    "update": {
        "[sd]ger [cz]geru [cz]gerc": f"layout m n alpha {_XY} a lda",
        "[sdcz]syr [cz]her": f"layout uplo n alpha {_X} a lda",
        "[sdcz]spr [cz]hpr": f"layout uplo n alpha {_X} ap",
        "[sd]syr2 [cz]her2": f"layout uplo n alpha {_XY} a lda",
        "[sd]spr2 [cz]hpr2": f"layout uplo n alpha {_XY} ap",
        "[sdcz]syrk [cz]herk": "layout uplo trans n k alpha a lda beta c ldc",
        "[sdcz]syr2k [cz]her2k": f"layout uplo trans n k {_MM}",
    },
    "matrix copy": {"[sdcz]omatcopy": "layout trans rows cols alpha a lda b ldb"},
}

_FAMILY_OF = {"srot": "rot", "drot": "rot", "sscal": "scal", "dscal": "scal"}
_REAL_SCALARS = {
    "srot": "c s",
    "drot": "c s",
    "sscal": "alpha",
    "dscal": "alpha",
    "her": "alpha",
    "hpr": "alpha",
    "herk": "alpha beta",
    "her2k": "beta",
}

FLAGS = {
    "layout": {"row": 101, "col": 102},
    "trans": {"N": 111, "T": 112, "C": 113, "R": 114},
    "uplo": {"U": 121, "L": 122},
    "diag": {"N": 131, "U": 132},
    "side": {"L": 141, "R": 142},
}
FLAGS["transa"] = FLAGS["transb"] = FLAGS["trans"]
SIZES = ("m", "n", "k", "kl", "ku", "rows", "cols")


class Routine(NamedTuple):
    name: str
    family: str
    kind: str
    dtype: np.dtype  # of its arrays
    arguments: tuple  # after ctx
    real_scalars: tuple
    suffix: str  # "ex", the reduction that is fused with the family's update, or ""

    def __str__(self):
        return self.name

    @property
    def level(self):
        return 1 if "layout" not in self.arguments else 2 if "x" in self.arguments else 3

    @property
    def is_complex(self):
        return self.dtype.kind == "c"

    @property
    def is_fused(self):
        return self.suffix in ("dot", "nrm2")

    @property
    def structure(self):
        """Levels 2 and 3 have this and the storage in their first two letters."""
        structures = {"s": "symmetric", "h": "hermitian", "t": "triangular"}
        return structures.get(self.family[0], "general") if self.level > 1 else None

    @property
    def storage(self):
        return {"b": "band", "p": "packed"}.get(self.family[1], "dense") if self.level > 1 else None

    @property
    def flags(self):
        return [name for name in self.arguments if name in FLAGS]

    @property
    def sizes(self):
        return [name for name in self.arguments if name in SIZES]

    @property
    def scalars(self):
        names = ("c", "s") if self.family == "rot" else ("alpha", "beta", "sb")
        return [name for name in names if name in self.arguments]

    @property
    def outputs(self):
        if self.is_fused:
            return ["y", "result"]
        if self.family in ("rot", "rotm", "swap"):
            return ["x", "y"]
        if self.kind == "update" and self.level == 2:
            return ["a"]
        return [next(name for name in ("result", "c", "y", "x", "b") if name in self.arguments)]

    @property
    def result_dtype(self):
        if self.family in ("amax", "dsdot"):
            return np.dtype("i8" if self.family == "amax" else "f8")
        is_real = (self.suffix or self.family) in ("nrm2", "asum")
        return np.finfo(self.dtype).dtype if is_real else self.dtype

    def takes_complex(self, scalar):
        return self.is_complex and scalar not in self.real_scalars

    def takes_pointer(self, scalar):
        return bool(self.suffix) or self.takes_complex(scalar)

    def choices(self, flag):
        """The legal values of a flag."""
        if not flag.startswith("trans") or self.family == "omatcopy":
            return list(FLAGS[flag])
        if self.kind == "update" and self.is_complex:
            return ["N", "C" if self.structure == "hermitian" else "T"]
        return ["N", "T", "C"]


def _expand(pattern, kind, signature):
    prefix, letters, ending = pattern.replace("]", "[").split("[")
    stem, _, suffix = ending.partition("_")
    arguments = tuple(signature.split())
    for letter in letters:
        name = prefix + letter + ending
        family = name if name.endswith("dsdot") else _FAMILY_OF.get(stem, stem)
        real_scalars = tuple(_REAL_SCALARS.get(stem, "").split())
        yield Routine(name, family, kind, DTYPES[letter], arguments, real_scalars, suffix)


ROUTINES = {
    routine.name: routine
    for kind, signatures in _SIGNATURES.items()
    for patterns, signature in signatures.items()
    for pattern in patterns.split()
    for routine in _expand(pattern, kind, signature)
}

# The other `_ex` forms, which differ only in taking their real scalars by pointer.
BY_POINTER = [
    routine._replace(name=f"{routine.name}_ex", suffix="ex")
    for routine in ROUTINES.values()
    if not all(map(routine.takes_pointer, routine.scalars))
    and routine.family not in ("gemm", "sdsdot")
    and f"{routine.name}_ex" not in ROUTINES
]


def of_families(families):
    chosen = [routine for routine in ROUTINES.values() if routine.family in families.split()]
    assert {routine.family for routine in chosen} == set(families.split())
    return chosen
