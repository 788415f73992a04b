"""The wheel and the source archive. Both reuse the build that `make` leaves in build/core."""

import shutil
import subprocess
import sys
import sysconfig
import tarfile
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from python.helpers import ROOT, output_of

import pyblasgpu


def has_reusable_build():
    cache = ROOT / "build/core/CMakeCache.txt"
    tools = any(metadata.distributions(name="nvidia-cuda-nvcc"))
    return tools and cache.exists() and f"={sys.prefix}/" in cache.read_text()


pytestmark = pytest.mark.skipif(
    not has_reusable_build(), reason="needs the build tools and the build of `make test`"
)


def run(*command, cwd):
    return output_of(subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False))


def build(kind, folder):
    script = f"from setuptools import build_meta; build_meta.build_{kind}({str(folder)!r})"
    run(sys.executable, "-c", script, cwd=ROOT)
    (artifact,) = folder.iterdir()
    return artifact


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build("wheel", tmp_path_factory.mktemp("wheel"))


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """Runs a program of a new environment that holds the wheel, outside the checkout."""
    home = tmp_path_factory.mktemp("installed")
    run(sys.executable, "-m", "venv", "--without-pip", home, cwd=home)
    pip = sys.executable, "-m", "pip", "--python", home / "bin/python"
    run(*pip, "install", "--no-deps", "--no-index", wheel, cwd=home)
    # Lends it NumPy and cffi. A folder named in a .pth file does not bring its own .pth files,
    # so the editable install of the checkout stays out of sight.
    (packages,) = home.glob("lib/python*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("platlib"))
    return lambda program, *arguments: run(home / "bin" / program, *arguments, cwd=home)


def test_the_wheel_serves_every_python_and_holds_one_core(wheel):
    assert wheel.name.startswith(f"pyblasgpu-{pyblasgpu.__version__}-py3-none-linux_")
    with zipfile.ZipFile(wheel) as archive:
        sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
    cores = [name for name, size in sizes.items() if "libblasgpu" in name and size > 1000]
    libraries = ["libblasgpu.so.1", "libblasgpu_compat.so"]
    assert sorted(cores) == [f"pyblasgpu/_native/lib/{name}" for name in libraries]
    assert "pyblasgpu/py.typed" in sizes
    assert "pyblasgpu/blas/__init__.pyi" in sizes
    assert any("_native/lib/openblas/LICENSE" in name for name in sizes)
    assert wheel.stat().st_size < 25e6


def test_the_wheel_runs_python(backend, installed, monkeypatch):
    monkeypatch.setenv("BLASGPU_BACKEND", backend)
    assert "site-packages/pyblasgpu/_native" in installed("pyblasgpu", "info")
    assert f"{backend} sgemm" in installed("python", ROOT / "examples/python/multiply.py")


def test_the_wheel_builds_a_c_program(installed, tmp_path):
    (tmp_path / "main.c").write_text(
        "#include <stdio.h>\n#include <blasgpu.h>\nint main(void) { puts(blasgpu_version()); }\n"
    )
    flags = installed("pyblasgpu", "config", "--cflags", "--libs").split()
    run("cc", "main.c", *flags, cwd=tmp_path)
    assert run(tmp_path / "a.out", cwd=tmp_path).strip() == pyblasgpu.__version__


@pytest.mark.skipif(not shutil.which("mkoctfile"), reason="needs Octave and mkoctfile")
def test_the_wheel_runs_the_main_job(backend, installed, tmp_path, monkeypatch):
    monkeypatch.setenv("BLASGPU_BACKEND", backend)
    installed("pyblasgpu", "mex", "--out", tmp_path / "gateway")
    script = (
        "addpath('gateway'); A = ones(3000); C = sgemm_cu(0, 1, 2, 3, A, A, A);"
        "printf('%d %d %s', min(C(:)), max(C(:)), blasgpu.last_kernel())"
    )
    output = run("octave", "--no-gui", "--quiet", "--no-init-file", "--eval", script, cwd=tmp_path)
    assert output.startswith(f"6003 6003 {backend} sgemm")


def test_the_source_archive_holds_every_source_and_no_binary(tmp_path):
    with tarfile.open(build("sdist", tmp_path)) as archive:
        packed = {Path(*Path(name).parts[1:]) for name in archive.getnames()}
    sources = [
        *(path for path in ROOT.glob("cuda_src/**/*.*") if "__pycache__" not in path.parts),
        *ROOT.glob("mex/**/*.*"),
        *ROOT.glob("pyblasgpu/**/*.py"),
    ]
    assert {path.relative_to(ROOT) for path in sources} <= packed
    assert not any("_native" in path.parts for path in packed)
