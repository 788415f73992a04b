"""The array functions are imported at their first use, whichever way that comes."""

import pytest
from python.helpers import output_of, run_python

START = """
import sys, numpy as np, pyblasgpu
x = pyblasgpu.asarray([3, 1, 2])
assert "pyblasgpu._functions" not in sys.modules
"""


@pytest.mark.parametrize(
    ("use", "printed"),
    [
        ("print(pyblasgpu.sort(x).get())", "[1 2 3]"),
        ("print(np.sort(x).get())", "[1 2 3]"),
        ("print(pyblasgpu.add.outer(x, x)[0].get())", "[6 4 5]"),
        ("np.add.at(x, [0, 0], 1); print(x.get())", "[5 1 2]"),
        (
            "from pyblasgpu import *; print(sort(add(x, x)).get(), abs.__module__)",
            "[2 4 6] builtins",
        ),
        ("print({'sort', 'exp', 'blas', 'zeros'} <= {*dir(pyblasgpu)})", "True"),
        ("print(hasattr(pyblasgpu, 'sorted'))", "False"),
    ],
)
def test_a_function_is_found(use, printed):
    assert output_of(run_python("-c", START + use)) == printed + "\n"
