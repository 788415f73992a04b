"""The array API's linalg, with NumPy's and SciPy's dense solvers, for host and device arrays.

Host operands give ndarrays, and any device operand gives Arrays. A function that can raise for the
values in a device array waits for them. In a capture it cannot, and fills the result of a singular
or indefinite matrix with NaN. Eigenvalues and singular values make a round trip to the host.
"""

from numpy.linalg import LinAlgError

from pyblasgpu._array.matmul import matmul
from pyblasgpu._functions.products import cross, tensordot, vecdot
from pyblasgpu.linalg._determinants import det, slogdet
from pyblasgpu.linalg._eigenvalues import eig, eigh, eigvals, eigvalsh
from pyblasgpu.linalg._factors import cho_factor, cholesky, lu_factor
from pyblasgpu.linalg._least_squares import lstsq
from pyblasgpu.linalg._norms import cond, matrix_norm, norm, vector_norm
from pyblasgpu.linalg._products import (
    diagonal,
    matrix_power,
    matrix_transpose,
    multi_dot,
    outer,
    trace,
)
from pyblasgpu.linalg._qr import qr
from pyblasgpu.linalg._singular_values import matrix_rank, pinv, svd, svdvals
from pyblasgpu.linalg._substitution import cho_solve, lu_solve, solve_triangular
from pyblasgpu.linalg._systems import inv, solve

__all__ = [
    "LinAlgError",
    "cho_factor",
    "cho_solve",
    "cholesky",
    "cond",
    "cross",
    "det",
    "diagonal",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "inv",
    "lstsq",
    "lu_factor",
    "lu_solve",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "matrix_transpose",
    "multi_dot",
    "norm",
    "outer",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "solve_triangular",
    "svd",
    "svdvals",
    "tensordot",
    "trace",
    "vecdot",
    "vector_norm",
]
