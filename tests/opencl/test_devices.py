"""Which device serves, and what happens without one. Each case is a new process on PoCL."""

import os
import textwrap
from pathlib import Path

import pytest
from python.helpers import ROOT, assert_fails_in_one_line, output_of, run_command, run_python

import pyblasgpu

POCL = Path("/etc/OpenCL/vendors/pocl.icd")
START = """
import os, numpy as np, pytest, pyblasgpu
from opencl.driver import GPU, pose, replaced
from pyblasgpu import BlasGpuError, blas, last_kernel, matmul, options
from python.helpers import assert_product, factors

def side_of_product(n, dtype="float32"):
    a, b = factors(n, n, n, dtype)
    assert_product(matmul(a, b), a, b, compute=dtype)
    return last_kernel().split()[0]

def assert_refused(message, dtype="float32"):
    out = np.full((2, 2), 7, dtype)
    with pytest.raises(BlasGpuError, match=message):
        matmul(*factors(2, 2, 3, dtype), out)
    assert (out == 7).all()
"""


@pytest.fixture
def variables(opencl):
    if not POCL.exists():
        pytest.skip("needs PoCL (Debian: pocl-opencl-icd)")
    return {
        "OCL_ICD_VENDORS": str(POCL),
        "CUDA_VISIBLE_DEVICES": "",
        "OPENBLAS_NUM_THREADS": "1",
        "BLASGPU_BACKEND": "auto",
    }


@pytest.fixture
def run(variables):
    def run_script(script, **others):
        code = START + textwrap.dedent(script)
        return output_of(run_python("-c", code, cwd=ROOT / "tests", **variables | others))

    return run_script


def test_info_lists_every_device_of_every_platform(variables, tmp_path):
    for name in ("first", "second"):
        (tmp_path / f"{name}.icd").write_text(POCL.read_text())
    (tmp_path / "broken.icd").write_text("no-such-driver.so\n")
    variables |= {"OCL_ICD_VENDORS": str(tmp_path), "POCL_DEVICES": "basic pthread"}
    rows = [
        row for row in output_of(run_command("info", **variables)).splitlines() if "(cpu)" in row
    ]
    assert [row.split()[:2] for row in rows] == [["OpenCL", str(i)] for i in range(4)]
    assert all("with double precision, on Portable Computing Language" in row for row in rows)


def test_the_setting_selects_a_device_and_the_default_is_the_fastest_gpu(run):
    script = """
        posed = pose({}, {"kind": GPU, "doubles": 0, "units": 99}, {"kind": GPU, "units": 9})
        assert [device["kind"] for device in posed["opencl_devices"]] == ["cpu", "gpu", "gpu"]
        with options(backend="opencl"):
            assert_refused("has no double precision", "float64")
            with options(opencl_device=1):
                assert_refused("has no double precision", "complex128")
                assert side_of_product(5) == "opencl"
            with options(opencl_device=0):
                assert side_of_product(5, "float64") == "opencl"
            with options(opencl_device=3):
                assert_refused("opencl_device is 3, and must be below .* devices, 3")
        """
    run(script, POCL_DEVICES="pthread pthread pthread")


def test_auto_never_takes_a_cpu_device(run):
    run("""
        assert pose({"units": 1000})["backend"] == "cpu"
        for choice in ("auto", 0):
            with options(opencl_device=choice):
                assert side_of_product(1500) == "cpu"
        """)


def test_auto_gives_a_gpu_large_level_3_in_the_precisions_that_it_has(run):
    script = """
        assert pose({"kind": GPU, "units": 1000, "doubles": 0})["backend"] == "opencl"
        assert side_of_product(1500) == "opencl"
        assert side_of_product(100) == side_of_product(1500, "float64") == "cpu"
        a = np.ones((1500, 1500), np.float32)
        assert (blas.ssyrk(1, a)[0] == 1500).all() and last_kernel() == "opencl ssyrk clblast"
        assert (blas.sgemv(1, a, a[0]) == 1500).all() and last_kernel().startswith("cpu sgemv")
        with options(memory_limit=100):
            assert side_of_product(1500) == "cpu" and "low memory" in last_kernel()
        """
    run(script, BLASGPU_OPENCL_DEVICE="0")


def test_auto_gives_no_floats_to_a_gpu_that_flushes_subnormals(run):
    script = """
        pose({"kind": GPU, "units": 10000, "floats": 6})
        assert [side_of_product(1000, name) for name in ("float32", "float64")] == ["cpu", "opencl"]
        """
    run(script, BLASGPU_OPENCL_DEVICE="0")


def test_auto_says_why_it_takes_opencl_in_place_of_cuda(run, old_driver):
    script = """
        import warnings
        pose({"kind": GPU, "units": 1000})
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            assert side_of_product(1500) == side_of_product(1500) == "opencl"
        print(*[warning.message for warning in caught], sep="\\n")
        """
    shown = {"OCL_ICD_VENDORS": str(POCL), "CUDA_VISIBLE_DEVICES": "0"}
    (warning,) = run(script, BLASGPU_OPENCL_DEVICE="0", **old_driver | shown).splitlines()
    assert "runs on OpenCL and the CPU: the NVIDIA driver supports CUDA 11.4" in warning


def test_auto_keeps_the_cpu_beside_a_weak_gpu(run):
    script = 'pose({"kind": GPU, "units": 0}); assert side_of_product(1500) == "cpu"'
    run(script, BLASGPU_OPENCL_DEVICE="0")


def test_tune_finds_a_gpus_crossover_and_auto_obeys_it(run, tmp_path):
    script = """
        from pathlib import Path
        from pyblasgpu import _cli
        pose({"kind": GPU, "units": 1, "doubles": 0})
        file = Path(pyblasgpu.info()["tuning"]["path"])
        assert _cli.main(["tune", "--seconds", "0.01"]) == 0
        text = file.read_text()
        assert text.endswith("]\\ncrossover s = default\\ncrossover c = default\\n")
        file.write_text(text.replace("s = default", "s = 200"))
        assert side_of_product(200) == "cpu"
        with options(tuning="auto"):
            assert [side_of_product(n) for n in (150, 200)] == ["cpu", "opencl"]
        """
    run(script, BLASGPU_OPENCL_DEVICE="0", XDG_CONFIG_HOME=str(tmp_path))


def test_tune_refuses_a_cpu_device(variables):
    process = run_command("tune", **variables | {"BLASGPU_BACKEND": "opencl"})
    assert_fails_in_one_line(process, "nothing to tune", "is no GPU")


def test_no_buffer_is_larger_than_the_device_allows(run):
    script = """
        pose({"largest_buffer": 2**18})
        sizes = []
        def create(real, context, flags, size, *rest):
            sizes.append(size)
            return real(context, flags, size, *rest)
        with replaced("CreateBuffer", create):
            assert side_of_product(700) == "opencl" and last_kernel().endswith("(streamed)")
        assert 2**16 < max(sizes) <= 2**18
        """
    run(script, BLASGPU_BACKEND="opencl")


@pytest.mark.parametrize(
    ("library", "remedy"),
    [("libclblast.so.1", "libclblast1"), ("libOpenCL.so.1", "ocl-icd-libopencl1")],
)
def test_a_missing_library_is_named_and_the_rest_works(run, tmp_path, library, remedy):
    (tmp_path / library).write_text("not a library")
    script = f"""
        assert "{remedy}" in pyblasgpu.info()["opencl_problem"]
        assert side_of_product(1500) == "cpu"
        with options(backend="opencl"):
            assert_refused("cannot be loaded .*{library}.*install .*{remedy}")
            assert pyblasgpu.info()["backend"] == "none"
        """
    run(script, LD_LIBRARY_PATH=str(tmp_path), BLASGPU_OPENCL_DEVICE="0")


def test_a_missing_driver_is_named(run, variables, tmp_path):
    nothing = {"OCL_ICD_VENDORS": str(tmp_path), "BLASGPU_BACKEND": "opencl"}
    run('assert_refused("no OpenCL platform has a device: install")', **nothing)
    assert_fails_in_one_line(run_command("run", "--", "true", **variables | nothing), "no OpenCL")


def test_a_forked_child_gets_an_error_or_the_cpu(run):
    script = """
        import sys
        pose({"kind": GPU, "units": 1000})
        assert side_of_product(1500) == "opencl"
        if os.fork() == 0:
            assert side_of_product(1500) == "cpu"
            with options(backend="opencl"):
                assert_refused("forked after OpenCL had started")
            sys.exit()
        assert os.wait()[1] == 0 and side_of_product(1500) == "opencl"
        """
    run(script, BLASGPU_OPENCL_DEVICE="0")


def test_auto_loads_no_driver_on_a_machine_without_a_gpu(run):
    if any(map(os.path.exists, ["/dev/dri", "/dev/kfd", "/dev/mali0"])):
        pytest.skip("needs a machine without a GPU")
    run("""
        assert side_of_product(1500) == "cpu"
        assert "libOpenCL" not in open("/proc/self/maps").read()
        pyblasgpu.info()
        assert "libOpenCL" in open("/proc/self/maps").read()
        """)


def test_the_device_is_described(opencl):
    for device in pyblasgpu.info()["opencl_devices"]:
        assert device["kind"] in ("gpu", "cpu", "other") and device["memory_bytes"] > 2**20
        assert "unknown" not in (device["name"], device["platform"])


def test_burn_refuses_it(variables):
    burn = run_command("burn", **variables | {"BLASGPU_BACKEND": "opencl"})
    assert_fails_in_one_line(burn, "opencl back end cannot be burnt")
