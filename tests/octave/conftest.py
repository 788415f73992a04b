"""Fixtures that build the gateway and run Octave.

On a machine with no mkoctfile, these variables stand in for the build:

    BLASGPU_TEST_OCTAVE             the command that starts Octave (default: octave-cli)
    BLASGPU_TEST_MEX_DIR            a folder that `pyblasgpu mex` made elsewhere for that Octave
    BLASGPU_TEST_SEPARATE_MEX_DIR   another, made with `--complex separate`

Some tests also run on the Octave 10 that scripts/install-from-conda puts in .venv.
"""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PREBUILT = os.environ.get("BLASGPU_TEST_MEX_DIR")
PREBUILT_SEPARATE = os.environ.get("BLASGPU_TEST_SEPARATE_MEX_DIR")
OCTAVE_10 = ROOT / ".venv" / "octave10"
STRICT_CFLAGS = "-O2 -pedantic -Wall -Wextra -Wshadow -Werror"


def starter(program, arguments, scratch, **fixed):
    command = [program, *arguments, "--norc", "--no-history", "--quiet"]

    def run(code, *folders, check=True, timeout=600, **variables):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("BLASGPU_")}
        paths = [f"--path={folder}" for folder in folders]
        result = subprocess.run(
            [*command, *paths, "--eval", code],
            env=inherited | {name: str(value) for name, value in (fixed | variables).items()},
            cwd=scratch,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=timeout,
            check=False,
        )
        if check:
            assert result.returncode == 0, result.stdout + result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def octave(tmp_path_factory):
    """Returns run(code, *folders, check=True, **variables), which starts Octave once."""
    program, *arguments = shlex.split(os.environ.get("BLASGPU_TEST_OCTAVE") or "octave-cli")
    found = shutil.which(program)
    if found is None:
        # A missing Octave is a failure: otherwise the whole surface would pass by skipping.
        pytest.fail(f"{program} was not found: install Octave, or set BLASGPU_TEST_OCTAVE")
    return starter(os.path.abspath(found), arguments, tmp_path_factory.mktemp("octave"))


@pytest.fixture(scope="session")
def octave_10(tmp_path_factory):
    """Like `octave`."""
    if not (OCTAVE_10 / "is-complete").exists():
        pytest.skip("needs Octave 10: with micromamba, run scripts/install-from-conda octave10")
    scratch = tmp_path_factory.mktemp("octave_10")
    run = starter(OCTAVE_10 / "bin" / "octave-cli", [], scratch, OCTAVE_HOME=OCTAVE_10)
    assert run("disp(version())").stdout.startswith("10.")
    return run


@pytest.fixture(scope="session")
def mex_command():
    """Returns run(*arguments, cwd=ROOT, **variables), which runs `pyblasgpu mex`."""
    if PREBUILT:
        pytest.skip("tests the build, but BLASGPU_TEST_MEX_DIR names a prebuilt gateway")

    def run(*arguments, cwd=ROOT, **variables):
        search_path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
        variables = {"PYTHONPATH": search_path, "CFLAGS": "-O0", **variables}
        return subprocess.run(
            [sys.executable, "-m", "pyblasgpu", "mex", *map(str, arguments)],
            env=os.environ | {name: str(value) for name, value in variables.items()},
            cwd=cwd,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )

    return run


def build_strictly(request, complex_storage, **variables):
    folder = request.getfixturevalue("tmp_path_factory").mktemp(complex_storage)
    arguments = ["--out", folder, "--for", "octave", "--complex", complex_storage]
    result = request.getfixturevalue("mex_command")(*arguments, CFLAGS=STRICT_CFLAGS, **variables)
    assert result.returncode == 0, result.stderr
    return folder


@pytest.fixture(scope="session")
def gateway(request):
    """The folder to put on Octave's path. Tests must not change it."""
    return Path(PREBUILT).resolve() if PREBUILT else build_strictly(request, "auto")


@pytest.fixture(scope="session")
def separate_complex_gateway(request):
    if PREBUILT_SEPARATE:
        return Path(PREBUILT_SEPARATE).resolve()
    if PREBUILT:
        pytest.skip("BLASGPU_TEST_MEX_DIR is set, but BLASGPU_TEST_SEPARATE_MEX_DIR is not")
    return build_strictly(request, "separate")


@pytest.fixture(scope="session", params=["gateway", "separate_complex_gateway"])
def each_gateway(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(
    scope="session",
    params=[
        "interleaved",
        "separate",
        pytest.param("interleaved-octave10", marks=pytest.mark.second_tier),
        pytest.param("separate-octave10", marks=pytest.mark.second_tier),
    ],
)
def each_host(request):
    """Like `octave`, with a gateway on the path: on each Octave, in each complex mode."""
    storage, _, version = request.param.partition("-")
    run = request.getfixturevalue("octave_10" if version else "octave")
    if version:
        # conda's mkoctfile names compilers that its package does not bring.
        tools = {"CC": "gcc", "CXX": "g++", "CXXLD": "g++", "OCTAVE_HOME": OCTAVE_10}
        search_path = f"{OCTAVE_10 / 'bin'}{os.pathsep}{os.environ['PATH']}"
        folder = build_strictly(request, storage, PATH=search_path, **tools)
    else:
        name = "gateway" if storage == "interleaved" else "separate_complex_gateway"
        folder = request.getfixturevalue(name)
    return lambda code, *folders, **options: run(code, folder, *folders, **options)
