"""The default back end's choice between the CPU and the GPU."""

import subprocess

import numpy as np
import pytest
from python.helpers import (
    assert_product,
    assert_ran,
    factors,
    needs_c_compiler,
    output_of,
    run_python,
)

from pyblasgpu import asarray, matmul, options

SMALL_CALLS = """
import numpy as np
import pyblasgpu

def has_driver():
    with open("/proc/self/maps") as maps:
        return "libcuda.so" in maps.read()

for n in (1, 8, 128):
    x = np.ones((n, n), np.float32)
    with pyblasgpu.options(threads=2), pyblasgpu.progress(lambda done: None):
        pyblasgpu.matmul(x[None, ::-1], x.astype(">f4"), np.empty((1, n, n)))
    pyblasgpu.matmul(x, x)
    pyblasgpu.blas.sgemm(1, x, x, 1, x)
    print(pyblasgpu.last_kernel(), *pyblasgpu.last_transfer(), has_driver())
x = np.ones((1500, 1500), np.float32)
pyblasgpu.matmul(x, x)
print(has_driver())
"""


def assert_only_a_large_call_loads_the_driver(**variables):
    process = run_python("-c", SMALL_CALLS, BLASGPU_BACKEND="auto", **variables)
    assert output_of(process) == "cpu sgemm openblas 0 0 0 False\n" * 3 + "True\n"


def test_small_calls_never_load_the_driver(gpu):
    assert_only_a_large_call_loads_the_driver()


@needs_c_compiler
def test_small_calls_never_load_a_stand_in_for_the_driver(tmp_path):
    command = ["cc", "-shared", "-Wl,-z,nodelete", "-xc", "-", "-o", tmp_path / "libcuda.so.1"]
    subprocess.run(command, input=b"int nothing;", check=True)
    assert_only_a_large_call_loads_the_driver(LD_LIBRARY_PATH=str(tmp_path))


@pytest.mark.parametrize(
    ("sizes", "expected"),
    [
        ((8, 8, 8), "cpu"),
        ((128, 128, 128), "cpu"),
        ((1024, 1024, 1024), "cuda"),
        ((2048, 2048, 2048), "cuda"),
    ],
    ids=str,
)
def test_size_decides_for_host_arrays(gpu, sizes, expected):
    a, b = factors(*sizes)
    with options(backend="auto"):
        assert_product(matmul(a, b), a, b)
    assert_ran(expected, sizes)


def test_a_device_operand_keeps_even_a_tiny_product_on_the_gpu(gpu):
    a, b = factors(2, 2, 2)
    with options(backend="auto"):
        assert_product(matmul(asarray(a), b, np.empty((2, 2), np.float32)), a, b)
    assert_ran(gpu)
