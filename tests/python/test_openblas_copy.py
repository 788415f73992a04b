"""Which copy of OpenBLAS serves the CPU: the bundled one, or the one in NumPy's wheel."""

import json
from pathlib import Path

import pytest
from python.helpers import assert_product, factors, output_of, run_python

from pyblasgpu import info, last_kernel, matmul, options

# Prints the copies that are mapped after a small product, and what the library says of its own.
COPIES = """
import json, re
from pathlib import Path
import numpy as np, pyblasgpu

x = np.ones((100, 100), np.float32)
assert (pyblasgpu.matmul(x, x) == 100).all() and pyblasgpu.last_kernel() == "cpu sgemm openblas"
copies = set(re.findall(r"/\\S*/libscipy_openblas64_\\S*", Path("/proc/self/maps").read_text()))
print(json.dumps([len(copies), "shared with NumPy" in pyblasgpu.info()["cpu_library"]]))
"""
SHARED, BOTH = [1, True], [2, False]


@pytest.fixture(autouse=True)
def numpy_has_a_copy():
    if "libscipy_openblas64_-" not in Path("/proc/self/maps").read_text():
        pytest.skip("needs a wheel of NumPy 2 from PyPI")


def copies(**variables):
    return json.loads(output_of(run_python("-c", COPIES, BLASGPU_BACKEND="auto", **variables)))


def test_numpys_is_the_default():
    assert copies() == SHARED


@pytest.mark.parametrize("name", ["auto", "bundled"])
def test_threadpoolctl_limits_it_from_the_first_call(name):
    pytest.importorskip("threadpoolctl")
    code = """if True:
        import numpy as np, pyblasgpu, threadpoolctl
        with threadpoolctl.threadpool_limits(1):
            pyblasgpu.matmul(np.ones((200, 200)), np.ones((200, 200)))
            print(*(pool["num_threads"] for pool in threadpoolctl.threadpool_info()))"""
    limits = output_of(run_python("-c", code, BLASGPU_BACKEND="cpu", BLASGPU_OPENBLAS=name))
    assert limits.split() == ["1"] * (1 if name == "auto" else 2)


@pytest.mark.parametrize(("name", "expected"), [("numpy", SHARED), ("bundled", BOTH)])
def test_either_can_be_named(name, expected):
    assert copies(BLASGPU_OPENBLAS=name) == expected


@pytest.mark.parametrize("sizes", [(301, 203, 405), (301, 1, 405), (1, 203, 405)], ids=str)
def test_one_process_can_use_both(sizes):
    a, b = factors(*sizes)
    for name in ("numpy", "bundled", "numpy"):
        with options(backend="cpu", openblas=name):
            assert_product(matmul(a, b), a, b)
            assert last_kernel() == "cpu sgemm openblas"
            assert ("shared with NumPy" in info()["cpu_library"]) == (name == "numpy")
