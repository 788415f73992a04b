"""A new Python environment outside the checkout, and what a user would try in it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from python.helpers import ROOT, output_of

import pyblasgpu

MAIN_JOB = (
    "addpath('gateway'); A = ones(3000); C = sgemm_cu(0, 1, 2, 3, A, A, A);"
    "fprintf('%d %d %s', min(C(:)), max(C(:)), blasgpu.last_kernel())"
)
C_PROGRAM = (
    "#include <stdio.h>\n#include <blasgpu.h>\nint main(void) { puts(blasgpu_version()); }\n"
)


def run(*command, cwd, **variables):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    options = {"cwd": cwd, "env": inherited | variables, "capture_output": True, "text": True}
    return output_of(subprocess.run(command, check=False, **options))


def build(kind, folder):
    """Builds a "wheel" or an "sdist" with this Python's own tools."""
    script = f"from setuptools import build_meta; build_meta.build_{kind}({str(folder)!r})"
    run(sys.executable, "-c", script, cwd=ROOT)
    (artifact,) = folder.iterdir()
    return artifact


class Environment:
    def __init__(self, home: Path, requirement, python=sys.executable, **variables):
        self._home = home
        run(python, "-m", "venv", home, cwd=home)
        self._run("pip", "install", requirement, **variables)

    def _run(self, program, *arguments, **variables):
        return run(self._home / "bin" / program, *arguments, cwd=self._home, **variables)

    def library(self):
        (path,) = self._home.glob("lib/*/site-packages/pyblasgpu/_native/lib/libblasgpu.so.1")
        return path

    def check_dependencies(self):
        names = {
            row["name"].lower() for row in json.loads(self._run("pip", "list", "--format=json"))
        }
        assert names - {"pip", "setuptools"} == {"pyblasgpu", "numpy", "cffi", "pycparser"}

    def check_python(self, backend):
        assert str(self._home) in self._run("pyblasgpu", "info")
        example = ROOT / "examples/python/multiply.py"
        assert f"{backend} sgemm" in self._run("python", example, BLASGPU_BACKEND=backend)

    def check_c(self):
        (self._home / "main.c").write_text(C_PROGRAM)
        flags = self._run("pyblasgpu", "config", "--cflags", "--libs").split()
        run("cc", "main.c", *flags, "-o", "bin/main", cwd=self._home)
        assert self._run("main").strip() == pyblasgpu.__version__

    def check_main_job(self, backend):
        if not shutil.which("mkoctfile"):
            pytest.skip("needs Octave and mkoctfile")
        self._run("pyblasgpu", "mex", "--out", "gateway", CFLAGS="-O0", CXXFLAGS="-O0")
        octave = "octave-cli", "--quiet", "--norc", "--eval", MAIN_JOB
        output = run(*octave, cwd=self._home, BLASGPU_BACKEND=backend)
        assert output.startswith(f"6003 6003 {backend} sgemm")
