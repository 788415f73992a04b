"""The packages of `make dist`, each installed as a user with no compiler for CUDA would."""

import os
import shutil
import sys

import pytest
from install.environment import C_PROGRAM, MAIN_JOB, Environment, run
from python.helpers import ROOT

import pyblasgpu

pytestmark = [
    pytest.mark.second_tier,
    pytest.mark.skipif(
        "config.getoption('tier') != 'all'", reason="compiles everything: --tier=all"
    ),
]
VERSION = pyblasgpu.__version__
JOB = MAIN_JOB.removeprefix("addpath('gateway'); ")


@pytest.fixture(scope="module")
def dist():
    run("make", "dist", cwd=ROOT, BLASGPU_WERROR="OFF")
    return ROOT / "dist"


def archive(dist, kind):
    return dist / f"blasgpu-{kind}-{VERSION}-linux-x86_64.tar.gz"


@pytest.fixture
def user(tmp_path):
    """Runs a command in a home of its own, where Python, CMake and nvcc fail."""
    (tools := tmp_path / "tools").mkdir()
    for name in "python", "python3", "cmake", "nvcc":
        (tools / name).symlink_to(shutil.which("false"))
    variables = {"HOME": str(tmp_path), "PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}
    variables |= {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CONFIG", "DATA")}
    return lambda *command, **more: run(*command, cwd=tmp_path, **variables, **more)


def in_octave(user, code, **variables):
    return user("octave-cli", "--quiet", "--norc", "--eval", code, **variables)


def test_the_wheel(dist, backend, tmp_path):
    wheel = dist / f"pyblasgpu-{VERSION}-py3-none-manylinux_2_28_x86_64.whl"
    installed = Environment(tmp_path, wheel, PIP_ONLY_BINARY=":all:")
    installed.check_dependencies()
    installed.check_python(backend)
    installed.check_c()
    installed.check_main_job(backend)


def test_the_octave_package(dist, backend, user):
    in_octave(user, f"pkg install -local '{archive(dist, 'octave')}'")
    code = f"pkg load blasgpu; {JOB}; disp(gather(sum(gpuArray(1:4)))); help blasgpu"
    output = in_octave(user, code, BLASGPU_BACKEND=backend)
    assert output.startswith(f"6003 6003 {backend} sgemm") and "10\n" in output
    assert "dtrsm_cu" in output
    code = (
        "pkg load blasgpu; pkg unload blasgpu; pkg uninstall -local blasgpu; disp(exist('lu_cu'))"
    )
    assert in_octave(user, code) == "0\n"


def test_the_matlab_archive_as_far_as_octave_can(dist, backend, user, tmp_path):
    user("tar", "-xf", archive(dist, "matlab"))
    said = in_octave(user, f"cd blasgpu-matlab-{VERSION}; install('~/gateway'); lu_cu(1);")
    assert f"addpath('{tmp_path}/gateway')" in said
    shutil.rmtree(tmp_path / f"blasgpu-matlab-{VERSION}")
    output = in_octave(user, MAIN_JOB, BLASGPU_BACKEND=backend)
    assert output.startswith(f"6003 6003 {backend} sgemm")


def test_the_c_archive_with_pkg_config_and_with_cmake(dist, user, tmp_path):
    user("tar", "-xf", archive(dist, "c"))
    prefix = tmp_path / f"blasgpu-c-{VERSION}"
    (tmp_path / "main.c").write_text(C_PROGRAM)
    found = {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"}
    flags = user("pkg-config", "--cflags", "--libs", "blasgpu", **found).split()
    user("cc", "main.c", *flags, "-o", "main")
    assert user("./main").strip() == VERSION

    example = ROOT / "examples" / "cublas" / "legacy_row_major.c"
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(user C)\nfind_package(blasgpu REQUIRED)\n"
        f'add_executable(legacy "{example}")\ntarget_link_libraries(legacy blasgpu::cublas)\n'
    )
    cmake = sys.executable, "-m", "cmake"
    run(*cmake, "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    run(*cmake, "--build", "build", cwd=tmp_path)
    assert user("build/legacy").startswith("4 5 -27 12")


def test_the_release_workflow():
    actionlint = ROOT / ".venv" / "actionlint" / "bin" / "actionlint"
    assert actionlint.exists(), "run scripts/install-from-conda actionlint"
    assert run(actionlint, ".github/workflows/release.yml", cwd=ROOT) == ""
