"""Runs the commands in examples/saxpy/README.md. tests/octave has the one for MATLAB.

On a machine that lacks a compiler or cblas.h, BLASGPU_TEST_SAXPY_DIR names a folder with programs
that were built elsewhere, each called after its source: saxpy.f90.out, for example.
"""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from c.installation import ROOT, execute, machine_for

from pyblasgpu._core.installation import NATIVE_DIR

FOLDER = ROOT / "examples" / "saxpy"
README = (FOLDER / "README.md").read_text()
COMMANDS = dict(re.findall(r"\[(saxpy\S+)\]\(\1\) \| `(.*)` \|", README))
PREBUILT = os.environ.get("BLASGPU_TEST_SAXPY_DIR")


def build(source, folder):
    """Returns the command that runs the example, and the variables that it needs."""
    if source == "saxpy.py":
        return [sys.executable, FOLDER / source], {}
    if PREBUILT and (program := Path(PREBUILT, f"{source}.out").resolve()).exists():
        paths = [str(NATIVE_DIR / "lib"), *filter(None, [os.environ.get("LD_LIBRARY_PATH")])]
        return [program], {"LD_LIBRARY_PATH": os.pathsep.join(paths)}

    command, program = COMMANDS[source].split(" && ")
    if shutil.which(compiler := command.split()[0]) is None:
        pytest.skip(f"needs {compiler}")
    shutil.copy(FOLDER / source, folder)
    python, root, folder_name = (shlex.quote(str(x)) for x in (sys.executable, ROOT, folder))
    script = f'pyblasgpu() (cd {root} && {python} -m pyblasgpu "$@"); cd {folder_name} && {command}'
    assert execute("sh", "-c", script).stderr == ""
    return [folder / program], {}


def check_output(command, variables, backend, routine):
    result = execute(*command, BLASGPU_LOG=1, **machine_for(backend), **variables)
    assert result.stdout == "12 24 36 48\n"
    assert f": {backend} {routine} " in result.stderr


@pytest.mark.parametrize("source", ["saxpy.c", "saxpy_cblas.c", "saxpy.f90", "saxpy.py"])
def test_through_the_library(backend, source, tmp_path):
    check_output(*build(source, tmp_path), backend, "saxpy")


def test_a_kernel_of_ones_own(request, tmp_path):
    built = build("saxpy.cu", tmp_path)  # before any skip, so that it is compiled without a GPU
    check_output(*built, request.getfixturevalue("gpu"), "saxpby")


def test_the_readme_has_every_example_and_its_links_hold():
    assert set(COMMANDS) == {path.name for path in FOLDER.glob("saxpy*.*")}
    assert [
        link for link in re.findall(r"\]\((.*?)\)", README) if not (FOLDER / link).exists()
    ] == []
