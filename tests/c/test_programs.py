"""Builds and runs the C programs in programs/. Each says at its top what it checks."""

import os
import shutil

import pytest
from c.installation import HERE, ROOT, assert_passed, compiler_finds, execute, machine_for

SANITIZED_PROGRAMS = ["every_family", "every_kernel"]
GPU_PROGRAMS = [*SANITIZED_PROGRAMS, "full_gpu", "late_start", "streaming", "streams", "workspace"]
PORTABLE_PROGRAMS = sorted({c.stem for c in (HERE / "programs").glob("*.c")} - set(GPU_PROGRAMS))


@pytest.mark.parametrize("name", PORTABLE_PROGRAMS)
def test_program(packaged, backend, name):
    packaged.check(name, backend)


@pytest.mark.parametrize("name", PORTABLE_PROGRAMS)
def test_program_with_the_system_openblas(cmake_only, name):
    cmake_only.check(name, "cpu")


@pytest.mark.parametrize("name", GPU_PROGRAMS)
def test_gpu_program(packaged, request, name):
    packaged.test_program(name)  # before any skip, so that a machine with no GPU still compiles it
    gpu = request.getfixturevalue("gpu")
    if name == "full_gpu" and "PYTEST_XDIST_WORKER" in os.environ:
        pytest.skip("takes all the GPU's memory from the other workers: run it without -n")
    packaged.check(name, gpu)


@pytest.mark.parametrize(("tool", "arguments"), [("memcheck", []), ("racecheck", ["--brief"])])
@pytest.mark.parametrize("name", SANITIZED_PROGRAMS)
def test_compute_sanitizer_is_clean(packaged, gpu, name, tool, arguments):
    if shutil.which("compute-sanitizer") is None:
        pytest.skip("needs compute-sanitizer")
    sanitizer = ["compute-sanitizer", f"--tool={tool}", "--error-exitcode=9", "--print-limit=20"]
    if tool == "racecheck":
        # After a tile's last step, it reads ahead into a stage that may be filling, and drops that.
        sanitizer += ["--kernel-name-exclude", "kns=gemm_fp64_mma"]
    program = packaged.test_program(name)
    result = execute(*sanitizer, program, *arguments, check=False, **machine_for(gpu))
    if "Device not supported" in result.stdout:
        pytest.skip("compute-sanitizer does not support this device")
    assert_passed(result)
    assert "SUMMARY: 0 " in result.stdout, result.stdout


def check_example(packaged, backend, *flags, **variables):
    example = packaged.standalone(ROOT / "examples" / "c" / "row_major.c", *flags)
    *rows, kernel = execute(example, **machine_for(backend), **variables).stdout.splitlines()
    assert rows == ["0.203 0.324", "0.620 0.832"]
    assert kernel.startswith(f"computed by: {backend} sgemm")


def test_row_major_example(packaged, backend):
    check_example(packaged, backend)


def test_long_product_example(packaged, backend):
    example = packaged.standalone(ROOT / "examples" / "c" / "long_product.c")
    result = execute(example, 1000, BLASGPU_MEMORY_LIMIT="2M", **machine_for(backend))
    element, uploaded, kernel = result.stdout.splitlines()
    assert element == "last element: 6000"
    assert (uploaded == "uploaded: 0 MB") == (backend == "cpu")
    assert kernel.startswith(f"computed by: {backend} sgemm")
    assert kernel.endswith("(streamed)") == (backend == "cuda")


def test_complex_batch_example(packaged, backend):
    example = packaged.standalone(ROOT / "examples" / "c" / "complex_batch.c")
    *rows, kernel = execute(example, **machine_for(backend)).stdout.splitlines()
    assert rows == [
        "item 0: [2+0i 0+2i; 0-2i 3+0i]",
        "item 1: [4+0i 2+2i; 2-2i 11+0i]",
        "item 2: [1+0i 0+0i; 0+0i 1+0i]",
    ]
    assert kernel.startswith(f"computed by: {backend} zgemm")


def test_a_program_built_with_address_sanitizer_runs(packaged):
    """The sanitizer ends any process that opens a library with RTLD_DEEPBIND."""
    if not compiler_finds("libasan.so"):
        pytest.skip("needs the compiler's libasan")
    # Older sanitizers crash at random in position-independent programs, and the leak check
    # needs ptrace, which containers may forbid.
    check_example(packaged, "cpu", "-fsanitize=address", "-no-pie", ASAN_OPTIONS="detect_leaks=0")
