"""A program outside the tree finds an installed library through CMake and through pkg-config."""

import shlex
import shutil

import pytest
from c.installation import CC, ROOT, execute, machine_for

import pyblasgpu

PROJECT = """
cmake_minimum_required(VERSION 3.16)
project(outside C)
find_package(blasgpu {version} REQUIRED)
add_executable(row_major row_major.c)
target_link_libraries(row_major blasgpu::blasgpu)
add_executable(saxpy saxpy.c)
target_link_libraries(saxpy blasgpu::compat)
add_executable(legacy legacy_row_major.c)
target_link_libraries(legacy blasgpu::cublas)
"""
SAXPY = """
void cblas_saxpy(int n, float alpha, const float *x, int incx, float *y, int incy);
int main(void) { float x = 2, y = 1; cblas_saxpy(1, 3, &x, 1, &y, 1); return y != 7; }
"""


@pytest.fixture
def outside(tmp_path):
    shutil.copy(ROOT / "examples" / "c" / "row_major.c", tmp_path)
    shutil.copy(ROOT / "examples" / "cublas" / "legacy_row_major.c", tmp_path)
    return tmp_path


def require(tool):
    if not shutil.which(tool):
        pytest.skip(f"needs {tool}")


def assert_multiplies(program):
    *_, product, kernel = execute(program, **machine_for("cpu")).stdout.splitlines()
    assert product == "A' B' = [1 8 16; 2 10 20]"
    assert kernel.startswith("computed by: cpu sgemm")


def configure(installation, folder, version):
    require("cmake")
    (folder / "CMakeLists.txt").write_text(PROJECT.format(version=version))
    (folder / "saxpy.c").write_text(SAXPY)
    prefix = f"-DCMAKE_PREFIX_PATH={installation.prefix}"
    return execute("cmake", "-S", folder, "-B", folder / "build", prefix, check=False)


def test_find_package(installation, outside):
    result = configure(installation, outside, "0.1")
    assert result.returncode == 0, result.stderr
    execute("cmake", "--build", outside / "build")
    assert_multiplies(outside / "build" / "row_major")
    log = execute(outside / "build" / "saxpy", BLASGPU_LOG=1, **machine_for("cpu")).stderr
    assert ": cpu saxpy" in log
    log = execute(outside / "build" / "legacy", BLASGPU_LOG=1, **machine_for("cpu")).stderr
    assert ": cpu sgemm" in log


def test_find_package_refuses_a_version_from_the_future(packaged, outside):
    result = configure(packaged, outside, "99")
    assert result.returncode != 0 and f"version: {pyblasgpu.__version__}" in result.stderr


def test_pkg_config(installation, outside):
    require("pkg-config")

    def ask(*options):
        folder = installation.prefix / "lib" / "pkgconfig"
        return execute("pkg-config", *options, "blasgpu", PKG_CONFIG_PATH=folder).stdout

    assert ask("--modversion").strip() == pyblasgpu.__version__
    flags = shlex.split(ask("--cflags", "--libs"))
    execute(*CC, outside / "row_major.c", *flags, "-o", outside / "row_major")
    assert_multiplies(outside / "row_major")
