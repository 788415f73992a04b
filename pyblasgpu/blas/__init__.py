"""BLAS routines with the names, arguments, defaults and results of `scipy.linalg.blas`."""

from pyblasgpu.blas._lookup import ROUTINES as _ROUTINES
from pyblasgpu.blas._lookup import find_best_blas_type, get_blas_funcs

__all__ = ["find_best_blas_type", "get_blas_funcs"]

globals().update(_ROUTINES)
__all__ += sorted(_ROUTINES)
