"""Runs the MATLAB code in the README and the porting page. tests/docs has the other languages."""

import numpy as np
from docs.pages import PORTING, README, routines_in, snippet
from python.helpers import assert_product
from scipy.io import loadmat


def evaluate(octave, code, names, folder, backend):
    """Returns the variables of those names after the code has run, and the routines that it ran."""
    file = folder / "variables.mat"
    saving = f"save('-v6', '{file}', {', '.join(map(repr, names))});"
    result = octave(f"randn('state', 0);\n{code}\n{saving}", BLASGPU_BACKEND=backend, BLASGPU_LOG=1)
    variables = loadmat(file)
    file.unlink()
    return [variables[name] for name in names], routines_in(result.stderr, backend)


def test_readme(octave, gateway, backend, tmp_path):
    code = f"addpath('{gateway}');\n{snippet(README, 'matlab')}"
    code += "i = 1:97:3000; B = B(i, :); C = C(i, i); D = D(i, i); S = S(i, i);"
    (a, b, c, d, s, x, p, y), routines = evaluate(octave, code, "ABCDSXPy", tmp_path, backend)
    assert routines >= {"sgemm", "dsyrk", "dgemm", "dgemv"}

    rows = a[::97]
    assert_product(d, rows, b.T, alpha=2, beta=1, c=c)
    assert_product(s + np.triu(s, 1).T, rows, rows.T, compute="float64")
    x, p = np.moveaxis(x, 2, 0), np.moveaxis(p, 2, 0)
    assert_product(p, x, x, compute="float64")
    assert_product(y[::97], a.T[::97], a.astype(np.longdouble) @ a[:, :1], compute="float64")


def test_porting_page(octave, gateway, backend, tmp_path):
    code = f"addpath('{gateway}');\n{snippet(PORTING, 'matlab')}"
    names = ["eigenvalue", "column_sums"]
    (eigenvalue, sums), routines = evaluate(octave, code, names, tmp_path, backend)
    assert routines >= {"sgemv", "snrm2"}
    assert abs(eigenvalue.item() - (7 + 5**0.5) / 2) < 1e-5
    assert sums.dtype == np.float32 and sums.tolist() == [[5, 4]]
