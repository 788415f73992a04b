"""One warning when `auto` turns to the CPU because the GPU is unusable, and none otherwise."""

import json

import pytest
from python.helpers import output_of, run_python

import pyblasgpu

# The warning comes once in a process, so each road gets a child. The parent never looks for a GPU.
ROADS = """
import json, os, sys, warnings
import numpy as np
import pyblasgpu
from pyblasgpu import *

def after_a_call_on_the_cpu(call):
    with options(backend="cpu"):
        call()
    call()

def on_the_cpu_after_a_query():
    info()
    with options(backend="cpu"):
        matmul(a, a), zeros(3)

a, large = np.ones((500, 500), "D", "F"), np.ones((700, 700), "D")
for road in sys.argv[1:]:
    if os.fork() == 0:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            for _ in range(2):
                eval(compile(road, "the caller", "eval"))
        said = [(x.category.__name__, x.filename, str(x.message)) for x in caught]
        print(json.dumps(said), flush=True)
        os._exit(0)
    assert os.wait()[1] == 0
"""
DIRECT = [
    "matmul(a, a)",
    "matmul(large, large)",
    "matmul(a[None], a, out=a.copy()[None])",
    "dot(a, a)",
    "blas.zgemm(1, a, a)",
    "blas.zsyrk(1, a)",
    "blas.ztrmm(1, large, large)",
    "asarray([1.0])",
    "zeros(3)",
    "empty(3)",
    "pinned_empty(3)",
    "as_pinned([1.0])",
    "(info(), zeros(3))",
]
REPEATED = [f"after_a_call_on_the_cpu(lambda: {call})" for call in (DIRECT[0], DIRECT[4])]
A_FEW = ["matmul(a, a)", "zeros(3)"]


def warnings_on(roads, **variables):
    # With one thread, the GPU would be the faster side at these sizes on any machine.
    usual = {"BLASGPU_BACKEND": "auto", "CUDA_VISIBLE_DEVICES": "0", "OPENBLAS_NUM_THREADS": "1"}
    process = run_python("-c", ROADS, *roads, **usual | variables)
    assert process.stderr == ""
    return dict(zip(roads, map(json.loads, output_of(process).splitlines()), strict=True))


def test_every_road_warns_once_at_the_callers_line(old_driver):
    for road, said in warnings_on(DIRECT + REPEATED, **old_driver).items():
        assert [warning[:2] for warning in said] == [["RuntimeWarning", "the caller"]], road
        assert "supports CUDA 11.4" in said[0][2] and "BLASGPU_BACKEND=cpu" in said[0][2]


def test_calls_that_need_no_gpu_do_not_warn(old_driver):
    roads = ["matmul(a[:99, :99], a[:99, :99])", "norm(a)", "info()", "on_the_cpu_after_a_query()"]
    assert not any(warnings_on(roads, **old_driver).values())


@pytest.mark.parametrize("choice", [{"BLASGPU_BACKEND": "cpu"}, {"CUDA_VISIBLE_DEVICES": ""}])
def test_choosing_the_cpu_turns_it_off(old_driver, choice):
    assert not any(warnings_on(A_FEW, **old_driver, **choice).values())


def test_a_usable_gpu_does_not_warn(gpu):
    assert not any(warnings_on(A_FEW).values())


def test_a_child_that_lost_cuda_warns_and_leaves_opencl_alone(gpu):
    script = """
import os, numpy as np, pyblasgpu
a = np.ones((1500, 1500), np.float32)
pyblasgpu.matmul(a, a)
if os.fork() == 0:
    print(pyblasgpu.matmul(a, a)[0, 0], pyblasgpu.last_kernel())
    print("libclblast" in open("/proc/self/maps").read(), flush=True)
    os._exit(0)
assert os.wait()[1] == 0
"""
    process = run_python("-c", script, BLASGPU_BACKEND="auto", OPENBLAS_NUM_THREADS="1")
    assert output_of(process) == "1500.0 cpu sgemm openblas\nFalse\n"
    assert "runs on the CPU: this process was forked" in process.stderr


def test_a_machine_without_a_gpu_does_not_warn():
    if "no NVIDIA driver" not in pyblasgpu.info()["gpu_problem"]:
        pytest.skip("needs a machine without an NVIDIA driver")
    assert not any(warnings_on(A_FEW).values())
