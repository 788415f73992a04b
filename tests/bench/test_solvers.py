"""The `solvers` suite, at small sizes."""

import importlib.util
import re
from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks import check
from pyblasgpu._bench import timing
from pyblasgpu._bench.binding import bind_ours
from pyblasgpu._bench.harness import Run
from pyblasgpu._bench.suites import solver_matrices, solvers
from pyblasgpu._bench.suites.factorisation import Factorisation


@pytest.fixture(autouse=True)
def quickly(monkeypatch):
    monkeypatch.setattr(timing, "ROUND_SECONDS", 1e-9)


def test_every_row(backend, bench, monkeypatch):
    monkeypatch.setattr(solvers, "_ON_GPU", solvers._ON_CPU)
    found = bench("--suite solvers")
    *rows, checked, unchecked = found.rows
    assert len(rows) == 16 + 2 + 3 + 16 + 16 + 1
    for row, name in (checked, "256"), (unchecked, "256 unchecked"):
        assert row["case"] == f"SciPy lu_factor {name}, alone" and row["peer"]["error_u"] < 30
    for row in rows:
        assert row["kernel"].startswith(backend) and 0 < row["blasgpu"]["error_u"] < 3, row
        if backend == "cuda" and importlib.util.find_spec("torch"):  # which brings cuSOLVER
            assert not found.left_out and 0 < row["peer"]["error_u"] < 3, row
            assert row["residual_ratio"] == row["blasgpu"]["error_u"] / row["peer"]["error_u"]
    assert 0 < found.by_case["s geqrf+orgqr 1000x32"]["orthogonality"] < 3
    assert found.by_case["s potrf 256 kernel-0.1"]["of_easy_speed"] > 0


def test_options_narrow_it(backend, bench):
    found = bench("--suite solvers --sizes 1 30 --type s z --routine potrf sgeqrf")
    assert [x for x in found.by_case if "30" in x] == ["s potrf 30", "z potrf 30", "s geqrf 30"]


def test_a_wrong_factorisation_fails_the_command(backend, bench, monkeypatch):
    monkeypatch.setattr(solvers, "bind_ours", lambda routine, values: lambda: None)
    found = bench("--suite solvers --sizes 30 --routine potrf geqrf", status=1)
    assert [row["wrong"] for row in found.rows] == [True] * 8


@pytest.mark.parametrize("name", "sc")
@pytest.mark.parametrize("routine", ["getrf", "potrf", "geqrf", "orgqr"])
def test_the_probes_estimate_the_residual(backend, name, routine):
    a = solver_matrices.make("", name, 60, 60, is_definite=True)
    subject = Factorisation(routine, name, a)
    subject.job(bind_ours, a * 1.001).seconds()
    assert subject.residual(64) == pytest.approx(0.001 / (60 * 2.0**-24), rel=0.01)


@pytest.mark.parametrize("name", "dz")
@pytest.mark.parametrize("routine", ["getrf", "potrf"])
def test_the_probes_add_no_rounding_of_their_own(backend, name, routine):
    a = solver_matrices.make("", name, 100, 100, is_definite=routine == "potrf")
    subject = Factorisation(routine, name, a)
    subject.job(bind_ours, a).seconds()
    factors, expected = subject._a.get().astype(np.clongdouble), a.get()
    product = np.tril(factors) @ np.tril(factors).conj().T
    if routine == "getrf":
        product = (np.tril(factors, -1) + np.eye(100)) @ np.triu(factors)
        expected = expected[subject._row_order(64)]
    exact = np.linalg.norm(product - expected) / np.linalg.norm(expected) / (100 * 2.0**-53)
    assert subject.residual(64) == pytest.approx(float(exact), rel=0.2)


def test_the_hard_matrices_are_hard(backend):
    def made(kind):
        return solver_matrices.make(kind, "d", 64, 64, is_definite=False).get()

    assert np.linalg.matrix_rank(made("rank-deficient")) == 32
    assert np.linalg.cond(made("ill-conditioned")) == pytest.approx(2.0**53 / 100, rel=0.1)
    assert abs(made("graded")[-1, -1]) < 1e-15 < 1e-3 < abs(made("graded")[0, 0])


def test_a_matrix_of_repeated_samples_has_full_rank(backend, monkeypatch):
    monkeypatch.setattr(solver_matrices, "_SAMPLES", 1021)
    a = solver_matrices.make("", "d", 128, 128, is_definite=False).get()
    assert len(np.unique(a)) == 1021 and np.linalg.cond(a) < 1e5


def test_the_targets_and_the_cases_are_the_same(monkeypatch):
    monkeypatch.setattr(solvers, "load_cusolver", lambda: SimpleNamespace(version=""))
    run = Run(SimpleNamespace(sizes=[], routine=None), {"backend": "cuda"}, None)
    rows = [x.case for x in check.read_targets() if x.suite == "solvers"]
    named = {re.split(" in | unchecked|, alone", row)[0] for row in rows}
    with run.cleanup:
        assert named == {case.label for case in solvers.SUITE.cases(run)}
