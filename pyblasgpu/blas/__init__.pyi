# Generated from cuda_src/routines/table.py. Do not edit.

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyblasgpu.blas._lookup import find_best_blas_type as find_best_blas_type
from pyblasgpu.blas._lookup import get_blas_funcs as get_blas_funcs

# fmt: off

def srotg(a: ArrayLike, b: ArrayLike) -> tuple[float, float]:
    """Finds the rotation (c, s) that takes (a, b) to (r, 0)."""
def drotg(a: ArrayLike, b: ArrayLike) -> tuple[float, float]:
    """Finds the rotation (c, s) that takes (a, b) to (r, 0)."""
def crotg(a: ArrayLike, b: ArrayLike) -> tuple[complex, complex]:
    """Finds the rotation (c, s) that takes (a, b) to (r, 0)."""
def zrotg(a: ArrayLike, b: ArrayLike) -> tuple[complex, complex]:
    """Finds the rotation (c, s) that takes (a, b) to (r, 0)."""
def srotmg(d1: ArrayLike, d2: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> NDArray[np.float32]:
    """Finds the modified rotation that zeroes the second of (sqrt(d1) x1, sqrt(d2) y1)."""
def drotmg(d1: ArrayLike, d2: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> NDArray[np.float64]:
    """Finds the modified rotation that zeroes the second of (sqrt(d1) x1, sqrt(d2) y1)."""
def srot(x: ArrayLike, y: ArrayLike, c: ArrayLike, s: ArrayLike, n: int | None = None,
        offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1, overwrite_x: int = 0,
        overwrite_y: int = 0) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """(x, y) = (c x + s y, c y - s x)."""
def drot(x: ArrayLike, y: ArrayLike, c: ArrayLike, s: ArrayLike, n: int | None = None,
        offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1, overwrite_x: int = 0,
        overwrite_y: int = 0) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """(x, y) = (c x + s y, c y - s x)."""
def csrot(x: ArrayLike, y: ArrayLike, c: ArrayLike, s: ArrayLike, n: int | None = None,
        offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1, overwrite_x: int = 0,
        overwrite_y: int = 0) -> tuple[NDArray[np.complex64], NDArray[np.complex64]]:
    """(x, y) = (c x + s y, c y - s x)."""
def zdrot(x: ArrayLike, y: ArrayLike, c: ArrayLike, s: ArrayLike, n: int | None = None,
        offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1, overwrite_x: int = 0,
        overwrite_y: int = 0) -> tuple[NDArray[np.complex128], NDArray[np.complex128]]:
    """(x, y) = (c x + s y, c y - s x)."""
def srotm(x: ArrayLike, y: ArrayLike, param: ArrayLike, n: int | None = None, offx: int = 0,
        incx: int = 1, offy: int = 0, incy: int = 1, overwrite_x: int = 0,
        overwrite_y: int = 0) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Applies the modified rotation in param to each pair (x, y)."""
def drotm(x: ArrayLike, y: ArrayLike, param: ArrayLike, n: int | None = None, offx: int = 0,
        incx: int = 1, offy: int = 0, incy: int = 1, overwrite_x: int = 0,
        overwrite_y: int = 0) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Applies the modified rotation in param to each pair (x, y)."""
def sswap(x: ArrayLike, y: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1,
        offy: int = 0, incy: int = 1) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Exchanges x and y."""
def dswap(x: ArrayLike, y: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1,
        offy: int = 0, incy: int = 1) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Exchanges x and y."""
def cswap(x: ArrayLike, y: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1,
        offy: int = 0, incy: int = 1) -> tuple[NDArray[np.complex64], NDArray[np.complex64]]:
    """Exchanges x and y."""
def zswap(x: ArrayLike, y: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1,
        offy: int = 0, incy: int = 1) -> tuple[NDArray[np.complex128], NDArray[np.complex128]]:
    """Exchanges x and y."""
def sscal(a: ArrayLike, x: ArrayLike, n: int | None = None, offx: int = 0,
        incx: int = 1) -> NDArray[np.float32]:
    """x = alpha x."""
def dscal(a: ArrayLike, x: ArrayLike, n: int | None = None, offx: int = 0,
        incx: int = 1) -> NDArray[np.float64]:
    """x = alpha x."""
def cscal(a: ArrayLike, x: ArrayLike, n: int | None = None, offx: int = 0,
        incx: int = 1) -> NDArray[np.complex64]:
    """x = alpha x."""
def zscal(a: ArrayLike, x: ArrayLike, n: int | None = None, offx: int = 0,
        incx: int = 1) -> NDArray[np.complex128]:
    """x = alpha x."""
def csscal(a: ArrayLike, x: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1,
        overwrite_x: int = 0) -> NDArray[np.complex64]:
    """x = alpha x, with a real alpha."""
def zdscal(a: ArrayLike, x: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1,
        overwrite_x: int = 0) -> NDArray[np.complex128]:
    """x = alpha x, with a real alpha."""
def scopy(x: ArrayLike, y: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1,
        offy: int = 0, incy: int = 1) -> NDArray[np.float32]:
    """y = x."""
def dcopy(x: ArrayLike, y: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1,
        offy: int = 0, incy: int = 1) -> NDArray[np.float64]:
    """y = x."""
def ccopy(x: ArrayLike, y: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1,
        offy: int = 0, incy: int = 1) -> NDArray[np.complex64]:
    """y = x."""
def zcopy(x: ArrayLike, y: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1,
        offy: int = 0, incy: int = 1) -> NDArray[np.complex128]:
    """y = x."""
def saxpy(x: ArrayLike, y: ArrayLike, n: int | None = None, a: ArrayLike = 1.0, offx: int = 0,
        incx: int = 1, offy: int = 0, incy: int = 1) -> NDArray[np.float32]:
    """y = alpha x + y."""
def daxpy(x: ArrayLike, y: ArrayLike, n: int | None = None, a: ArrayLike = 1.0, offx: int = 0,
        incx: int = 1, offy: int = 0, incy: int = 1) -> NDArray[np.float64]:
    """y = alpha x + y."""
def caxpy(x: ArrayLike, y: ArrayLike, n: int | None = None, a: ArrayLike = 1.0, offx: int = 0,
        incx: int = 1, offy: int = 0, incy: int = 1) -> NDArray[np.complex64]:
    """y = alpha x + y."""
def zaxpy(x: ArrayLike, y: ArrayLike, n: int | None = None, a: ArrayLike = 1.0, offx: int = 0,
        incx: int = 1, offy: int = 0, incy: int = 1) -> NDArray[np.complex128]:
    """y = alpha x + y."""
def saxpby(x: ArrayLike, y: ArrayLike, n: int | None = None, a: ArrayLike = 1.0, b: ArrayLike = 1.0,
        offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> NDArray[np.float32]:
    """y = alpha x + beta y."""
def daxpby(x: ArrayLike, y: ArrayLike, n: int | None = None, a: ArrayLike = 1.0, b: ArrayLike = 1.0,
        offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> NDArray[np.float64]:
    """y = alpha x + beta y."""
def caxpby(x: ArrayLike, y: ArrayLike, n: int | None = None, a: ArrayLike = 1.0, b: ArrayLike = 1.0,
        offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> NDArray[np.complex64]:
    """y = alpha x + beta y."""
def zaxpby(x: ArrayLike, y: ArrayLike, n: int | None = None, a: ArrayLike = 1.0, b: ArrayLike = 1.0,
        offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> NDArray[np.complex128]:
    """y = alpha x + beta y."""
def sdot(x: ArrayLike, y: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1,
        offy: int = 0, incy: int = 1) -> float:
    """result = x^T y."""
def ddot(x: ArrayLike, y: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1,
        offy: int = 0, incy: int = 1) -> float:
    """result = x^T y."""
def cdotu(x: ArrayLike, y: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1,
        offy: int = 0, incy: int = 1) -> complex:
    """result = x^T y."""
def zdotu(x: ArrayLike, y: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1,
        offy: int = 0, incy: int = 1) -> complex:
    """result = x^T y."""
def cdotc(x: ArrayLike, y: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1,
        offy: int = 0, incy: int = 1) -> complex:
    """result = x^H y."""
def zdotc(x: ArrayLike, y: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1,
        offy: int = 0, incy: int = 1) -> complex:
    """result = x^H y."""
def sdsdot(sb: ArrayLike, x: ArrayLike, y: ArrayLike, n: int | None = None, offx: int = 0,
        incx: int = 1, offy: int = 0, incy: int = 1) -> float:
    """result = sb + x^T y, summed in double precision."""
def dsdot(x: ArrayLike, y: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1,
        offy: int = 0, incy: int = 1) -> float:
    """result = x^T y for single-precision vectors, in double precision."""
def snrm2(x: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1) -> float:
    """result = the Euclidean norm of x, safe from overflow."""
def dnrm2(x: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1) -> float:
    """result = the Euclidean norm of x, safe from overflow."""
def scnrm2(x: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1) -> float:
    """result = the Euclidean norm of x, safe from overflow."""
def dznrm2(x: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1) -> float:
    """result = the Euclidean norm of x, safe from overflow."""
def sasum(x: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1) -> float:
    """result = the sum of |re| + |im| over x."""
def dasum(x: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1) -> float:
    """result = the sum of |re| + |im| over x."""
def scasum(x: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1) -> float:
    """result = the sum of |re| + |im| over x."""
def dzasum(x: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1) -> float:
    """result = the sum of |re| + |im| over x."""
def isamax(x: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1) -> int:
    """result = the index of the first element of x with the largest |re| + |im|."""
def idamax(x: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1) -> int:
    """result = the index of the first element of x with the largest |re| + |im|."""
def icamax(x: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1) -> int:
    """result = the index of the first element of x with the largest |re| + |im|."""
def izamax(x: ArrayLike, n: int | None = None, offx: int = 0, incx: int = 1) -> int:
    """result = the index of the first element of x with the largest |re| + |im|."""
def sgemv(alpha: ArrayLike, a: ArrayLike, x: ArrayLike, beta: ArrayLike = 0.0,
        y: ArrayLike | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1,
        trans: int = 0, overwrite_y: int = 0) -> NDArray[np.float32]:
    """y = alpha op(A) x + beta y."""
def dgemv(alpha: ArrayLike, a: ArrayLike, x: ArrayLike, beta: ArrayLike = 0.0,
        y: ArrayLike | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1,
        trans: int = 0, overwrite_y: int = 0) -> NDArray[np.float64]:
    """y = alpha op(A) x + beta y."""
def cgemv(alpha: ArrayLike, a: ArrayLike, x: ArrayLike, beta: ArrayLike = 0.0,
        y: ArrayLike | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1,
        trans: int = 0, overwrite_y: int = 0) -> NDArray[np.complex64]:
    """y = alpha op(A) x + beta y."""
def zgemv(alpha: ArrayLike, a: ArrayLike, x: ArrayLike, beta: ArrayLike = 0.0,
        y: ArrayLike | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1,
        trans: int = 0, overwrite_y: int = 0) -> NDArray[np.complex128]:
    """y = alpha op(A) x + beta y."""
def sgbmv(m: int, n: int, kl: int, ku: int, alpha: ArrayLike, a: ArrayLike, x: ArrayLike,
        incx: int = 1, offx: int = 0, beta: ArrayLike = 0.0, y: ArrayLike | None = None,
        incy: int = 1, offy: int = 0, trans: int = 0, overwrite_y: int = 0) -> NDArray[np.float32]:
    """y = alpha op(A) x + beta y, for a band matrix A."""
def dgbmv(m: int, n: int, kl: int, ku: int, alpha: ArrayLike, a: ArrayLike, x: ArrayLike,
        incx: int = 1, offx: int = 0, beta: ArrayLike = 0.0, y: ArrayLike | None = None,
        incy: int = 1, offy: int = 0, trans: int = 0, overwrite_y: int = 0) -> NDArray[np.float64]:
    """y = alpha op(A) x + beta y, for a band matrix A."""
def cgbmv(m: int, n: int, kl: int, ku: int, alpha: ArrayLike, a: ArrayLike, x: ArrayLike,
        incx: int = 1, offx: int = 0, beta: ArrayLike = 0.0, y: ArrayLike | None = None,
        incy: int = 1, offy: int = 0, trans: int = 0,
        overwrite_y: int = 0) -> NDArray[np.complex64]:
    """y = alpha op(A) x + beta y, for a band matrix A."""
def zgbmv(m: int, n: int, kl: int, ku: int, alpha: ArrayLike, a: ArrayLike, x: ArrayLike,
        incx: int = 1, offx: int = 0, beta: ArrayLike = 0.0, y: ArrayLike | None = None,
        incy: int = 1, offy: int = 0, trans: int = 0,
        overwrite_y: int = 0) -> NDArray[np.complex128]:
    """y = alpha op(A) x + beta y, for a band matrix A."""
def ssymv(alpha: ArrayLike, a: ArrayLike, x: ArrayLike, beta: ArrayLike = 0.0,
        y: ArrayLike | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1,
        lower: int = 0, overwrite_y: int = 0) -> NDArray[np.float32]:
    """y = alpha A x + beta y, for a symmetric A."""
def dsymv(alpha: ArrayLike, a: ArrayLike, x: ArrayLike, beta: ArrayLike = 0.0,
        y: ArrayLike | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1,
        lower: int = 0, overwrite_y: int = 0) -> NDArray[np.float64]:
    """y = alpha A x + beta y, for a symmetric A."""
def ssbmv(k: int, alpha: ArrayLike, a: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0,
        beta: ArrayLike = 0.0, y: ArrayLike | None = None, incy: int = 1, offy: int = 0,
        lower: int = 0, overwrite_y: int = 0) -> NDArray[np.float32]:
    """y = alpha A x + beta y, for a symmetric band matrix A."""
def dsbmv(k: int, alpha: ArrayLike, a: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0,
        beta: ArrayLike = 0.0, y: ArrayLike | None = None, incy: int = 1, offy: int = 0,
        lower: int = 0, overwrite_y: int = 0) -> NDArray[np.float64]:
    """y = alpha A x + beta y, for a symmetric band matrix A."""
def sspmv(n: int, alpha: ArrayLike, ap: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0,
        beta: ArrayLike = 0.0, y: ArrayLike | None = None, incy: int = 1, offy: int = 0,
        lower: int = 0, overwrite_y: int = 0) -> NDArray[np.float32]:
    """y = alpha A x + beta y, for a packed symmetric A."""
def dspmv(n: int, alpha: ArrayLike, ap: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0,
        beta: ArrayLike = 0.0, y: ArrayLike | None = None, incy: int = 1, offy: int = 0,
        lower: int = 0, overwrite_y: int = 0) -> NDArray[np.float64]:
    """y = alpha A x + beta y, for a packed symmetric A."""
def cspmv(n: int, alpha: ArrayLike, ap: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0,
        beta: ArrayLike = 0.0, y: ArrayLike | None = None, incy: int = 1, offy: int = 0,
        lower: int = 0, overwrite_y: int = 0) -> NDArray[np.complex64]:
    """y = alpha A x + beta y, for a packed symmetric A."""
def zspmv(n: int, alpha: ArrayLike, ap: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0,
        beta: ArrayLike = 0.0, y: ArrayLike | None = None, incy: int = 1, offy: int = 0,
        lower: int = 0, overwrite_y: int = 0) -> NDArray[np.complex128]:
    """y = alpha A x + beta y, for a packed symmetric A."""
def chemv(alpha: ArrayLike, a: ArrayLike, x: ArrayLike, beta: ArrayLike = 0.0,
        y: ArrayLike | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1,
        lower: int = 0, overwrite_y: int = 0) -> NDArray[np.complex64]:
    """y = alpha A x + beta y, for a Hermitian A."""
def zhemv(alpha: ArrayLike, a: ArrayLike, x: ArrayLike, beta: ArrayLike = 0.0,
        y: ArrayLike | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1,
        lower: int = 0, overwrite_y: int = 0) -> NDArray[np.complex128]:
    """y = alpha A x + beta y, for a Hermitian A."""
def chbmv(k: int, alpha: ArrayLike, a: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0,
        beta: ArrayLike = 0.0, y: ArrayLike | None = None, incy: int = 1, offy: int = 0,
        lower: int = 0, overwrite_y: int = 0) -> NDArray[np.complex64]:
    """y = alpha A x + beta y, for a Hermitian band matrix A."""
def zhbmv(k: int, alpha: ArrayLike, a: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0,
        beta: ArrayLike = 0.0, y: ArrayLike | None = None, incy: int = 1, offy: int = 0,
        lower: int = 0, overwrite_y: int = 0) -> NDArray[np.complex128]:
    """y = alpha A x + beta y, for a Hermitian band matrix A."""
def chpmv(n: int, alpha: ArrayLike, ap: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0,
        beta: ArrayLike = 0.0, y: ArrayLike | None = None, incy: int = 1, offy: int = 0,
        lower: int = 0, overwrite_y: int = 0) -> NDArray[np.complex64]:
    """y = alpha A x + beta y, for a packed Hermitian A."""
def zhpmv(n: int, alpha: ArrayLike, ap: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0,
        beta: ArrayLike = 0.0, y: ArrayLike | None = None, incy: int = 1, offy: int = 0,
        lower: int = 0, overwrite_y: int = 0) -> NDArray[np.complex128]:
    """y = alpha A x + beta y, for a packed Hermitian A."""
def strmv(a: ArrayLike, x: ArrayLike, offx: int = 0, incx: int = 1, lower: int = 0, trans: int = 0,
        diag: int = 0, overwrite_x: int = 0) -> NDArray[np.float32]:
    """x = op(A) x, for a triangular A."""
def dtrmv(a: ArrayLike, x: ArrayLike, offx: int = 0, incx: int = 1, lower: int = 0, trans: int = 0,
        diag: int = 0, overwrite_x: int = 0) -> NDArray[np.float64]:
    """x = op(A) x, for a triangular A."""
def ctrmv(a: ArrayLike, x: ArrayLike, offx: int = 0, incx: int = 1, lower: int = 0, trans: int = 0,
        diag: int = 0, overwrite_x: int = 0) -> NDArray[np.complex64]:
    """x = op(A) x, for a triangular A."""
def ztrmv(a: ArrayLike, x: ArrayLike, offx: int = 0, incx: int = 1, lower: int = 0, trans: int = 0,
        diag: int = 0, overwrite_x: int = 0) -> NDArray[np.complex128]:
    """x = op(A) x, for a triangular A."""
def stbmv(k: int, a: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0, lower: int = 0,
        trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> NDArray[np.float32]:
    """x = op(A) x, for a triangular band matrix A."""
def dtbmv(k: int, a: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0, lower: int = 0,
        trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> NDArray[np.float64]:
    """x = op(A) x, for a triangular band matrix A."""
def ctbmv(k: int, a: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0, lower: int = 0,
        trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> NDArray[np.complex64]:
    """x = op(A) x, for a triangular band matrix A."""
def ztbmv(k: int, a: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0, lower: int = 0,
        trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> NDArray[np.complex128]:
    """x = op(A) x, for a triangular band matrix A."""
def stpmv(n: int, ap: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0, lower: int = 0,
        trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> NDArray[np.float32]:
    """x = op(A) x, for a packed triangular A."""
def dtpmv(n: int, ap: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0, lower: int = 0,
        trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> NDArray[np.float64]:
    """x = op(A) x, for a packed triangular A."""
def ctpmv(n: int, ap: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0, lower: int = 0,
        trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> NDArray[np.complex64]:
    """x = op(A) x, for a packed triangular A."""
def ztpmv(n: int, ap: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0, lower: int = 0,
        trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> NDArray[np.complex128]:
    """x = op(A) x, for a packed triangular A."""
def strsv(a: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0, lower: int = 0, trans: int = 0,
        diag: int = 0, overwrite_x: int = 0) -> NDArray[np.float32]:
    """x = op(A)^-1 x, for a triangular A."""
def dtrsv(a: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0, lower: int = 0, trans: int = 0,
        diag: int = 0, overwrite_x: int = 0) -> NDArray[np.float64]:
    """x = op(A)^-1 x, for a triangular A."""
def ctrsv(a: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0, lower: int = 0, trans: int = 0,
        diag: int = 0, overwrite_x: int = 0) -> NDArray[np.complex64]:
    """x = op(A)^-1 x, for a triangular A."""
def ztrsv(a: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0, lower: int = 0, trans: int = 0,
        diag: int = 0, overwrite_x: int = 0) -> NDArray[np.complex128]:
    """x = op(A)^-1 x, for a triangular A."""
def stbsv(k: int, a: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0, lower: int = 0,
        trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> NDArray[np.float32]:
    """x = op(A)^-1 x, for a triangular band matrix A."""
def dtbsv(k: int, a: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0, lower: int = 0,
        trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> NDArray[np.float64]:
    """x = op(A)^-1 x, for a triangular band matrix A."""
def ctbsv(k: int, a: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0, lower: int = 0,
        trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> NDArray[np.complex64]:
    """x = op(A)^-1 x, for a triangular band matrix A."""
def ztbsv(k: int, a: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0, lower: int = 0,
        trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> NDArray[np.complex128]:
    """x = op(A)^-1 x, for a triangular band matrix A."""
def stpsv(n: int, ap: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0, lower: int = 0,
        trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> NDArray[np.float32]:
    """x = op(A)^-1 x, for a packed triangular A."""
def dtpsv(n: int, ap: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0, lower: int = 0,
        trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> NDArray[np.float64]:
    """x = op(A)^-1 x, for a packed triangular A."""
def ctpsv(n: int, ap: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0, lower: int = 0,
        trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> NDArray[np.complex64]:
    """x = op(A)^-1 x, for a packed triangular A."""
def ztpsv(n: int, ap: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0, lower: int = 0,
        trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> NDArray[np.complex128]:
    """x = op(A)^-1 x, for a packed triangular A."""
def sger(alpha: ArrayLike, x: ArrayLike, y: ArrayLike, incx: int = 1, incy: int = 1,
        a: ArrayLike | None = None, overwrite_x: int = 1, overwrite_y: int = 1,
        overwrite_a: int = 0) -> NDArray[np.float32]:
    """A = alpha x y^T + A."""
def dger(alpha: ArrayLike, x: ArrayLike, y: ArrayLike, incx: int = 1, incy: int = 1,
        a: ArrayLike | None = None, overwrite_x: int = 1, overwrite_y: int = 1,
        overwrite_a: int = 0) -> NDArray[np.float64]:
    """A = alpha x y^T + A."""
def cgeru(alpha: ArrayLike, x: ArrayLike, y: ArrayLike, incx: int = 1, incy: int = 1,
        a: ArrayLike | None = None, overwrite_x: int = 1, overwrite_y: int = 1,
        overwrite_a: int = 0) -> NDArray[np.complex64]:
    """A = alpha x y^T + A."""
def zgeru(alpha: ArrayLike, x: ArrayLike, y: ArrayLike, incx: int = 1, incy: int = 1,
        a: ArrayLike | None = None, overwrite_x: int = 1, overwrite_y: int = 1,
        overwrite_a: int = 0) -> NDArray[np.complex128]:
    """A = alpha x y^T + A."""
def cgerc(alpha: ArrayLike, x: ArrayLike, y: ArrayLike, incx: int = 1, incy: int = 1,
        a: ArrayLike | None = None, overwrite_x: int = 1, overwrite_y: int = 1,
        overwrite_a: int = 0) -> NDArray[np.complex64]:
    """A = alpha x y^H + A."""
def zgerc(alpha: ArrayLike, x: ArrayLike, y: ArrayLike, incx: int = 1, incy: int = 1,
        a: ArrayLike | None = None, overwrite_x: int = 1, overwrite_y: int = 1,
        overwrite_a: int = 0) -> NDArray[np.complex128]:
    """A = alpha x y^H + A."""
def ssyr(alpha: ArrayLike, x: ArrayLike, lower: int = 0, incx: int = 1, offx: int = 0,
        n: int | None = None, a: ArrayLike | None = None,
        overwrite_a: int = 0) -> NDArray[np.float32]:
    """A = alpha x x^T + A, for a symmetric A."""
def dsyr(alpha: ArrayLike, x: ArrayLike, lower: int = 0, incx: int = 1, offx: int = 0,
        n: int | None = None, a: ArrayLike | None = None,
        overwrite_a: int = 0) -> NDArray[np.float64]:
    """A = alpha x x^T + A, for a symmetric A."""
def csyr(alpha: ArrayLike, x: ArrayLike, lower: int = 0, incx: int = 1, offx: int = 0,
        n: int | None = None, a: ArrayLike | None = None,
        overwrite_a: int = 0) -> NDArray[np.complex64]:
    """A = alpha x x^T + A, for a symmetric A."""
def zsyr(alpha: ArrayLike, x: ArrayLike, lower: int = 0, incx: int = 1, offx: int = 0,
        n: int | None = None, a: ArrayLike | None = None,
        overwrite_a: int = 0) -> NDArray[np.complex128]:
    """A = alpha x x^T + A, for a symmetric A."""
def sspr(n: int, alpha: ArrayLike, x: ArrayLike, ap: ArrayLike, incx: int = 1, offx: int = 0,
        lower: int = 0, overwrite_ap: int = 0) -> NDArray[np.float32]:
    """A = alpha x x^T + A, for a packed symmetric A."""
def dspr(n: int, alpha: ArrayLike, x: ArrayLike, ap: ArrayLike, incx: int = 1, offx: int = 0,
        lower: int = 0, overwrite_ap: int = 0) -> NDArray[np.float64]:
    """A = alpha x x^T + A, for a packed symmetric A."""
def cspr(n: int, alpha: ArrayLike, x: ArrayLike, ap: ArrayLike, incx: int = 1, offx: int = 0,
        lower: int = 0, overwrite_ap: int = 0) -> NDArray[np.complex64]:
    """A = alpha x x^T + A, for a packed symmetric A."""
def zspr(n: int, alpha: ArrayLike, x: ArrayLike, ap: ArrayLike, incx: int = 1, offx: int = 0,
        lower: int = 0, overwrite_ap: int = 0) -> NDArray[np.complex128]:
    """A = alpha x x^T + A, for a packed symmetric A."""
def cher(alpha: ArrayLike, x: ArrayLike, lower: int = 0, incx: int = 1, offx: int = 0,
        n: int | None = None, a: ArrayLike | None = None,
        overwrite_a: int = 0) -> NDArray[np.complex64]:
    """A = alpha x x^H + A, for a Hermitian A."""
def zher(alpha: ArrayLike, x: ArrayLike, lower: int = 0, incx: int = 1, offx: int = 0,
        n: int | None = None, a: ArrayLike | None = None,
        overwrite_a: int = 0) -> NDArray[np.complex128]:
    """A = alpha x x^H + A, for a Hermitian A."""
def chpr(n: int, alpha: ArrayLike, x: ArrayLike, ap: ArrayLike, incx: int = 1, offx: int = 0,
        lower: int = 0, overwrite_ap: int = 0) -> NDArray[np.complex64]:
    """A = alpha x x^H + A, for a packed Hermitian A."""
def zhpr(n: int, alpha: ArrayLike, x: ArrayLike, ap: ArrayLike, incx: int = 1, offx: int = 0,
        lower: int = 0, overwrite_ap: int = 0) -> NDArray[np.complex128]:
    """A = alpha x x^H + A, for a packed Hermitian A."""
def ssyr2(alpha: ArrayLike, x: ArrayLike, y: ArrayLike, lower: int = 0, incx: int = 1,
        offx: int = 0, incy: int = 1, offy: int = 0, n: int | None = None,
        a: ArrayLike | None = None, overwrite_a: int = 0) -> NDArray[np.float32]:
    """A = alpha x y^T + alpha y x^T + A, for a symmetric A."""
def dsyr2(alpha: ArrayLike, x: ArrayLike, y: ArrayLike, lower: int = 0, incx: int = 1,
        offx: int = 0, incy: int = 1, offy: int = 0, n: int | None = None,
        a: ArrayLike | None = None, overwrite_a: int = 0) -> NDArray[np.float64]:
    """A = alpha x y^T + alpha y x^T + A, for a symmetric A."""
def sspr2(n: int, alpha: ArrayLike, x: ArrayLike, y: ArrayLike, ap: ArrayLike, incx: int = 1,
        offx: int = 0, incy: int = 1, offy: int = 0, lower: int = 0,
        overwrite_ap: int = 0) -> NDArray[np.float32]:
    """A = alpha x y^T + alpha y x^T + A, for a packed symmetric A."""
def dspr2(n: int, alpha: ArrayLike, x: ArrayLike, y: ArrayLike, ap: ArrayLike, incx: int = 1,
        offx: int = 0, incy: int = 1, offy: int = 0, lower: int = 0,
        overwrite_ap: int = 0) -> NDArray[np.float64]:
    """A = alpha x y^T + alpha y x^T + A, for a packed symmetric A."""
def cher2(alpha: ArrayLike, x: ArrayLike, y: ArrayLike, lower: int = 0, incx: int = 1,
        offx: int = 0, incy: int = 1, offy: int = 0, n: int | None = None,
        a: ArrayLike | None = None, overwrite_a: int = 0) -> NDArray[np.complex64]:
    """A = alpha x y^H + conj(alpha) y x^H + A, for a Hermitian A."""
def zher2(alpha: ArrayLike, x: ArrayLike, y: ArrayLike, lower: int = 0, incx: int = 1,
        offx: int = 0, incy: int = 1, offy: int = 0, n: int | None = None,
        a: ArrayLike | None = None, overwrite_a: int = 0) -> NDArray[np.complex128]:
    """A = alpha x y^H + conj(alpha) y x^H + A, for a Hermitian A."""
def chpr2(n: int, alpha: ArrayLike, x: ArrayLike, y: ArrayLike, ap: ArrayLike, incx: int = 1,
        offx: int = 0, incy: int = 1, offy: int = 0, lower: int = 0,
        overwrite_ap: int = 0) -> NDArray[np.complex64]:
    """A = alpha x y^H + conj(alpha) y x^H + A, for a packed Hermitian A."""
def zhpr2(n: int, alpha: ArrayLike, x: ArrayLike, y: ArrayLike, ap: ArrayLike, incx: int = 1,
        offx: int = 0, incy: int = 1, offy: int = 0, lower: int = 0,
        overwrite_ap: int = 0) -> NDArray[np.complex128]:
    """A = alpha x y^H + conj(alpha) y x^H + A, for a packed Hermitian A."""
def sgemm(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
        c: ArrayLike | None = None, trans_a: int = 0, trans_b: int = 0,
        overwrite_c: int = 0) -> NDArray[np.float32]:
    """C = alpha op(A) op(B) + beta C."""
def dgemm(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
        c: ArrayLike | None = None, trans_a: int = 0, trans_b: int = 0,
        overwrite_c: int = 0) -> NDArray[np.float64]:
    """C = alpha op(A) op(B) + beta C."""
def cgemm(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
        c: ArrayLike | None = None, trans_a: int = 0, trans_b: int = 0,
        overwrite_c: int = 0) -> NDArray[np.complex64]:
    """C = alpha op(A) op(B) + beta C."""
def zgemm(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
        c: ArrayLike | None = None, trans_a: int = 0, trans_b: int = 0,
        overwrite_c: int = 0) -> NDArray[np.complex128]:
    """C = alpha op(A) op(B) + beta C."""
def sgemmtr(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
        c: ArrayLike | None = None, lower: int = 0, trans_a: int = 0, trans_b: int = 0,
        overwrite_c: int = 0) -> NDArray[np.float32]:
    """C = alpha op(A) op(B) + beta C, in one triangle of C."""
def dgemmtr(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
        c: ArrayLike | None = None, lower: int = 0, trans_a: int = 0, trans_b: int = 0,
        overwrite_c: int = 0) -> NDArray[np.float64]:
    """C = alpha op(A) op(B) + beta C, in one triangle of C."""
def cgemmtr(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
        c: ArrayLike | None = None, lower: int = 0, trans_a: int = 0, trans_b: int = 0,
        overwrite_c: int = 0) -> NDArray[np.complex64]:
    """C = alpha op(A) op(B) + beta C, in one triangle of C."""
def zgemmtr(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
        c: ArrayLike | None = None, lower: int = 0, trans_a: int = 0, trans_b: int = 0,
        overwrite_c: int = 0) -> NDArray[np.complex128]:
    """C = alpha op(A) op(B) + beta C, in one triangle of C."""
def ssymm(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
        c: ArrayLike | None = None, side: int = 0, lower: int = 0,
        overwrite_c: int = 0) -> NDArray[np.float32]:
    """C = alpha A B + beta C, or with B A on the right side, for a symmetric A."""
def dsymm(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
        c: ArrayLike | None = None, side: int = 0, lower: int = 0,
        overwrite_c: int = 0) -> NDArray[np.float64]:
    """C = alpha A B + beta C, or with B A on the right side, for a symmetric A."""
def csymm(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
        c: ArrayLike | None = None, side: int = 0, lower: int = 0,
        overwrite_c: int = 0) -> NDArray[np.complex64]:
    """C = alpha A B + beta C, or with B A on the right side, for a symmetric A."""
def zsymm(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
        c: ArrayLike | None = None, side: int = 0, lower: int = 0,
        overwrite_c: int = 0) -> NDArray[np.complex128]:
    """C = alpha A B + beta C, or with B A on the right side, for a symmetric A."""
def chemm(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
        c: ArrayLike | None = None, side: int = 0, lower: int = 0,
        overwrite_c: int = 0) -> NDArray[np.complex64]:
    """C = alpha A B + beta C, or with B A on the right side, for a Hermitian A."""
def zhemm(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
        c: ArrayLike | None = None, side: int = 0, lower: int = 0,
        overwrite_c: int = 0) -> NDArray[np.complex128]:
    """C = alpha A B + beta C, or with B A on the right side, for a Hermitian A."""
def ssyrk(alpha: ArrayLike, a: ArrayLike, beta: ArrayLike = 0.0, c: ArrayLike | None = None,
        trans: int = 0, lower: int = 0, overwrite_c: int = 0) -> NDArray[np.float32]:
    """C = alpha op(A) op(A)^T + beta C, for a symmetric C."""
def dsyrk(alpha: ArrayLike, a: ArrayLike, beta: ArrayLike = 0.0, c: ArrayLike | None = None,
        trans: int = 0, lower: int = 0, overwrite_c: int = 0) -> NDArray[np.float64]:
    """C = alpha op(A) op(A)^T + beta C, for a symmetric C."""
def csyrk(alpha: ArrayLike, a: ArrayLike, beta: ArrayLike = 0.0, c: ArrayLike | None = None,
        trans: int = 0, lower: int = 0, overwrite_c: int = 0) -> NDArray[np.complex64]:
    """C = alpha op(A) op(A)^T + beta C, for a symmetric C."""
def zsyrk(alpha: ArrayLike, a: ArrayLike, beta: ArrayLike = 0.0, c: ArrayLike | None = None,
        trans: int = 0, lower: int = 0, overwrite_c: int = 0) -> NDArray[np.complex128]:
    """C = alpha op(A) op(A)^T + beta C, for a symmetric C."""
def cherk(alpha: ArrayLike, a: ArrayLike, beta: ArrayLike = 0.0, c: ArrayLike | None = None,
        trans: int = 0, lower: int = 0, overwrite_c: int = 0) -> NDArray[np.complex64]:
    """C = alpha op(A) op(A)^H + beta C, for a Hermitian C."""
def zherk(alpha: ArrayLike, a: ArrayLike, beta: ArrayLike = 0.0, c: ArrayLike | None = None,
        trans: int = 0, lower: int = 0, overwrite_c: int = 0) -> NDArray[np.complex128]:
    """C = alpha op(A) op(A)^H + beta C, for a Hermitian C."""
def ssyr2k(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
        c: ArrayLike | None = None, trans: int = 0, lower: int = 0,
        overwrite_c: int = 0) -> NDArray[np.float32]:
    """C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, for a symmetric C."""
def dsyr2k(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
        c: ArrayLike | None = None, trans: int = 0, lower: int = 0,
        overwrite_c: int = 0) -> NDArray[np.float64]:
    """C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, for a symmetric C."""
def csyr2k(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
        c: ArrayLike | None = None, trans: int = 0, lower: int = 0,
        overwrite_c: int = 0) -> NDArray[np.complex64]:
    """C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, for a symmetric C."""
def zsyr2k(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
        c: ArrayLike | None = None, trans: int = 0, lower: int = 0,
        overwrite_c: int = 0) -> NDArray[np.complex128]:
    """C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, for a symmetric C."""
def cher2k(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
        c: ArrayLike | None = None, trans: int = 0, lower: int = 0,
        overwrite_c: int = 0) -> NDArray[np.complex64]:
    """C = alpha op(A) op(B)^H + conj(alpha) op(B) op(A)^H + beta C, for a Hermitian C."""
def zher2k(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
        c: ArrayLike | None = None, trans: int = 0, lower: int = 0,
        overwrite_c: int = 0) -> NDArray[np.complex128]:
    """C = alpha op(A) op(B)^H + conj(alpha) op(B) op(A)^H + beta C, for a Hermitian C."""
def strmm(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, side: int = 0, lower: int = 0,
        trans_a: int = 0, diag: int = 0, overwrite_b: int = 0) -> NDArray[np.float32]:
    """B = alpha op(A) B, or alpha B op(A) on the right side, for a triangular A."""
def dtrmm(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, side: int = 0, lower: int = 0,
        trans_a: int = 0, diag: int = 0, overwrite_b: int = 0) -> NDArray[np.float64]:
    """B = alpha op(A) B, or alpha B op(A) on the right side, for a triangular A."""
def ctrmm(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, side: int = 0, lower: int = 0,
        trans_a: int = 0, diag: int = 0, overwrite_b: int = 0) -> NDArray[np.complex64]:
    """B = alpha op(A) B, or alpha B op(A) on the right side, for a triangular A."""
def ztrmm(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, side: int = 0, lower: int = 0,
        trans_a: int = 0, diag: int = 0, overwrite_b: int = 0) -> NDArray[np.complex128]:
    """B = alpha op(A) B, or alpha B op(A) on the right side, for a triangular A."""
def strsm(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, side: int = 0, lower: int = 0,
        trans_a: int = 0, diag: int = 0, overwrite_b: int = 0) -> NDArray[np.float32]:
    """B = alpha op(A)^-1 B, or alpha B op(A)^-1 on the right side, for a triangular A."""
def dtrsm(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, side: int = 0, lower: int = 0,
        trans_a: int = 0, diag: int = 0, overwrite_b: int = 0) -> NDArray[np.float64]:
    """B = alpha op(A)^-1 B, or alpha B op(A)^-1 on the right side, for a triangular A."""
def ctrsm(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, side: int = 0, lower: int = 0,
        trans_a: int = 0, diag: int = 0, overwrite_b: int = 0) -> NDArray[np.complex64]:
    """B = alpha op(A)^-1 B, or alpha B op(A)^-1 on the right side, for a triangular A."""
def ztrsm(alpha: ArrayLike, a: ArrayLike, b: ArrayLike, side: int = 0, lower: int = 0,
        trans_a: int = 0, diag: int = 0, overwrite_b: int = 0) -> NDArray[np.complex128]:
    """B = alpha op(A)^-1 B, or alpha B op(A)^-1 on the right side, for a triangular A."""
def somatcopy(alpha: ArrayLike, a: ArrayLike, b: ArrayLike | None = None, trans: int = 0,
        overwrite_b: int = 0) -> NDArray[np.float32]:
    """B = alpha op(A)."""
def domatcopy(alpha: ArrayLike, a: ArrayLike, b: ArrayLike | None = None, trans: int = 0,
        overwrite_b: int = 0) -> NDArray[np.float64]:
    """B = alpha op(A)."""
def comatcopy(alpha: ArrayLike, a: ArrayLike, b: ArrayLike | None = None, trans: int = 0,
        overwrite_b: int = 0) -> NDArray[np.complex64]:
    """B = alpha op(A)."""
def zomatcopy(alpha: ArrayLike, a: ArrayLike, b: ArrayLike | None = None, trans: int = 0,
        overwrite_b: int = 0) -> NDArray[np.complex128]:
    """B = alpha op(A)."""
