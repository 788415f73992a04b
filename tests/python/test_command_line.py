"""The info and config commands, and what all commands share."""

import json
import shlex
import shutil
import subprocess

import pytest
from c.installation import NO_GPU
from python.helpers import (
    ROOT,
    assert_fails_in_one_line,
    needs_c_compiler,
    output_of,
    run_command,
    run_python,
)

import pyblasgpu


def test_info(backend):
    output = output_of(run_command("info", BLASGPU_BACKEND=backend))
    assert f"back end      {backend}\n" in output
    assert pyblasgpu.__version__ in output and "OpenBLAS" in output
    assert all(device["name"] in output for device in pyblasgpu.info()["devices"])


def test_info_says_why_there_is_no_gpu():
    output = output_of(run_command("info", BLASGPU_BACKEND="auto", **NO_GPU))
    assert "back end      cpu\n" in output and "none usable: " in output


def test_info_as_json(backend):
    printed = json.loads(output_of(run_command("info", "--json", BLASGPU_BACKEND=backend)))
    assert printed == json.loads(json.dumps(pyblasgpu.info()))


@needs_c_compiler
def test_config_builds_a_c_program(tmp_path):
    source, program = tmp_path / "main.c", tmp_path / "main"
    source.write_text(
        "#include <stdio.h>\n#include <blasgpu.h>\nint main(void) { puts(blasgpu_version()); }\n"
    )
    flags = shlex.split(output_of(run_command("config", "--cflags", "--libs")))
    subprocess.run(["cc", source, "-o", program, *flags], check=True)
    assert subprocess.check_output([program], text=True) == f"{pyblasgpu.__version__}\n"


def test_version_and_help():
    assert output_of(run_command("--version")) == f"pyblasgpu {pyblasgpu.__version__}\n"
    for command in ("info", "config", "mex", "bench"):
        assert f"usage: pyblasgpu {command}" in output_of(run_command(command, "--help"))


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [([], "COMMAND"), (["fly"], "'fly'"), (["config"], "--cflags"), (["mex"], "--out")],
)
def test_bad_usage(arguments, phrase):
    assert_fails_in_one_line(run_command(*arguments), phrase)


def test_a_bad_variable_is_named():
    process = run_command("info", BLASGPU_ACCURACY="best")
    assert_fails_in_one_line(process, "BLASGPU_ACCURACY", "best", "strict")


def test_an_unbuilt_checkout_says_so_or_borrows_an_installed_build(tmp_path):
    shutil.copytree(
        ROOT / "pyblasgpu", tmp_path / "pyblasgpu", ignore=shutil.ignore_patterns("_native")
    )
    assert "OpenBLAS" in output_of(run_command("info", cwd=tmp_path))

    hide_builds = (
        "import os, sys, pathlib, cffi, numpy.typing;"
        "sys.path = [p for p in sys.path if not os.path.exists(p + '/pyblasgpu/_native')];"
        "import pyblasgpu"
    )
    assert "has not been built" in run_python("-c", hide_builds, cwd=tmp_path).stderr
