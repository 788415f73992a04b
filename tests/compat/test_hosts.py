"""Real programs under `pyblasgpu run`. Each checks its own results."""

import os
import shlex
import shutil
import sys

import pytest
from c.installation import NO_GPU, compiler_finds, execute
from compat.preloading import LAPACK, PROGRAMS, forwarded, served, serving, under_run

DEBIAN_PYTHON = "/usr/bin/python3"
# Of a product, and of a solve. Only a GPU needs large ones before it gets them.
SIZES = {"cpu": (170, 300), "cuda": (1000, 2100), "opencl": (170, 300)}
PRODUCTS = {"sgemm", "dgemm", "cgemm", "zgemm", "dsyrk"}


def wheels(size, order):
    return sys.executable, PROGRAMS / "arrays.py", size, order, "scipy"


def debians_numpy(size, order):
    probe = DEBIAN_PYTHON, "-I", "-c", "import numpy; print(numpy.__file__)"
    if not os.path.exists(DEBIAN_PYTHON) or "/usr/lib/" not in execute(*probe, check=False).stdout:
        pytest.skip("needs Debian's NumPy (python3-numpy)")
    return DEBIAN_PYTHON, "-I", PROGRAMS / "arrays.py", size, order


def octave(size, order):
    command = shlex.split(os.environ.get("BLASGPU_TEST_OCTAVE") or "octave-cli")
    options = "--norc", "--no-history", "--quiet", f"--path={PROGRAMS}"
    return *command, *options, "--eval", f"operators({size}, {order})"


HOSTS = {
    wheels: {"dgesv", "dgeqrf", "dorgqr", "dpotrf", "dgetrf", "dgetrs"},
    debians_numpy: {"dgesv", "dgeqrf", "dorgqr", "dpotrf"},
    octave: {"dgetrf", "dgetrs", "dgeqrf", "dorgqr", "dpotrf", "dpotrs"},
}


def forwarded_routines(log):
    return {name.removeprefix("scipy_").split("_")[0] for name, _ in forwarded(log)}


@pytest.mark.opencl
@pytest.mark.parametrize("host", HOSTS)
def test_large_calls_reach_the_back_end(backend, host):
    log = under_run(*host(*SIZES[backend]), **serving(backend)).stderr
    assert set(served(log, backend)) >= PRODUCTS
    solvers = LAPACK.intersection(served(log, backend))
    if backend == "opencl":
        assert not solvers and forwarded_routines(log) >= HOSTS[host]
    elif backend == "cuda":  # auto may find that a solve is not worth sending the factors
        assert solvers | {"dgetrs", "dpotrs"} >= HOSTS[host]
    else:
        assert solvers == HOSTS[host]
    assert "blasgpu:" not in log
    if backend == "cuda":
        assert not served(log, "cpu")
        assert any("dgemm" in name for name, _ in forwarded(log)), "the small product"


@pytest.mark.parametrize("host", HOSTS)
def test_without_a_gpu_every_bit_is_the_programs_own(host):
    command = host(*SIZES["cpu"])
    result = under_run(*command, **NO_GPU)
    assert result.stdout == execute(*command, OPENBLAS_NUM_THREADS=1).stdout
    assert forwarded_routines(result.stderr) > HOSTS[host]
    assert not served(result.stderr, r"\w+")
    assert "blasgpu:" not in result.stderr


def test_numpy_and_scipy_each_keep_their_own_openblas():
    libraries = dict(forwarded(under_run(*wheels(20, 20), **NO_GPU).stderr))
    assert libraries["scipy_cblas_dgemm64_"].startswith("libscipy_openblas64_-")
    assert libraries["scipy_dgemm_"].startswith("libscipy_openblas-")


@pytest.mark.parametrize("copy", ["bundled", "numpy"])
@pytest.mark.parametrize("setting", ["auto", "cpu"])
def test_our_cpu_path_does_not_come_back_to_the_preload(copy, setting):
    code = """if True:
        import numpy as np, pyblasgpu
        a = np.ones((300, 300))
        assert (pyblasgpu.matmul(a, a) == 300).all()
        assert (a @ a.copy() == 300).all()
        assert (pyblasgpu.blas.dtrmm(1, a, a)[0] == 300).all()"""
    variables = {"BLASGPU_OPENBLAS": copy, "BLASGPU_BACKEND": setting, **NO_GPU}
    log = under_run(sys.executable, "-c", code, **variables).stderr
    assert len(log.splitlines()) == 3 + (setting == "auto"), log  # `run` misses a GPU
    assert len(served(log, "cpu")) == (2 if setting == "auto" else 3)


@pytest.fixture(scope="module")
def fortran(tmp_path_factory):
    if not shutil.which("gfortran") or not compiler_finds("liblapack.so"):
        pytest.skip("needs gfortran and a LAPACK to link (Debian: gfortran, libopenblas-dev)")

    def build(*libraries):
        program = tmp_path_factory.mktemp("fortran") / "products"
        execute("gfortran", PROGRAMS / "products.f90", "-Wl,--as-needed", *libraries, "-o", program)
        return program

    return build


def test_a_fortran_program(backend, fortran):
    result = under_run(fortran("-llapack", "-lblas"), **serving(backend))
    assert "all checks passed" in result.stdout
    assert served(result.stderr, backend)[0] == "dgemm"
    if backend == "cuda":  # too small for auto
        assert "dgesv_" in dict(forwarded(result.stderr))
    else:
        assert "dgesv" in served(result.stderr, backend)


def test_a_program_linked_to_us_and_to_lapack_keeps_both(fortran, library):
    program = fortran(library, f"-Wl,-rpath,{library.parent}", "-llapack")
    result = execute(program, BLASGPU_LOG=1, **NO_GPU)
    assert "all checks passed" in result.stdout
    assert served(result.stderr, "cpu")[:3] == ["dgemm", "dgemm", "ddot"]
    assert forwarded(result.stderr) == [("dgesv_", "liblapack.so.3")]
