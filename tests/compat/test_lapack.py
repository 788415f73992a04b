"""LAPACK's routines: which calls the core gets, and what the program gets back."""

import re
import sys

import pytest
from c.installation import NO_GPU
from compat.netlib import debian_folder
from compat.preloading import LAPACK, PROGRAMS, forwarded, served, serving, under_run
from compat.test_hosts import HOSTS, octave

# SciPy's integers have 32 bits. It counts pivots from 0.
LU_OF_IDENTITY = """if True:
    import numpy as np, scipy.linalg.lapack as lapack
    for n in 20, 200, 400:
        lu, pivots, info = lapack.dgetrf(np.eye(n + 1, n))
        print(lu[0, 0], *pivots[[0, -1]], info, flush=True)"""
OFFERED = "core is offered 102 401 400 401"


def test_every_routine_keeps_lapacks_conventions(backend):
    log = under_run(sys.executable, PROGRAMS / "factorisations.py", BLASGPU_BACKEND=backend).stderr
    assert set(served(log, backend)) >= LAPACK
    # Each call with a workspace follows a query, and one with too little.
    with_workspace = [x for x in served(log, backend) if re.search("getri|qr", x)]
    assert log.count("lwork=-1: forwarded") == len(with_workspace)
    assert len(forwarded(log)) == 2 * len(with_workspace) + 7  # the illegal calls
    assert "blasgpu:" not in log


def test_the_programs_own_lapack_passes_the_same_checks():
    log = under_run(sys.executable, PROGRAMS / "factorisations.py", **NO_GPU).stderr
    assert {name for name, _ in forwarded(log)} >= {f"scipy_{name}_" for name in LAPACK}
    assert not served(log, r"\w+") and "blasgpu:" not in log


@pytest.mark.parametrize(
    ("behaviour", "last", "warning"),
    [
        ("serves", "7.0 400 400 3", ""),
        ("declines", "1.0 0 399 0", ""),
        (
            "fails",
            "1.0 0 399 0",
            "falls back to the program's own LAPACK: the GPU fell off the bus",
        ),
    ],
)
def test_only_a_large_factorisation_is_offered(on_stand_in, behaviour, last, warning):
    result = on_stand_in(sys.executable, "-c", LU_OF_IDENTITY, STAND_IN=behaviour)
    assert result.stdout.splitlines() == ["1.0 0 19 0", "1.0 0 199 0", OFFERED, last]
    assert result.stderr == (warning and f"blasgpu: scipy_dgetrf_ {warning}\n")


def test_a_named_back_end_that_fails_ends_the_program(on_stand_in):
    variables = {"STAND_IN": "fails", "BLASGPU_BACKEND": "cuda"}
    result = on_stand_in(sys.executable, "-c", LU_OF_IDENTITY, check=False, **variables)
    assert (result.returncode, result.stdout) == (1, "core must serve 102 21 20 21\n")
    assert result.stderr.startswith("blasgpu: scipy_dgetrf_ cannot give its result")


def test_a_routine_inside_another_is_served(backend):
    code = """if True:
        import numpy as np
        a = np.random.default_rng(0).normal(size=(500, 60))
        assert abs(np.linalg.lstsq(a, a.sum(axis=1))[0] - 1).max() < 1e-13
        u, s, vt = np.linalg.svd(a, full_matrices=False)
        assert abs(np.einsum("ik,k,kj", u, s, vt) - a).max() < 1e-13"""
    log = under_run(sys.executable, "-c", code, BLASGPU_BACKEND=backend).stderr
    assert served(log, backend)[:3] == ["dgeqrf", "dgeqrf", "dorgqr"]


def test_octave_on_netlibs_lapack(reference):
    folders = f"{reference.parent}:{debian_folder('lapack')}"
    log = under_run(*octave(20, 200), LD_LIBRARY_PATH=folders, **serving("cpu")).stderr
    assert LAPACK.intersection(served(log, "cpu")) == HOSTS[octave]


def test_auto_factors_in_place_on_the_gpu(gpu):
    code = """if True:
        import numpy as np, scipy.linalg as linalg
        a = np.random.default_rng(0).normal(size=(4000, 4000)).T
        b = a.sum(axis=1)
        factors = linalg.lu_factor(a, overwrite_a=True)
        assert np.shares_memory(factors[0], a)
        assert abs(linalg.lu_solve(factors, b) - 1).max() < 1e-6"""
    assert served(under_run(sys.executable, "-c", code).stderr, gpu)[0] == "dgetrf"
