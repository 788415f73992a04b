"""The scripts in matlab_examples tell the truth about the result, and about where they ran."""

import re
from pathlib import Path

import pytest
from c.installation import NO_GPU

EXAMPLES = Path(__file__).resolve().parents[2] / "matlab_examples"


def test_demo_checks_and_times_the_main_job(octave, gateway, backend):
    output = octave("sgemm_demo", gateway, EXAMPLES, BLASGPU_BACKEND=backend).stdout

    assert re.search(rf"kernel +{backend} sgemm", output)
    assert 0 < float(re.search(r"scaled error +(\S+)", output)[1]) < 1e-6
    assert float(re.search(r"best of 3 +(\S+) ms", output)[1]) > 0
    where = {"cpu": "on the CPU, because the backend setting", "cuda": "on the GPU: "}
    assert where[backend] in output


def test_demo_says_why_there_is_no_gpu(octave, gateway):
    output = octave("sgemm_demo", gateway, EXAMPLES, **NO_GPU).stdout
    assert re.search(r"ran on the CPU, because there is no usable GPU: \w", output)


@pytest.mark.parametrize("result", ["C", "NaN(size(C))"])
def test_demo_fails_on_a_wrong_result(octave, tmp_path, result):
    (tmp_path / "sgemm_cu.m").write_text(
        f"function D = sgemm_cu(~, ~, ~, ~, ~, ~, C)\n    D = {result};\nend\n"
    )
    outcome = octave("sgemm_demo", tmp_path, EXAMPLES, check=False)
    assert outcome.returncode != 0
    assert "Wrong result" in outcome.stderr
    assert "correct" not in outcome.stdout


def test_demo_says_how_to_build_the_gateway(octave):
    outcome = octave("sgemm_demo", EXAMPLES, check=False)
    assert outcome.returncode != 0
    assert "pyblasgpu mex --out" in outcome.stderr


def test_least_squares_demo(octave, gateway, backend):
    output = octave("least_squares_demo", gateway, EXAMPLES, BLASGPU_BACKEND=backend).stdout
    assert output.startswith(f"The fit leaves 0.01 of noise in each sample ({backend} dsyrk ")


def test_kernel_demo(octave, gateway, backend):
    output = octave("kernel_demo", gateway, EXAMPLES, BLASGPU_BACKEND=backend).stdout
    pattern = rf"error is (\S+), and a share of (\S+) fell back \({backend} sgemm "
    error, share = map(float, re.search(pattern, output).groups())
    assert 0 < error < 32 * 2**-24 and share < 1e-3


def test_pages_demo(octave, gateway, backend):
    output = octave("pages_demo", gateway, EXAMPLES, BLASGPU_BACKEND=backend).stdout
    assert output.startswith(f"The mean chance of a flip is 0.500 ({backend} zgemm ")


def test_conjugate_gradients_demo(octave, gateway, backend):
    output = octave("conjugate_gradients_demo", gateway, EXAMPLES, BLASGPU_BACKEND=backend).stdout
    found = re.findall(rf"(\d+) iterations leave a residual of (\S+) \({backend} ", output)
    assert len(found) == 2
    assert all(10 < int(count) < 200 and float(residual) < 1e-9 for count, residual in found)


def test_nmf_demo(octave, gateway, backend):
    output = octave("nmf_demo", gateway, EXAMPLES, BLASGPU_BACKEND=backend).stdout
    before, after = re.search(rf"from (\S+) to (\S+) \({backend} ", output).groups()
    assert float(after) < 0.1 < 1 < float(before)


def test_gaussian_process_demo(octave, gateway, backend):
    output = octave("gaussian_process_demo", gateway, EXAMPLES, BLASGPU_BACKEND=backend).stdout
    assert re.match(rf"The noise of 0.1 falls to 0.0[0-3]\d \({backend} dpotrf ", output)
