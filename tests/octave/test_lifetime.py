"""What lasts between calls, and how a session starts and ends."""

import pytest
from c.installation import NO_GPU

import pyblasgpu

PRODUCT = "C = sgemm_cu(0, 0, 1, 0, ones(1024), ones(1024)); assert(all(C(:) == 1024));"
REPORT = "s = blasgpu.options(); fprintf('%s|%s\\n', s.memory_limit, blasgpu.last_kernel());"


def test_state_survives_every_kind_of_clear(octave, each_gateway, backend):
    clears = ["clear all;", "clear functions;", "clear classes;", "cd('..'); rehash();"]
    clears.append("p = getenv('FOLDER'); rmpath(p); clear all; addpath(getenv('FOLDER'));")
    code = REPORT + "blasgpu.options('memory_limit', '3G');" + PRODUCT + REPORT
    code += "".join(clear + REPORT + PRODUCT for clear in clears) + "clear all;"

    result = octave(code, each_gateway, BLASGPU_BACKEND=backend, FOLDER=each_gateway)

    at_start, after_call, *after_clears = result.stdout.splitlines()
    limit, kernel = after_call.split("|")
    assert at_start == "none|"
    assert limit != "none"
    assert kernel.startswith(f"{backend} sgemm")
    assert after_clears == [after_call] * len(clears)
    assert result.stderr == ""


def test_an_unlocked_gateway_cleans_up_and_starts_afresh(octave, classdef_gateway, backend):
    one_life = "blasgpu.options('memory_limit', '3G');" + PRODUCT
    one_life += "munlock('blasgpu.internal.gateway'); clear all;" + REPORT
    result = octave(one_life * 2 + PRODUCT, classdef_gateway, BLASGPU_BACKEND=backend)
    assert (result.stdout, result.stderr) == ("none|\n" * 2, "")


@pytest.mark.parametrize(
    "entry", ["addpath(getenv('FOLDER'))", "cd(getenv('FOLDER')); blasgpu.synchronize()"]
)
def test_one_quiet_step_is_all_the_set_up(octave, gateway, entry):
    code = f"{entry}; disp(gather(trace(ones(2, 'gpuArray')))); disp(numel(who()));"
    result = octave(code, FOLDER=gateway)
    assert (result.stdout, result.stderr) == ("2\n0\n", "")


def test_exit_status_is_the_scripts_own(octave, gateway, backend):
    result = octave(PRODUCT + "exit(7)", gateway, check=False, BLASGPU_BACKEND=backend)
    assert (result.returncode, result.stderr) == (7, "")


def test_a_bad_variable_is_an_error_that_can_be_mended(octave, gateway, backend):
    code = f"""
        try, sgemm_cu(0, 0, 1, 0, 2, 3); catch e, disp(e.identifier); disp(e.message); end
        setenv('BLASGPU_BACKEND', ' {backend.upper()} ');
        disp(sgemm_cu(0, 0, 1, 0, 2, 3)); disp(blasgpu.last_kernel());
    """
    result = octave(code, gateway, BLASGPU_BACKEND="quantum")

    identifier, message, product, kernel = result.stdout.splitlines()
    assert identifier == "blasgpu:value"
    assert "quantum" in message
    assert "cuda" in message
    assert product == "6"
    assert kernel.startswith(f"{backend} sgemm")


def test_a_hidden_gpu_means_the_cpu_or_an_error(octave, gateway):
    code = f"""
        {PRODUCT} disp(blasgpu.last_kernel());
        blasgpu.options('backend', 'cuda');
        try, {PRODUCT} catch e, disp(e.identifier); end
    """
    result = octave(code, gateway, **NO_GPU)
    assert result.stdout.splitlines() == ["cpu sgemm openblas", "blasgpu:backendUnavailable"]


def test_log_writes_one_line_for_each_call(octave, gateway, backend):
    code = PRODUCT + "blasgpu.options('log', true);" + PRODUCT + "disp(blasgpu.last_kernel());"
    result = octave(code, gateway, BLASGPU_BACKEND=backend)
    (line,) = result.stderr.splitlines()
    assert result.stdout.startswith(f"{backend} sgemm")
    assert result.stdout.strip() in line


def test_info_has_the_same_fields_as_in_python(octave, gateway):
    code = """
        s = blasgpu.info(); disp(s.version);
        disp(strjoin(fieldnames(s)')); disp(strjoin(fieldnames(s.settings)'));
    """
    version, fields, settings = octave(code, gateway).stdout.splitlines()
    info = pyblasgpu.info()
    assert version == info["version"]
    assert set(fields.split()) == set(info)
    assert set(settings.split()) == set(info["settings"])


def test_the_cpu_uses_octaves_own_openblas(octave, gateway):
    code = f"{PRODUCT} disp(version('-blas')); s = blasgpu.info(); disp(s.cpu_library);"
    hosts, ours = octave(code, gateway, BLASGPU_BACKEND="cpu").stdout.splitlines()
    if "MAX_THREADS" not in hosts or "USE_OPENMP" in hosts or "Prescott" in hosts:
        pytest.skip(f"needs an Octave on OpenBLAS's own threads, but it has {hosts}")
    description, owner = ours.split(", ")
    assert description in hosts and owner == "shared with the program"
