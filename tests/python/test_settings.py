"""info, options, and the package's public names."""

import builtins
from concurrent.futures import ThreadPoolExecutor

import pytest
from c.installation import NO_GPU
from python.helpers import SMALL, TUNED, assert_product, factors, output_of, run_python

import pyblasgpu
from pyblasgpu import BlasGpuError, info, matmul, options
from pyblasgpu._core.library import DEFAULT_CONTEXT, lib


def settings():
    return info()["settings"]


def test_info(backend):
    facts = info()
    assert list(facts) == [
        "version",
        "backend",
        "cpu_library",
        "gpu_problem",
        "devices",
        "opencl_problem",
        "opencl_devices",
        "settings",
        "tuning",
    ]
    assert (facts["version"], facts["backend"]) == (pyblasgpu.__version__, backend)
    assert "OpenBLAS" in facts["cpu_library"]
    assert facts["gpu_problem"] or facts["devices"]
    for device in facts["devices"]:
        assert device["name"] and device["memory_bytes"] > 2**28 and device["multiprocessors"] > 0


def test_options_set_every_setting_and_restore_it():
    before = settings()
    with options(
        backend=" CPU ",
        accuracy="strict",
        kernels="portable",
        memory_limit="2M",
        log=True,
        device=0,
        threads=3,
        openblas="bundled",
    ):
        assert settings() == {
            "backend": "cpu",
            "accuracy": "strict",
            "kernels": "portable",
            "memory_limit": str(2 * 2**20),
            "log": "1",
            "device": "0",
            "threads": "3",
            "openblas": "bundled",
            "opencl_device": "auto",
            "tuning": "auto",
        }
    assert settings() == before


@pytest.mark.parametrize("limit", ["1.5G", "1536 MiB", "'1.5gb'\r", 1.5 * 2**30])
def test_options_read_values_as_the_variables_do(limit):
    with options(memory_limit=limit, log="On"):
        assert (settings()["memory_limit"], settings()["log"]) == (str(3 * 2**29), "1")


def test_options_nest_and_survive_exceptions():
    with options(accuracy="strict", memory_limit=1000):
        outer = settings()
        with pytest.raises(KeyError), options(accuracy="fast", memory_limit=None):
            assert settings() == {**outer, "accuracy": "fast"}
            raise KeyError
        assert settings() == outer


@pytest.mark.parametrize(
    ("bad", "error", "message"),
    [
        ({"kernels": "best"}, ValueError, "kernels.*best.*auto, portable, sm80 or sm86"),
        ({"memory_limit": -1}, ValueError, "memory_limit.*-1"),
        ({"log": "1\0"}, ValueError, "log.*NUL"),
        ({"device": 0.5}, TypeError, "device must be a string or an integer"),
        ({"threads": -2}, ValueError, "threads.*-2"),
        ({"speed": "high"}, TypeError, "speed"),
    ],
)
def test_a_bad_option_changes_nothing(bad, error, message):
    before = settings()
    with pytest.raises(error, match=message), options(accuracy="fast", **bad):
        pytest.fail("the block ran")
    assert settings() == before


def test_an_error_names_no_c_function():
    process = run_python("-m", "pyblasgpu", "info", BLASGPU_BACKEND="banana")
    assert 'BLASGPU_BACKEND is "banana"' in process.stderr and "blasgpu_" not in process.stderr
    with pytest.raises(MemoryError, match=r"^out of \w* ?memory"):
        pyblasgpu.zeros(2**50)


def test_options_belong_to_one_thread():
    before = settings()
    with options(accuracy="fast"), ThreadPoolExecutor(1) as pool:
        assert pool.submit(settings).result() == before


@pytest.mark.opencl
def test_the_core_names_the_last_back_end(backend):
    with ThreadPoolExecutor(1) as pool:
        before = pool.submit(lib.blasgpu_last_backend, DEFAULT_CONTEXT).result()
    assert before == lib.BLASGPU_BACKEND_AUTO
    matmul(*factors(*SMALL))
    expected = getattr(lib, f"BLASGPU_BACKEND_{backend.upper()}")
    assert lib.blasgpu_last_backend(DEFAULT_CONTEXT) == expected


def test_log_prints_each_call(backend, capfd):
    with options(log=True):
        matmul(*factors(*SMALL))
    (line,) = capfd.readouterr().err.splitlines()
    assert pyblasgpu.last_kernel() in line


@pytest.mark.parametrize("setting", [{"accuracy": "strict"}, {"kernels": "portable"}])
def test_settings_that_choose_the_fma_kernel(gpu, setting):
    a, b = factors(*TUNED)
    with options(**setting):
        assert_product(matmul(a, b), a, b)
    assert pyblasgpu.last_kernel().startswith("cuda sgemm fma")


def test_a_named_back_end_never_falls_back():
    with options(backend="opencl", opencl_device=999), pytest.raises(BlasGpuError, match="opencl"):
        matmul(*factors(*SMALL))


def test_without_a_gpu_the_same_script_runs_on_the_cpu():
    script = """
import numpy as np, pyblasgpu as gpu
a = gpu.asarray(np.ones((1024, 1024), np.float32))
print(gpu.matmul(a, a).get().max(), gpu.last_kernel(), gpu.last_fallback(), gpu.workspace_size())
gpu.release_workspace()
gpu.synchronize()
"""
    process = run_python("-c", script, BLASGPU_BACKEND="auto", **NO_GPU)
    assert output_of(process) == "1024.0 cpu sgemm openblas 0.0 0\n"


@pytest.mark.parametrize("module", [pyblasgpu, pyblasgpu.blas])
def test_every_public_name_is_declared(module):
    public = {name for name in vars(module) if not name.startswith("_")}
    # `import *` must work without Dask, so that module appears only once it is imported.
    # It must not hide Python's own names either, such as its module `random`.
    declared = {name for name in module.__all__ if not name.startswith("__")}
    assert public - {"dask", "random", *dir(builtins)} == declared


def test_importing_needs_only_numpy_and_cffi():
    script = "import sys, pyblasgpu._cli; print(*{name.split('.')[0] for name in sys.modules})"
    loaded = set(output_of(run_python("-c", script)).split())
    assert "cffi" in loaded and not loaded & {"scipy", "matplotlib", "cupy", "torch", "ml_dtypes"}
