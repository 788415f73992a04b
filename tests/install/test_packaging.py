"""The wheel and the source archive. Both reuse the build that `make` leaves in build/core."""

import os
import re
import sys
import tarfile
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from install.environment import Environment, build, run
from python.helpers import ROOT

import pyblasgpu


def has_reusable_build():
    cache = ROOT / "build/core/CMakeCache.txt"
    tools = any(metadata.distributions(name="nvidia-cuda-nvcc"))
    return tools and cache.exists() and f"={sys.prefix}/" in cache.read_text()


pytestmark = pytest.mark.skipif(
    not has_reusable_build(), reason="needs the build tools and the build of `make test`"
)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build("wheel", tmp_path_factory.mktemp("wheel"))


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    return Environment(tmp_path_factory.mktemp("installed"), wheel)


def test_the_wheel_serves_every_python_and_holds_one_core(wheel):
    assert wheel.name.startswith(f"pyblasgpu-{pyblasgpu.__version__}-py3-none-linux_")
    with zipfile.ZipFile(wheel) as archive:
        sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
    cores = [name for name, size in sizes.items() if "libblasgpu" in name and size > 1000]
    libraries = ["libblasgpu.so.1", "libblasgpu_compat.so", "libblasgpu_cublas.so"]
    assert sorted(cores) == [f"pyblasgpu/_native/lib/{name}" for name in libraries]
    assert "pyblasgpu/py.typed" in sizes
    assert "pyblasgpu/_native/examples/programs/gp_regression.py" in sizes
    assert "pyblasgpu/_native/matlab_examples/programs/gp_regression.m" in sizes
    assert "pyblasgpu/blas/__init__.pyi" in sizes
    assert any("_native/lib/openblas/LICENSE" in name for name in sizes)
    assert wheel.stat().st_size < 30e6


def test_auditwheel_finds_it_self_contained(wheel):
    pytest.importorskip("auditwheel")
    report = " ".join(run(sys.executable, "-m", "auditwheel", "show", wheel, cwd=ROOT).split())
    assert re.search(r'consistent with the following platform tag: "manylinux_2_\d+_', report)


def test_the_wheel_needs_only_numpy_and_cffi(installed):
    installed.check_dependencies()


def test_the_wheel_runs_python(backend, installed):
    installed.check_python(backend)


def test_the_wheel_builds_a_c_program(installed):
    installed.check_c()


def test_the_wheel_runs_the_main_job(backend, installed):
    installed.check_main_job(backend)


@pytest.mark.parametrize("python", os.environ.get("BLASGPU_TEST_PYTHONS", "").split() or [None])
def test_the_same_wheel_serves_another_python(backend, wheel, python, tmp_path):
    if python is None:
        pytest.skip("BLASGPU_TEST_PYTHONS names no other interpreter")
    Environment(tmp_path, wheel, python).check_python(backend)


def test_the_source_archive_holds_every_source_and_no_binary(tmp_path):
    with tarfile.open(build("sdist", tmp_path)) as archive:
        packed = {Path(*Path(name).parts[1:]) for name in archive.getnames()}
    sources = [
        *(path for path in ROOT.glob("cuda_src/**/*.*") if "__pycache__" not in path.parts),
        *ROOT.glob("mex/**/*.*"),
        *(path for path in ROOT.glob("pyblasgpu/**/*.py") if "_native" not in path.parts),
    ]
    assert {path.relative_to(ROOT) for path in sources} <= packed
    assert not any("_native" in path.parts for path in packed)
