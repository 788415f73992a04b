"""NumPy's and SciPy's dense solvers and factorisations, for host and device arrays.

Host operands give ndarrays, and any device operand gives Arrays. A function that can raise for the
values in a device array waits for them. In a capture it cannot, and fills the result of a singular
or indefinite matrix with NaN.
"""

from numpy.linalg import LinAlgError

from pyblasgpu.linalg._determinants import det, slogdet
from pyblasgpu.linalg._factors import cho_factor, cholesky, lu_factor
from pyblasgpu.linalg._least_squares import lstsq
from pyblasgpu.linalg._qr import qr
from pyblasgpu.linalg._substitution import cho_solve, lu_solve, solve_triangular
from pyblasgpu.linalg._systems import inv, solve

__all__ = [
    "LinAlgError",
    "cho_factor",
    "cho_solve",
    "cholesky",
    "det",
    "inv",
    "lstsq",
    "lu_factor",
    "lu_solve",
    "qr",
    "slogdet",
    "solve",
    "solve_triangular",
]
