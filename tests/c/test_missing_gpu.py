"""With no driver, an old one or a hidden GPU, auto uses the CPU, and cuda says why it cannot."""

import pytest
from c.installation import HERE, NO_GPU, NO_OPENCL, execute

import pyblasgpu

ON_CPU = ["1024", "cpu sgemm openblas"]
TOO_OLD = "the NVIDIA driver supports CUDA 11.4, but this build needs"


@pytest.fixture
def calls(packaged):
    """Returns the result, the kernel or error, and the warning of each of two calls."""

    def run(**variables):
        program = packaged.standalone(HERE / "tools" / "missing_gpu.c")
        result = execute(program, OPENBLAS_NUM_THREADS=1, **variables)
        assert result.stderr == ""
        return [line.split("|") for line in result.stdout.splitlines()]

    return run


def assert_refused(calls, cause):
    assert len(calls) == 2
    for result, error, warning in calls:
        assert (result, warning) == ("0", "")
        assert cause in error


def test_an_old_driver_gets_one_warning(calls, old_driver):
    first, second = calls(**old_driver)
    assert first[:2] == ON_CPU and TOO_OLD in first[2]
    assert second == [*ON_CPU, ""]
    assert_refused(calls(BLASGPU_BACKEND="cuda", **old_driver), TOO_OLD)


@pytest.mark.parametrize("choice", [{"BLASGPU_BACKEND": "cpu"}, {"CUDA_VISIBLE_DEVICES": ""}])
def test_a_user_who_chose_the_cpu_gets_none(calls, old_driver, choice):
    assert calls(**choice, **old_driver) == [[*ON_CPU, ""]] * 2


def test_no_driver(calls):
    if "no NVIDIA driver" not in pyblasgpu.info()["gpu_problem"]:
        pytest.skip("needs a machine with no NVIDIA driver")
    assert [call[:2] for call in calls(**NO_OPENCL)] == [ON_CPU] * 2
    assert_refused(calls(BLASGPU_BACKEND="cuda"), "no NVIDIA driver is installed")


def test_a_hidden_gpu(calls, gpu):
    assert calls(**NO_GPU) == [[*ON_CPU, ""]] * 2
    assert_refused(calls(CUDA_VISIBLE_DEVICES="", BLASGPU_BACKEND=gpu), "CUDA_VISIBLE_DEVICES")
