"""Builds and runs the C programs in programs/. Each says at its top what it checks."""

import shutil

import pytest
from c.installation import HERE, assert_passed, execute, machine_for

SANITIZED_PROGRAMS = ["every_family", "every_kernel", "every_solver", "every_verb"]
LONE_PROGRAMS = ["full_gpu", "passing_threads"]
GPU_PROGRAMS = [
    *SANITIZED_PROGRAMS,
    *LONE_PROGRAMS,
    "driver_failures",
    "graphs",
    "late_start",
    "other_cuda_code",
    "streaming",
    "streams",
    "workspace",
]
PORTABLE_PROGRAMS = sorted({c.stem for c in (HERE / "programs").glob("*.c")} - set(GPU_PROGRAMS))


@pytest.mark.parametrize("name", PORTABLE_PROGRAMS)
def test_program(packaged, backend, name):
    packaged.check(name, backend)


@pytest.mark.second_tier
@pytest.mark.parametrize("name", PORTABLE_PROGRAMS)
def test_program_with_the_system_openblas(cmake_only, name):
    cmake_only.check(name, "cpu")


@pytest.mark.parametrize("name", GPU_PROGRAMS)
def test_gpu_program(packaged, request, name):
    packaged.test_program(name)  # before any skip, so that a machine with no GPU still compiles it
    gpu = request.getfixturevalue("whole_gpu" if name in LONE_PROGRAMS else "gpu")
    packaged.check(name, gpu)


@pytest.mark.parametrize(("tool", "arguments"), [("memcheck", []), ("racecheck", ["--brief"])])
@pytest.mark.parametrize("name", SANITIZED_PROGRAMS)
def test_compute_sanitizer_is_clean(packaged, gpu, name, tool, arguments):
    if shutil.which("compute-sanitizer") is None:
        pytest.skip("needs compute-sanitizer")
    sanitizer = ["compute-sanitizer", f"--tool={tool}", "--error-exitcode=9", "--print-limit=20"]
    program = packaged.test_program(name)
    result = execute(*sanitizer, program, *arguments, check=False, **machine_for(gpu))
    if "Device not supported" in result.stdout:
        pytest.skip("compute-sanitizer does not support this device")
    assert_passed(result)
    assert "SUMMARY: 0 " in result.stdout, result.stdout
