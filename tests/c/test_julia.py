"""The Julia example solves its systems, finds the library, and fails with a clear message."""

import re
import shutil
from fractions import Fraction

import numpy as np
import pytest
from c.installation import ROOT, execute, machine_for
from docs.pages import routines_in, shell, snippet

from pyblasgpu._core.installation import NATIVE_DIR

pytestmark = pytest.mark.second_tier

EXAMPLE = ROOT / "examples" / "julia" / "conjugate_gradients.jl"
FROM_CONDA = ROOT / ".venv" / "julia"
# So that one process can report several failures, a line for each.
PRELUDE = """
include(ARGS[1])
outcome(f) = try f(); "no error" catch e sprint(showerror, e) end
"""


@pytest.fixture(scope="session")
def julia():
    if (FROM_CONDA / "is-complete").exists():
        return FROM_CONDA / "bin" / "julia"
    return shutil.which("julia") or pytest.skip(
        "needs Julia: with micromamba, run scripts/install-from-conda julia"
    )


@pytest.fixture
def run(julia, monkeypatch):
    """Returns run(code, backend, *arguments, **variables), with the example included."""
    monkeypatch.setenv("LD_LIBRARY_PATH", str(NATIVE_DIR / "lib"), prepend=":")

    def run(code, backend, *arguments, **variables):
        command = [julia, "--startup-file=no", "--eval", PRELUDE + code, EXAMPLE, *arguments]
        return execute(*command, **machine_for(backend) | variables)

    return run


def solve_exactly(a, b):
    """Gauss-Jordan elimination in rationals. A positive definite A needs no pivoting."""
    rows = np.vectorize(Fraction, otypes=[object])(np.hstack([a, b]))
    for i in range(len(a)):
        pivot = rows[i] / rows[i, i]
        rows -= np.outer(rows[:, i], pivot)
        rows[i] = pivot
    return rows[:, len(a) :].astype(np.float64)


def test_the_readmes_command_finds_the_library_through_pyblasgpu(julia, backend, tmp_path):
    shutil.copy(EXAMPLE, tmp_path)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "julia").symlink_to(julia)
    result = shell(snippet(EXAMPLE.with_name("README.md"), "sh"), tmp_path, backend)
    outcome, kernel = result.stdout.splitlines()
    error, steps = re.fullmatch(r"error (\S+) after (\d+) steps", outcome).groups()
    assert float(error) < 1e-9 and int(steps) < 50
    assert kernel.startswith(f"computed by: {backend} dgemm ")
    assert routines_in(result.stderr, backend) == {"dgemm", "ddot", "dnrm2"}


def test_the_solution_matches_the_exact_one(run, backend, tmp_path):
    rng = np.random.default_rng(0)
    factor = rng.integers(-4, 5, (45, 45)).astype(np.float64)
    a = factor @ factor.T + 60 * np.eye(45)
    # The squares of two columns are out of range, and the last two converge before the rest.
    b = rng.standard_normal((45, 5)) * [1, 2.0**600, 2.0**-600, 0, 1]
    b[:, -1] = np.linalg.eigh(a)[1][:, 0]
    np.hstack([a, b]).T.tofile(tmp_path / "system")
    code = """
        system = read!(ARGS[2], zeros(45, 50))
        X, steps, kernel = solve(system[:, 1:45], system[:, 46:50])
        write(ARGS[3], X)
        print(kernel)
    """
    result = run(code, backend, tmp_path / "system", tmp_path / "x", BLASGPU_LOG=1)
    assert result.stdout.startswith(f"{backend} dgemm ")
    assert routines_in(result.stderr, backend) == {"dgemm", "ddot", "dnrm2"}

    x, exact = np.fromfile(tmp_path / "x").reshape(5, 45).T, solve_exactly(a, b)
    # The solver's tolerance bounds the relative residual, in the 2-norm.
    bound = 1e-12 * np.linalg.cond(a) * np.sqrt(45) * abs(exact).max(axis=0)
    assert (abs(x - exact) <= bound).all()


def test_rectangular_strided_and_empty_operands(run, backend):
    code = """
        A, B, C = [1.0 2 3; 4 5 6], [1.0 0 2 0; 0 1 0 2; 1 1 1 1], fill(NaN, 2, 4)
        gemm!(C, A, B); println(C)
        gemm!(C, zeros(2, 0), zeros(0, 4)); println(iszero(C))
        println(gemm!(zeros(0, 4), zeros(0, 3), B))
        @views println(dot(A[2, :], B[:, 3]), " ", nrm2(B[3, :]), " ", nrm2(Float64[]))
    """
    assert run(code, backend).stdout.splitlines() == [
        "[4.0 5.0 5.0 7.0; 10.0 11.0 14.0 16.0]",
        "true",
        f"{backend} dgemm none",
        "14.0 2.0 0.0",
    ]


def test_bad_operands_never_reach_the_library(run, backend):
    code = """
        C = fill(7.0, 2, 4)
        println(outcome(() -> gemm!(C, ones(2, 3), ones(5, 4))))
        println(outcome(() -> gemm!(C, ones(1, 3), ones(3, 4))))
        println(outcome(() -> gemm!(C, ones(2, 3), ones(3, 3))))
        println(outcome(() -> dot(ones(3), ones(4))))
        println(outcome(() -> nrm2(view(ones(3), 3:-1:1))))
        println(all(==(7), C))
    """
    result = run(code, backend, BLASGPU_LOG=1)
    assert result.stdout.splitlines() == [
        "DimensionMismatch: C is (2, 4), A is (2, 3) and B is (5, 4)",
        "DimensionMismatch: C is (2, 4), A is (1, 3) and B is (3, 4)",
        "DimensionMismatch: C is (2, 4), A is (2, 3) and B is (3, 3)",
        "DimensionMismatch: x has 3 elements, and y has 4",
        "ArgumentError: the vector is reversed",
        "true",
    ]
    assert result.stderr == ""


def test_a_system_that_it_cannot_solve_is_an_error(run, backend):
    code = """
        println(outcome(() -> solve(ones(2, 3), ones(2, 1))))
        println(outcome(() -> solve([1.0 0; 0 -1], ones(2, 1))))
        println(outcome(() -> solve([1.0 0; 0 1], fill(NaN, 2, 1))))
        println(outcome(() -> solve([1.0 0 0; 0 2 0; 0 0 3], ones(3, 1); max_steps = 2)))
    """
    assert run(code, backend).stdout.splitlines() == [
        "DimensionMismatch: C is (2, 1), A is (2, 3) and B is (2, 1)",
        *["A is not positive definite, or A or B is not finite"] * 2,
        "no convergence in 2 steps",
    ]


def test_each_task_gets_the_librarys_message_for_its_own_failure(run):
    code = """
        C = fill(7.0, 2, 2)
        calls = [() -> gemm!(C, ones(2, 2), ones(2, 2)), () -> dot([1.0], [1.0]), () -> nrm2([1.0])]
        tasks = [Threads.@spawn (yield(); outcome(call)) for call in repeat(calls, 200)]
        foreach(println, fetch.(tasks))
        println(all(==(7), C))
    """
    result = run(code, "cpu", BLASGPU_ACCURACY="perfect", JULIA_NUM_THREADS=4)
    *messages, untouched = result.stdout.splitlines()
    routines = [message.partition(":")[0] for message in messages]
    assert routines == ["blasgpu_dgemm", "blasgpu_ddot", "blasgpu_dnrm2"] * 200
    assert all("BLASGPU_ACCURACY" in message and "perfect" in message for message in messages)
    assert untouched == "true"


def test_an_unusable_gpu_gives_a_warning(run, old_driver):
    search_path = f"{old_driver['LD_LIBRARY_PATH']}:{NATIVE_DIR / 'lib'}"
    code = "gemm!(zeros(2000, 2000), ones(2000, 2000), ones(2000, 2000)); main()"
    result = run(code, "auto", LD_LIBRARY_PATH=search_path)
    assert "computed by: cpu dgemm" in result.stdout
    assert "Warning" in result.stderr and "11.4" in result.stderr


def test_a_missing_library_says_what_to_do(run):
    # Another name, since the loader's own folders may hold the real one.
    code = 'ENV["PATH"] = ""; print(outcome(() -> find_blasgpu("libblasgpu.so.0")))'
    message = run(code, "cpu").stdout
    assert message.startswith("cannot load libblasgpu.so.0.")
    assert "pip install ." in message and "LD_LIBRARY_PATH" in message
