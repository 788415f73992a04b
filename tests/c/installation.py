"""Compiles C programs against one installed copy of the library, and runs them."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]

CC = shlex.split(os.environ.get("CC") or "cc")
STRICT_C99 = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-O3"]
SKIP_STATUS = 77  # see skip() in support/check.h
HANG_SECONDS = 600
# Otherwise the programs spend a third of their time on page faults.
KEEP_FREED_PAGES = {"MALLOC_MMAP_MAX_": 0, "MALLOC_TRIM_THRESHOLD_": 2**30}
NO_OPENCL = {"OCL_ICD_VENDORS": str(HERE)}  # a folder that lists no driver
NO_GPU = {"CUDA_VISIBLE_DEVICES": "", **NO_OPENCL}


def environment(variables):
    """Its only BLASGPU_* variables are the given ones, and for a GPU the kernels under test."""
    kept = ["BLASGPU_KERNELS"] if variables.get("BLASGPU_BACKEND") == "cuda" else []
    inherited = {k: v for k, v in os.environ.items() if k in kept or not k.startswith("BLASGPU_")}
    return inherited | {name: str(value) for name, value in variables.items()}


def execute(*command, check=True, seconds=HANG_SECONDS, **variables):
    result = subprocess.run(
        [str(word) for word in command],
        env=environment(variables),
        cwd=ROOT,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=seconds,
        check=False,
    )
    if check:
        assert result.returncode == 0, transcript(result)
    return result


def transcript(result):
    command = shlex.join(result.args)
    return f"{command} ended with status {result.returncode}:\n{result.stdout}{result.stderr}"


def machine_for(backend):
    """The variables for a run on `backend`. Under cpu it is a machine with no GPU, everywhere."""
    hidden = NO_GPU if backend == "cpu" else {}
    # With very many cores, auto would keep the programs' large products on the CPU.
    return {"BLASGPU_BACKEND": backend, "OPENBLAS_NUM_THREADS": 4, **hidden, **KEEP_FREED_PAGES}


def assert_passed(result):
    if result.returncode == SKIP_STATUS:
        pytest.skip(result.stdout.splitlines()[-1])
    assert result.returncode == 0, transcript(result)
    assert "all checks passed" in result.stdout, transcript(result)
    assert result.stderr == "", f"the library must not print: {transcript(result)}"


def compiler_finds(library):
    return os.path.isabs(execute(*CC, f"-print-file-name={library}").stdout)


class Installation:
    """A prefix with include/ and lib/, the flags that use it, and a folder for the programs."""

    def __init__(self, prefix, cflags, libs, folder):
        self.prefix = prefix
        self.library = prefix / "lib" / "libblasgpu.so.1"
        self.header = prefix / "include" / "blasgpu.h"
        self._cflags = [*STRICT_C99, *cflags]
        self._libs = libs
        self._folder = folder

    def _make(self, name, *arguments):
        output = self._folder / name
        if not output.exists():
            execute(*CC, *self._cflags, *arguments, "-o", output)
        return output

    def standalone(self, source, *flags):
        """Builds a program that is one source file."""
        return self._make("".join([source.stem, *flags]), source, *self._libs, *flags)

    def fake_blas(self):
        return self._make("libfake_blas.so", "-shared", "-fPIC", HERE / "tools" / "fake_blas.c")

    def test_program(self, name):
        """Builds programs/<name>.c with the helpers in support/."""
        support = HERE / "support"
        objects = [self._make(f"{c.stem}.o", "-c", c) for c in sorted(support.glob("*.c"))]
        source = HERE / "programs" / f"{name}.c"
        libs = [*self._libs, "-pthread", "-ldl", "-lm"]
        return self._make(name, f"-I{support}", source, *objects, *libs)

    def check(self, name, backend):
        """Runs a test program, which must pass."""
        assert_passed(execute(self.test_program(name), check=False, **machine_for(backend)))

    def probe(self, *arguments, **variables):
        """Runs tools/probe.c with no GPU. Returns what it printed, with stderr under "stderr"."""
        program = self.standalone(HERE / "tools" / "probe.c", "-ldl")
        result = execute(program, *arguments, **NO_GPU, **variables)
        fields = dict(line.split("=", 1) for line in result.stdout.splitlines())
        return fields | {"stderr": result.stderr}
