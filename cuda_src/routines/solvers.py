"""The table of the solvers, and their entry points, which only forward to `call`."""

from collections.abc import Iterator
from dataclasses import dataclass

from routines.c_types import ELEMENT, TYPE_CONSTANT, function_head

NOTICE = "Generated from cuda_src/routines/solvers.py. Do not edit."

_FLAGS = {"layout": "layout", "side": "side", "uplo": "uplo", "trans": "transpose", "diag": "diag"}
# The stride that follows each of these in a batch.
_STRIDES = {"lda": "stridea", "ipiv": "strideipiv", "ldb": "strideb"}


@dataclass(frozen=True)
class Solver:
    name: str
    task: str  # of base/problems/solver.hpp
    arguments: str  # between `layout` and `info`
    inputs: str  # the arrays that are only read
    summary: str
    has_batches: bool = False
    complex_name: str | None = None

    def routines(self) -> Iterator["SolverRoutine"]:
        plain = ["layout", *self.arguments.split()]
        forms = {"": plain}
        if self.has_batches:
            strided = [name for given in plain for name in (given, _STRIDES.get(given)) if name]
            forms["_strided_batched"] = [*strided, "count"]
        for ending, arguments in forms.items():
            for letter in "sdcz":
                stem = self.complex_name if self.complex_name and letter in "cz" else self.name
                yield SolverRoutine(self, letter, letter + stem, ending, (*arguments, "info"))


@dataclass(frozen=True)
class SolverRoutine:
    solver: Solver
    type: str
    lapack_name: str
    ending: str
    arguments: tuple[str, ...]  # after `ctx`

    def prototype(self, prefix: str = "") -> str:
        parameters = [self._declaration(name) for name in self.arguments]
        return function_head(self.lapack_name + self.ending, parameters, prefix)

    def _declaration(self, name: str) -> str:
        if name in _FLAGS:
            return f"blasgpu_{_FLAGS[name]} {name}"
        if name not in ("a", "b", "c", "tau", "ipiv", "info"):
            return f"int64_t {name}"
        element = ELEMENT["i" if name in ("ipiv", "info") else self.type]
        return f"{'const ' * (name in self.solver.inputs.split())}{element} *{name}"


# fmt: off
SOLVERS = (
    Solver("getrf", "FactorLu", "m n a lda ipiv", "",
           "A = P L U, with partial pivoting. L and U take the place of A", has_batches=True),
    Solver("getrs", "SolveLu", "trans n nrhs a lda ipiv b ldb", "a ipiv",
           "B = op(A)^-1 B, from getrf's factors", has_batches=True),
    Solver("gesv", "FactorAndSolveLu", "n nrhs a lda ipiv b ldb", "",
           "B = A^-1 B, by getrf and getrs", has_batches=True),
    Solver("solve", "SolveGeneral", "n nrhs a lda b ldb", "a",
           "B = A^-1 B, as by gesv, but A is only read", has_batches=True),
    Solver("getri", "Invert", "n a lda ipiv", "ipiv",
           "The inverse of A, in the place of getrf's factors", has_batches=True),
    Solver("potrf", "FactorCholesky", "uplo n a lda", "",
           "A = L L^H or U^H U, in one triangle of a positive definite A", has_batches=True),
    Solver("potrs", "SolveCholesky", "uplo n nrhs a lda b ldb", "a",
           "B = A^-1 B, from potrf's factor", has_batches=True),
    Solver("posv", "FactorAndSolveCholesky", "uplo n nrhs a lda b ldb", "",
           "B = A^-1 B, by potrf and potrs", has_batches=True),
    Solver("trtrs", "SolveTriangle", "uplo trans diag n nrhs a lda b ldb", "a",
           "B = op(A)^-1 B for a triangular A, unless its diagonal has a zero"),
    Solver("geqrf", "FactorQr", "m n a lda tau", "",
           "A = Q R. R and the reflectors whose product is Q take the place of A"),
    Solver("orgqr", "FormQ", "m n k a lda tau", "tau",
           "The first n columns of Q, in the place of geqrf's first k reflectors",
           complex_name="ungqr"),
    Solver("ormqr", "ApplyQ", "side trans m n k a lda tau c ldc", "a tau",
           "C = op(Q) C or C op(Q), from geqrf's first k reflectors", complex_name="unmqr"),
    Solver("gels", "LeastSquares", "trans m n nrhs a lda b ldb", "",
           "Solves op(A) X = B for A of full rank, by least squares or with the least norm"),
)
# fmt: on


def files() -> dict[str, str]:
    lines = [f"// {NOTICE}", '#include "api/solver_calls.hpp"', "using namespace blasgpu;"]
    for routine in (routine for solver in SOLVERS for routine in solver.routines()):
        task, type_ = f"Task::k{routine.solver.task}", TYPE_CONSTANT[routine.type]
        names = " ".join(("ctx", *routine.arguments))
        lines += [
            "",
            routine.prototype() + " {",
            f"  SolverArguments given{{{task}, {type_}}};",
            *(f"  given.{name} = {name};" for name in routine.arguments),
            f'  return call(__func__, "{routine.lapack_name}", "{names}", ctx, given);',
            "}",
        ]
    return {"solver_entry_points.cpp": "\n".join(lines) + "\n"}
