"""The two ways to get the library: inside the Python package, and from CMake alone."""

import os
import shlex
import shutil
import sys

import pytest
from c.installation import ROOT, Installation, compiler_finds, execute

from pyblasgpu._core.installation import NATIVE_DIR


@pytest.fixture(scope="session")
def packaged(tmp_path_factory):
    """The library in the Python package, used through the flags that `pyblasgpu config` prints."""

    def flags(option):
        return shlex.split(execute(sys.executable, "-m", "pyblasgpu", "config", option).stdout)

    folder = tmp_path_factory.mktemp("packaged")
    return Installation(NATIVE_DIR, flags("--cflags"), flags("--libs"), folder)


@pytest.fixture(scope="session")
def cmake_only(tmp_path_factory):
    """A build with no Python involved, which finds the system's OpenBLAS."""
    for tool in ("cmake", "nvcc"):
        if shutil.which(tool) is None:
            pytest.skip(f"the CMake-only build needs {tool}")
    if not compiler_finds("libopenblas.so"):
        pytest.skip("the CMake-only build needs the system's OpenBLAS (Debian: libopenblas-dev)")

    folder = tmp_path_factory.mktemp("cmake_only")
    build, prefix = folder / "build", folder / "prefix"
    # One architecture keeps the build short.
    execute("cmake", "-S", ROOT / "cuda_src", "-B", build, "-DCMAKE_CUDA_ARCHITECTURES=90")
    execute("cmake", "--build", build, "--parallel", os.cpu_count() or 1, seconds=3600)
    execute("cmake", "--install", build, "--prefix", prefix)
    shutil.rmtree(build)  # the installed copy must stand alone
    libs = [f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lblasgpu"]
    return Installation(prefix, [f"-I{prefix}/include"], libs, folder)


@pytest.fixture(params=["packaged", pytest.param("cmake_only", marks=pytest.mark.second_tier)])
def installation(request):
    return request.getfixturevalue(request.param)
