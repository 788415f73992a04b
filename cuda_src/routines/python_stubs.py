"""Writes the type stubs of pyblasgpu's generated functions."""

from routines import python_blas, python_operators


def files() -> dict[str, str]:
    return {
        "pyblasgpu/blas/__init__.pyi": python_blas.stubs(),
        "pyblasgpu/_array/functions.pyi": python_operators.stubs(),
    }
