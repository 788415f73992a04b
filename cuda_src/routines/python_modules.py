"""Writes the modules of pyblasgpu that are installed with the core."""

from routines import python_blas, python_operators


def files() -> dict[str, str]:
    return {
        "python/forwarding.py": python_blas.forwarding(),
        "python/operator_rows.py": python_operators.rows(),
        "python/functions.py": python_operators.functions(),
    }
