"""Fixtures that build the gateway and run Octave.

On a machine with no mkoctfile, these variables stand in for the build:

    BLASGPU_TEST_OCTAVE             the command that starts Octave (default: octave-cli)
    BLASGPU_TEST_MEX_DIR            a folder that `pyblasgpu mex` made elsewhere for that Octave
    BLASGPU_TEST_CLASSDEF_MEX_DIR   another, made with `--value classdef`
    BLASGPU_TEST_SEPARATE_MEX_DIR   another, made with `--value classdef --complex separate`

Some tests also run on the Octave 10 that scripts/install-from-conda puts in .venv.
"""

import functools
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from c.installation import environment

ROOT = Path(__file__).resolve().parents[2]
PREBUILT = os.environ.get("BLASGPU_TEST_MEX_DIR")
# The kinds of gateway. The last two are MEX files, named for how they store complex arrays.
FIXTURES = {
    "native": "gateway",
    "interleaved": "classdef_gateway",
    "separate": "separate_complex_gateway",
}
PREBUILT_VARIABLES = {
    "native": "BLASGPU_TEST_MEX_DIR",
    "interleaved": "BLASGPU_TEST_CLASSDEF_MEX_DIR",
    "separate": "BLASGPU_TEST_SEPARATE_MEX_DIR",
}
OCTAVE_10 = ROOT / ".venv" / "octave10"
STRICT_FLAGS = {
    "CFLAGS": "-O2 -pedantic -Wall -Wextra -Wshadow -Werror",
    "CXXFLAGS": "-O1 -Wall -Wextra -Werror",
}


def starter(program, arguments, scratch, **fixed):
    command = [program, *arguments, "--norc", "--no-history", "--quiet"]

    def run(code, *folders, check=True, timeout=600, typed=None, **variables):
        paths = [f"--path={folder}" for folder in folders]
        result = subprocess.run(
            [*command, *paths, *(["--interactive"] if typed else ["--eval", code])],
            env=environment(fixed | variables),
            cwd=scratch,
            input=typed or "",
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
    """Returns run(code, *folders, check=True, **variables), which starts Octave once.

    With typed=TEXT, Octave reads that at its prompt instead.
    """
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
        variables = {"PYTHONPATH": search_path, "CFLAGS": "-O0", "CXXFLAGS": "-O0", **variables}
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


def build_strictly(request, kind, **variables):
    folder = request.getfixturevalue("tmp_path_factory").mktemp(kind)
    options = [] if kind == "native" else ["--value", "classdef", "--complex", kind]
    arguments = ["--out", folder, "--for", "octave", *options]
    result = request.getfixturevalue("mex_command")(*arguments, **STRICT_FLAGS, **variables)
    assert result.returncode == 0, result.stderr
    return folder


def prebuilt_or_built(request, kind):
    variable = PREBUILT_VARIABLES[kind]
    if os.environ.get(variable):
        return Path(os.environ[variable]).resolve()
    if PREBUILT:
        pytest.skip(f"BLASGPU_TEST_MEX_DIR is set, but {variable} is not")
    return build_strictly(request, kind)


@pytest.fixture(scope="session")
def gateway(request):
    """The folder to put on Octave's path, with the native value. Tests must not change it."""
    return prebuilt_or_built(request, "native")


@pytest.fixture(scope="session")
def classdef_gateway(request):
    """What MATLAB gets: the classdef over a MEX file, with interleaved complex arrays."""
    return prebuilt_or_built(request, "interleaved")


@pytest.fixture(scope="session")
def separate_complex_gateway(request):
    return prebuilt_or_built(request, "separate")


@pytest.fixture(scope="session", params=["gateway", "classdef_gateway"])
def each_gateway(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def octave_10_gateway(request):
    """Returns build(kind), which builds each kind once."""
    # conda's mkoctfile names compilers that its package does not bring.
    tools = {"CC": "gcc", "CXX": "g++", "CXXLD": "g++", "OCTAVE_HOME": OCTAVE_10}
    search_path = f"{OCTAVE_10 / 'bin'}{os.pathsep}{os.environ['PATH']}"
    return functools.cache(lambda kind: build_strictly(request, kind, PATH=search_path, **tools))


def later(*names):
    return [pytest.param(name, marks=pytest.mark.second_tier) for name in names]


@pytest.fixture(
    scope="session",
    params=[
        "native",
        "interleaved",
        *later("separate", "native-octave10", "interleaved-octave10", "separate-octave10"),
    ],
)
def each_host(request):
    """Like `octave`, with a gateway on the path: on each Octave, with each kind of gateway."""
    kind, _, version = request.param.partition("-")
    run = request.getfixturevalue("octave_10" if version else "octave")
    if version:
        folder = request.getfixturevalue("octave_10_gateway")(kind)
    else:
        folder = request.getfixturevalue(FIXTURES[kind])

    def host(code, *folders, **options):
        return run(code, folder, *folders, **options)

    host.name = request.param
    return host
