"""The LU factorisation, which NumPy does not offer."""

import numpy as np

from pyblasgpu._bench.precision import Matrix

_BLOCK = 128


def lu(matrix: Matrix) -> tuple[Matrix, Matrix]:
    """Returns L and U of a square matrix with its rows swapped, as by partial pivoting."""
    a, n = matrix.copy(), len(matrix)
    for start in range(0, n, _BLOCK):
        end = min(start + _BLOCK, n)
        for j in range(start, end):
            column = a[j:, j] - a[j:, start:j] @ a[start:j, j]
            pivot = int(abs(column).argmax())
            a[[j, j + pivot]] = a[[j + pivot, j]]
            column[[0, pivot]] = column[[pivot, 0]]
            column[1:] /= column[0]
            a[j:, j] = column
            a[j, j + 1 :] -= a[j, start:j] @ a[start:j, j + 1 :]
        a[end:, end:] -= a[end:, start:end] @ a[start:end, end:]
    lower = np.tril(a)
    np.fill_diagonal(lower, 1)
    return lower, np.triu(a)
