"""Lets SciPy's iterative solvers multiply by a matrix that stays on the device."""

from typing import Any

from numpy.typing import NDArray

from pyblasgpu._array.array import Array
from pyblasgpu._array.creation import asarray
from pyblasgpu._array.matmul import matmul
from pyblasgpu._array.operands import as_operand
from pyblasgpu._core.types import floating, sum_type


def aslinearoperator(a: Any) -> Any:
    """Returns a `scipy.sparse.linalg.LinearOperator` that multiplies by `a` on the device.

    It takes and returns NumPy arrays, as SciPy's solvers need, so only the vectors cross the link.

    Args:
        a: A matrix. An Array or another library's device array is shared, and host data is copied
            to the device once. Integers become float64, and half types float32.

    Raises:
        ImportError: SciPy is not installed.
    """
    try:
        from scipy.sparse.linalg import LinearOperator  # type: ignore[import-untyped]
    except ImportError as error:
        message = "aslinearoperator needs SciPy, which `pip install scipy` provides"
        raise ImportError(message, name="scipy") from error
    given = as_operand(Array, a, "aslinearoperator: a")
    if given.ndim != 2:
        raise ValueError(f"aslinearoperator: a has shape {given.shape}, but must be a matrix")
    matrix = asarray(a, sum_type(floating(given.dtype)))
    adjoint = matrix.H

    def times(x: NDArray[Any]) -> NDArray[Any]:
        return matmul(matrix, x).get()

    def adjoint_times(x: NDArray[Any]) -> NDArray[Any]:
        return matmul(adjoint, x).get()

    return LinearOperator(
        matrix.shape,
        matvec=times,
        rmatvec=adjoint_times,
        matmat=times,
        rmatmat=adjoint_times,
        dtype=matrix.dtype,
    )
