"""No call returns without its result: some BLAS gives it, or else the program ends."""

import re
import shutil
import sys

import pytest
from c.installation import NO_GPU, execute
from compat.netlib import debian_folder
from compat.preloading import served

from pyblasgpu._core.installation import NATIVE_DIR

ENDING = re.compile(r"blasgpu: (\w+) cannot give its result, so the program ends: (.*)")
FELL_OFF = "the GPU fell off the bus"
# Enough to load the core, but not OpenBLAS as well.
SHORT_MB = (NATIVE_DIR / "lib" / "libblasgpu.so.1").stat().st_size // 5_000_000 * 5 + 10


def ending(result):
    """Returns the routine and the reason of the one line that the program has ended with."""
    assert result.returncode == 1, result
    (line,) = result.stderr.splitlines()
    return ENDING.fullmatch(line).groups()


@pytest.fixture
def linked(compiled, library):
    """Builds a program on the library. It finds that by `LD_PRELOAD` or `LD_LIBRARY_PATH`."""
    return lambda source, *others: compiled(source, "-Wl,--no-as-needed", library, *others)


@pytest.fixture
def beside(library):
    return {"LD_LIBRARY_PATH": library.parent, **NO_GPU}


# ---- Settings ----


def test_numpy_ends_under_a_bad_setting(preloaded):
    script = "import numpy as np; a = np.ones((600, 600)); print((a @ a.copy()).min())"
    result = preloaded(sys.executable, "-c", script, check=False, BLASGPU_BACKEND="gpu")
    assert ending(result)[1].startswith('BLASGPU_BACKEND is "gpu", but must be')
    assert result.stdout == ""


@pytest.mark.parametrize("call", ["small", "large_cblas", "dot"])
@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"BLASGPU_ACCURACY": "perfect"}, 'BLASGPU_ACCURACY is "perfect", but must be'),
        ({"BLASGPU_LOG": "maybe"}, 'BLASGPU_LOG is "maybe", but must be'),
        ({"BLASGPU_BACKEND": "cuda"}, "the cuda back end has no usable GPU"),
    ],
)
def test_a_bad_setting_or_back_end_ends_the_program(
    caller, linked, preloaded, call, variables, cause
):
    for program in (caller(), linked("caller")):
        result = preloaded(program, call, check=False, **variables)
        assert ending(result)[1].startswith(cause)
        assert result.stdout == ""


def test_a_gpu_that_is_not_there_ends_the_program(caller, library, gpu):
    variables = {"LD_PRELOAD": library, "OPENBLAS_NUM_THREADS": 1, "BLASGPU_DEVICE": 999}
    assert "device is 999" in ending(execute(caller(), "large", check=False, **variables))[1]


def test_vectors_stay_on_the_cpu_under_opencl(linked, library, opencl):
    variables = {"LD_PRELOAD": library, "BLASGPU_BACKEND": opencl, "BLASGPU_LOG": 1}
    result = execute(linked("caller"), "dot", **variables)
    assert result.stdout == "dot = 9 0\n"
    assert served(result.stderr, "cpu") == ["zdotc"] and result.stderr.count("\n") == 1


# ---- The ending ----


def test_without_any_blas_every_routine_ends_the_program(compiled, library, tmp_path):
    listing = execute("nm", "--dynamic", "--defined-only", library).stdout
    helpers = re.compile(r"lsame|xerbla|cabs1|dlclose|dlsym|asan|@")
    names = [name for name in re.findall(r" T (.*)", listing) if not helpers.search(name)]
    assert len(names) > 500
    result = execute(compiled("every_name"), shutil.copy(library, tmp_path), *names)
    assert result.stdout.splitlines() == [f"{name} 1" for name in names]
    assert [routine for routine, _ in ENDING.findall(result.stderr)] == names


@pytest.mark.parametrize("handler", [(), ("call",), ("join",)], ids=str)
def test_threads_end_the_program_once(linked, beside, handler):
    program = linked("ending")
    result = execute(program, *handler, check=False, seconds=60, BLASGPU_BACKEND="cuda", **beside)
    assert ending(result)[0] == "cblas_ddot"
    assert result.stdout == ("" if "join" in handler else "earlier output\n")


# ---- A GPU that fails ----


@pytest.mark.parametrize(
    ("behaviour", "call"),
    [("fails", "update"), ("fails late", "large_cblas"), ("fails late", "adjacent")],
)
def test_a_linked_call_starts_over_on_the_cpu(linked, on_stand_in, behaviour, call):
    result = on_stand_in(linked("caller"), call, call, STAND_IN=behaviour)
    assert result.stdout.splitlines()[1::2] == ["c = 8"] * 2
    assert re.fullmatch(rf"blasgpu: \w+ falls back to the CPU: {FELL_OFF}\n", result.stderr)


@pytest.mark.parametrize(
    ("call", "variables"),
    [
        ("update", {"STAND_IN": "fails late"}),
        ("overlapping", {"STAND_IN": "fails late"}),
        ("large", {"STAND_IN": "faults in the queue"}),
        ("large", {"STAND_IN": "fails", "BLASGPU_BACKEND": "cuda"}),
    ],
)
def test_a_call_that_cannot_start_over_ends_the_program(
    caller, linked, on_stand_in, call, variables
):
    for program in (caller(), linked("caller")):
        result = on_stand_in(program, call, check=False, **variables)
        assert ending(result) == ("dgemm_", FELL_OFF)
        assert "own" not in result.stdout and "c =" not in result.stdout


def test_a_factorisation_that_cannot_start_over_ends_the_program(on_stand_in):
    script = "import numpy as np; print(np.linalg.det(np.eye(400)))"
    result = on_stand_in(sys.executable, "-c", script, check=False, STAND_IN="fails late")
    assert ending(result) == ("scipy_dgetrf_64_", FELL_OFF)
    assert "1.0" not in result.stdout


@pytest.mark.parametrize("backend_setting", ["auto", "cuda"])
def test_a_queued_call_is_waited_for(caller, linked, on_stand_in, backend_setting):
    for program in (caller(), linked("caller")):
        result = on_stand_in(program, "large", STAND_IN="queues", BLASGPU_BACKEND=backend_setting)
        assert result.stdout.endswith("c = 7\n")


def test_an_unusable_gpu_gets_one_warning(caller, linked, library, old_driver):
    variables = {"LD_PRELOAD": library, "OPENBLAS_NUM_THREADS": 1, **old_driver}
    for program, last in ((caller(), "c = -1\n"), (linked("caller"), "c = 3006\n")):
        result = execute(program, "large", "large_cblas", **variables)
        assert result.stdout.endswith(last)
        (line,) = result.stderr.splitlines()
        assert line.startswith("blasgpu: this machine's NVIDIA GPU is unusable")
        assert "supports CUDA 11.4" in line


# ---- A core that cannot run ----


def test_without_the_core_another_blas_gives_the_results(linked, library, reference, tmp_path):
    preload = f"{shutil.copy(library, tmp_path)}:{reference}"
    result = execute(linked("caller"), "small", "small_cblas", "add", "dot", LD_PRELOAD=preload)
    assert re.fullmatch(r"(c = 17\n){2}y = 3.5, .*\ndot = 9 0\n", result.stdout)
    assert re.fullmatch(r"blasgpu: dgemm_ falls back to another BLAS: libblas.*\n", result.stderr)
    assert execute(linked("no_handlers"), LD_PRELOAD=preload).stdout == "10 17 5\n"


def test_a_blas_of_another_width_does_not_stand_in(compiled, linked, library, tmp_path):
    wide = compiled("traced_blas", "-shared", "-fPIC", '-DNAME="own"', "-DWIDE", name="libown.so")
    alone = shutil.copy(library, tmp_path)
    result = execute(linked("caller", wide), "small", check=False, LD_PRELOAD=alone)
    assert ending(result)[0] == "dgemm_" and result.stdout == ""


def test_a_shortage_of_memory_gives_the_result_or_the_ending(linked, beside):
    program, variables = linked("short_of_memory"), {"OPENBLAS_NUM_THREADS": 2, **beside}
    statuses = {}
    for left in range(0, 260, 5):
        result = execute(program, left, check=False, seconds=60, **variables)
        assert result.stdout == "100\n400\n" if result.returncode == 0 else ending(result)
        statuses[left] = result.returncode
    assert (statuses[SHORT_MB], statuses[255]) == (1, 0)


def test_openblas_keeps_its_buffer_for_a_later_shortage(linked, beside):
    assert execute(linked("short_of_memory"), 10, 1, **beside).stdout == "100\n400\n"


def test_in_a_shortage_a_frugal_blas_gives_the_result(linked, beside, reference):
    program = linked("short_of_memory", reference, f"-Wl,-rpath,{reference.parent}")
    result = execute(program, SHORT_MB, **beside)
    assert result.stdout == "100\n400\n"
    assert result.stderr.startswith("blasgpu: dgemm_ falls back to another BLAS: out of host")


def test_in_a_shortage_no_call_goes_to_an_openblas_that_would_hang(linked, beside):
    system = debian_folder("libopenblas.so.0")
    if not system.exists():
        pytest.skip("needs the system's OpenBLAS (Debian: libopenblas-dev)")
    program = linked("short_of_memory", system)
    result = execute(program, SHORT_MB, check=False, seconds=60, OPENBLAS_NUM_THREADS=1, **beside)
    assert ending(result)[0] == "dgemm_"
