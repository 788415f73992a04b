"""Under `pyblasgpu run`, each call is served or reaches the program's own cuBLAS as it was."""

import importlib.util
import json
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from c.installation import CC, NO_GPU, ROOT, execute, machine_for
from compat.preloading import RUN, under_run
from cublas.calls import OUR_PATH
from cublas.cases import SERVED

PROGRAMS = Path(__file__).with_name("programs")
ON_CPU = {"BLASGPU_BACKEND": "cpu", **NO_GPU}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """For each release, a stand-in, and a program and a plug-in that are linked to that."""
    folder = tmp_path_factory.mktemp("stand_ins")
    for release in 12, 13, 99:
        name, versions = f"libcublas.so.{release}", folder / "versions.map"
        versions.write_text(f"libcublasLt.so.{release} {{ cublasLt*; }}; {name} {{ *; }};")
        linking = f"-Wl,-soname={name},--version-script={versions},-Bsymbolic"
        source = f"-DRELEASE={release}", PROGRAMS / "stand_in.c"
        execute(*CC, "-shared", "-fPIC", *source, linking, "-o", folder / name)
        caller = PROGRAMS / "caller.c", folder / name, f"-Wl,-rpath,{folder}", "-o"
        execute(*CC, *caller, folder / f"program{release}")
        execute(*CC, "-shared", "-fPIC", *caller, folder / f"plugin{release}.so")
    return folder


def passed_on(release, n):
    operands = f"{n} {n} {n} 2 4 {n + 1} 5 {n + 2} 3 6 {n + 3}"
    with_handle = [f"{release} Sgemm_v2 1 1 0 {operands}", "status 99, c 6"]
    return [*with_handle, f"{release} Sgemm t N {operands}", "c 6"]


def logged(log):
    return re.findall(r"(?m)^(cublas\w+) m=.*: (\w+) ", log)


@pytest.mark.parametrize("n", [3, 300])
@pytest.mark.parametrize("release", [12, 13])
def test_by_default_a_call_that_no_gpu_would_speed_up_is_passed_on(built, release, n):
    result = under_run(built / f"program{release}", n, 0, **NO_GPU)
    assert result.stdout.splitlines() == passed_on(release, n)
    assert not logged(result.stderr)


@pytest.mark.parametrize("release", [12, 13])
def test_a_named_back_end_serves_it(built, release):
    result = under_run(built / f"program{release}", 3, 0, **ON_CPU)
    assert result.stdout.splitlines() == ["status 0, c 138", "c 138"]
    assert logged(result.stderr) == [("cublasSgemm_v2", "cpu"), ("cublasSgemm", "cpu")]


def test_it_prints_nothing_unless_asked(built):
    assert execute(*RUN, built / "program13", 3, 0, **ON_CPU).stderr == ""


def test_an_unknown_release_is_left_alone(built):
    assert under_run(built / "program99", 3, 0, **ON_CPU).stdout.splitlines() == passed_on(99, 3)


def test_tf32_that_the_environment_forces_keeps_cublas(built):
    result = under_run(built / "program13", 3, 0, NVIDIA_TF32_OVERRIDE=1, **ON_CPU)
    assert result.stdout.splitlines() == passed_on(13, 3)


@pytest.mark.parametrize("scope", ["RTLD_LOCAL", "RTLD_GLOBAL"])
def test_each_caller_reaches_its_own_release(built, scope):
    code = f"""import ctypes as c
plugins = [c.PyDLL(f'{built}/plugin{{x}}.so', c.{scope}) for x in (12, 13)]
for plugin in 2 * plugins: assert plugin.multiply(3, 0) == 0"""
    result = under_run(sys.executable, "-c", code, **NO_GPU)
    assert result.stdout.splitlines() == 2 * (passed_on(12, 3) + passed_on(13, 3))


def test_a_function_from_dlsym_is_served_too(built):
    """CuPy finds its functions like that from version 14.3."""
    code = f"""import ctypes as c
find = c.CDLL(None); assert not hasattr(find, 'cublasSgemm')
gemm, own = find.cublasSgemm_v2, c.CDLL('{built}/libcublas.so.13')
x, y, handle = c.c_float(2), c.c_float(3), c.c_void_p()
own.cublasCreate_v2(c.byref(handle)); p = c.byref(x)
for mode in 0, 2:
    own.cublasSetMathMode(handle, mode)
    print(gemm(handle, 0, 0, 1, 1, 1, p, p, 1, p, 1, p, c.byref(y), 1), y.value, flush=True)"""
    lines = under_run(sys.executable, "-c", code, **ON_CPU).stdout.splitlines()
    assert [x for x in lines if "Sgemm" not in x] == ["0 14.0", "99 14.0"]


def steps_of(result):
    """For each step of a program, the functions that were served, with their back ends."""
    _, *parts = re.split(r"(?m)^step (.*)\n", result.stderr)
    return dict(zip(parts[::2], map(logged, parts[1::2]), strict=True))


def assert_served_as_named(steps, backend):
    assert steps
    for name, calls in steps.items():
        assert {x for _, x in calls} == ({backend} if name.startswith("served") else set()), name


def run_job(job, backend, on_cpu, request):
    own = request.getfixturevalue("nvidias_path") if backend == "cuda" else on_cpu
    paths = ":".join([str(ROOT / "tests"), *sys.path])
    command = *RUN, sys.executable, PROGRAMS / "preloaded.py", job, own
    return steps_of(execute(*command, BLASGPU_LOG=1, PYTHONPATH=paths, **machine_for(backend)))


def test_level_3_in_every_form(backend, request):
    steps = run_job("level_3", backend, OUR_PATH, request)
    for routine in (x for x in SERVED if x.level == 3):
        name = f"cublas{routine.name.capitalize()}"
        assert set(steps[routine.name]) == {(name + x, backend) for x in ("", "_v2", "_v2_64")}


def test_the_legacy_interface_keeps_its_stream(gpu, request):
    assert run_job("legacy_stream", gpu, None, request) == {"legacy": [("cublasDgemm", gpu)] * 4}


def test_batches(backend, request):
    steps = run_job("batches", backend, OUR_PATH, request)
    assert len(steps) == 4
    assert all(calls == [(f"cublas{name}", backend)] for name, calls in steps.items())


@pytest.mark.parametrize("job", ["choices", "lt"])
def test_what_is_served_and_what_is_not(backend, built, job, request):
    assert_served_as_named(run_job(job, backend, built / "libcublas.so.13", request), backend)


def in_torch(program, *prefix, **variables):
    if not importlib.util.find_spec("torch"):
        pytest.skip("needs PyTorch")
    return execute(*prefix, sys.executable, PROGRAMS / program, BLASGPU_LOG=1, **variables)


def test_pytorch(gpu):
    ours, alone = in_torch("in_torch.py", *RUN), in_torch("in_torch.py")
    steps = steps_of(ours)
    assert_served_as_named(steps, gpu)
    assert steps["served layer"] == [("cublasLtMatmul", gpu)]
    assert len(steps["served streams and threads"]) == 24
    assert len(steps["served capture"]) == 23
    losses, expected = json.loads(ours.stdout), json.loads(alone.stdout)
    assert expected[0][-1] < 0.98 * expected[0][0]
    np.testing.assert_allclose(losses, expected, rtol=1e-6)


@pytest.mark.parametrize("backend", ["cpu", "auto"])
def test_an_allocation_that_fails_is_tried_again_once_a_call_has_been_served(built, backend):
    code = f"""import ctypes as c
driver, found = c.CDLL('{built}/libcublas.so.13'), c.c_void_p()
def find(get_address, name):
    assert get_address(name, c.byref(found), 13000, 0, None) == 0
    return c.CFUNCTYPE(c.c_int)(found.value)
get_address = find(driver.cuGetProcAddress_v2, b'cuGetProcAddress')
allocate, other = find(get_address, b'cuMemAlloc'), find(get_address, b'cuInit')
def attempts(function):
    count = c.c_int(); assert function(c.byref(count)) == 2; return count.value
before = attempts(allocate)
c.PyDLL('{built}/plugin13.so').multiply(3, 0)
print(before, attempts(allocate), attempts(other))"""
    result = under_run(sys.executable, "-c", code, BLASGPU_BACKEND=backend, **NO_GPU)
    assert result.stdout.splitlines()[-1] == ("1 2 1" if backend == "cpu" else "1 1 1")


def test_dlsym_still_searches_from_its_caller(tmp_path):
    """Of two libraries that both have `which`, the first asks for the next one's."""
    (tmp_path / "which.c").write_text("""#include <dlfcn.h>
int which(void) { return WHICH; }
int ask(void *handle) { return ((int (*)(void))dlsym(handle, "which"))(); }""")
    build = *CC, "-shared", "-fPIC", tmp_path / "which.c", "-Wl,--no-as-needed", "-ldl"
    execute(*build, "-DWHICH=2", "-o", tmp_path / "second.so")
    execute(*build, "-DWHICH=1", tmp_path / "second.so", "-o", tmp_path / "first.so")
    code = f"""import ctypes as c
ask = c.CDLL('{tmp_path}/first.so').ask
print(ask(None), ask(c.c_void_p(-1)))"""
    assert under_run(sys.executable, "-c", code).stdout.split() == ["1", "2"]


@pytest.mark.parametrize("allocator", ["torch", "expandable", "async", "cupy", "unpooled"])
def test_a_framework_gets_all_of_the_memory(whole_gpu, allocator):
    result = in_torch("full_gpu.py", *RUN, ALLOCATOR=allocator)
    assert_served_as_named(steps_of(result), whole_gpu)


def test_cupy(gpu):
    if not importlib.util.find_spec("cupy"):
        pytest.skip("needs CuPy")
    code = """import cupy as cp, numpy as np
values = np.random.default_rng(0).integers(-3, 4, (3, 2048, 2048))
x = cp.asarray(values.astype('f'))
exact = values[:, :2].astype(float) @ values[0]
for found in (x[1] @ x[0])[None], x[1:] @ x[0], x[1:] @ x[[0, 0]]:
    assert np.array_equal(found[0, :2].get(), exact[1])"""
    served = logged(under_run(sys.executable, "-c", code).stderr)
    assert [backend for _, backend in served] == [gpu] * 3
