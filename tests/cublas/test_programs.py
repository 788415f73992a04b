"""Programs written for cuBLAS build with the printed flags, and give their answers."""

import shutil
from importlib import metadata
from pathlib import Path

import pytest
from c.installation import CC, NO_GPU, ROOT, STRICT_C99, execute, machine_for

EXAMPLES = ROOT / "examples" / "cublas"
PROGRAMS = Path(__file__).with_name("programs")


def logged(backend):
    return {"BLASGPU_LOG": 1, **machine_for(backend)}


@pytest.fixture(scope="module")
def legacy_program(flags, tmp_path_factory):
    output = tmp_path_factory.mktemp("legacy") / "program"
    execute(*CC, *STRICT_C99, EXAMPLES / "legacy_row_major.c", *flags, "-o", output)
    return output


ROWS = ["4 5 -27 12", "10 11 -81 30", "the largest is number 7"]


def test_the_legacy_program(legacy_program, backend):
    result = execute(legacy_program, **logged(backend))
    assert result.stdout.splitlines() == ROWS
    assert f"{backend} sgemm" in result.stderr


def test_it_needs_no_gpu_and_no_setting(legacy_program):
    result = execute(legacy_program, **NO_GPU)
    assert (result.stdout.splitlines(), result.stderr) == (ROWS, "")


def test_it_fails_with_the_cause_if_a_missing_gpu_is_asked_for(legacy_program):
    result = execute(legacy_program, check=False, BLASGPU_BACKEND="cuda", **NO_GPU)
    assert result.returncode == 1 and result.stdout == ""
    assert "cuda" in result.stderr and "CUBLAS_STATUS_NOT_INITIALIZED" in result.stderr


def cuda_headers():
    found = [file for x in metadata.distributions(name="nvidia-cuda-runtime") for file in x.files]
    if not found:
        pytest.skip("needs the CUDA headers that `make` installs")
    return next(Path(x.locate()).parent for x in found if x.name == "cuComplex.h")


@pytest.mark.parametrize("has_cuda", [False, True])
def test_a_cpp_program_with_and_without_cudas_headers(flags, has_cuda, backend, tmp_path):
    more = ["-isystem", cuda_headers()] if has_cuda else []
    source, program = PROGRAMS / "handles.cpp", tmp_path / "program"
    execute("c++", "-Wall", "-Wextra", "-Werror", *more, source, *flags, "-o", program)
    result = execute(program, **logged(backend))
    assert result.stdout == "14 0 14\n" and f"{backend} zgemm" in result.stderr


def test_the_mex_gateway(flags, backend, tmp_path):
    if not shutil.which("mkoctfile"):
        pytest.skip("needs mkoctfile")
    gateway = tmp_path / "multiply_gpu.mex"
    execute(
        "mkoctfile", "--mex", "-Wall", "-Werror", EXAMPLES / "multiply_gpu.c", *flags, "-o", gateway
    )
    code = """
        A = reshape(1:12, 3, 4); B = reshape(1:8, 4, 2);
        for turn = 1:2
            assert(multiply_gpu(single(A), single(B)), single(A * B));
            clear multiply_gpu
        end
    """
    command = "octave-cli", "--norc", "--no-history", f"--path={tmp_path}", "--eval", code
    assert execute(*command, **logged(backend)).stderr.count(f"{backend} sgemm") == 2
