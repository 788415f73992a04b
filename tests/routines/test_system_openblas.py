"""The CPU back end on versions of OpenBLAS that a CMake-only build may find. They are older than
the bundled one, have 32-bit sizes, and each has faults of its own."""

import shutil
import sys
from pathlib import Path

import pytest
from c.installation import CC, ROOT, compiler_finds, execute

import pyblasgpu
from pyblasgpu._core.installation import NATIVE_DIR

HERE = Path(__file__).parent

FROM_CONDA = [
    pytest.param(f"openblas-{version}", marks=pytest.mark.second_tier)
    for version in ("0.3.23", "0.3.26")
]


@pytest.fixture(scope="module", params=["system", *FROM_CONDA])
def library(request):
    if request.param != "system":
        folder = ROOT / ".venv" / request.param
        if not (folder / "is-complete").exists():
            pytest.skip(f"with micromamba, run scripts/install-from-conda {request.param}")
        return folder / "lib" / "libopenblas.so.0"
    if not compiler_finds("libopenblas.so"):
        pytest.skip("needs the system's OpenBLAS (Debian: libopenblas-dev)")
    return Path(execute(*CC, "-print-file-name=libopenblas.so").stdout.strip())


@pytest.fixture(scope="module")
def python(tmp_path_factory, library):
    """Runs Python with a copy of the package, in which that OpenBLAS stands for the bundled one."""
    folder, (bundled,) = (
        tmp_path_factory.mktemp("system"),
        NATIVE_DIR.glob("lib/*/lib*openblas*.so"),
    )
    package, native = folder / "pyblasgpu", folder / "pyblasgpu" / "_native"
    shutil.copytree(
        Path(pyblasgpu.__file__).parent, package, ignore=shutil.ignore_patterns("_native")
    )
    shutil.copytree(NATIVE_DIR, native, ignore=shutil.ignore_patterns(bundled.name))
    (native / bundled.relative_to(NATIVE_DIR)).symlink_to(library)

    def run(code):
        start = f"import sys; sys.path.insert(0, {str(folder)!r}); import pyblasgpu\n"
        settings = {"BLASGPU_BACKEND": "cpu", "BLASGPU_OPENBLAS": "bundled"}
        settings["LD_LIBRARY_PATH"] = library.parent  # for its Fortran runtime
        return execute(
            sys.executable, "-c", start + code, BLASGPU_TEST_SCALE=0.3, **settings
        ).stdout

    if "USE64BITINT" in run("print(pyblasgpu.info()['cpu_library'])"):
        pytest.fail("the copy of the package did not load that OpenBLAS")
    return run


def test_routines(python):
    chosen = "small or beyond_32_bits or hard_values or inf_and_nan or scal_by_zero or reversed"
    chosen += " or by_itself or spoilt_row or products_on_the_cpu"
    arguments = [str(HERE), "-q", "-p", "no:cacheprovider", "-k", chosen]
    assert " passed" in python(f"import pytest; sys.exit(pytest.main({arguments}))")


@pytest.mark.second_tier
def test_solvers(python):
    chosen = "lapacks or subnormal or nan or equal_pivots or either_side"
    arguments = [str(HERE.with_name("solvers")), "-q", "-p", "no:cacheprovider", "-k", chosen]
    assert " passed" in python(f"import pytest; sys.exit(pytest.main({arguments}))")


def test_a_size_beyond_32_bits_is_refused(python):
    message = python("""
from pyblasgpu._core.library import ffi, lib, text
x, y = ffi.new("float *", 1), ffi.new("float *", 2)
assert lib.blasgpu_saxpy(ffi.NULL, 2**32 + 1, 1, x, 0, y, 0) == lib.BLASGPU_ERROR_NOT_SUPPORTED
assert y[0] == 2
print(text(lib.blasgpu_last_error()))
""")
    assert "blasgpu_saxpy: n is 4294967297, but this build's OpenBLAS has 32-bit sizes" in message
