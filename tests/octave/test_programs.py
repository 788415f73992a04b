"""Whole programs give on device arrays what they give on Octave's own."""

import functools
import re
from pathlib import Path

import pytest
from docs.pages import blocks, routines_in

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
FOLDERS = [ROOT / "matlab_examples" / "programs", HERE / "programs"]
PROGRAMS = [
    path.stem
    for folder in FOLDERS
    for path in sorted(folder.glob("*.m"))
    if path.read_text().startswith("function")
]
TOLERANCES = {"double": 1e-10, "single": 2e-3}
# MATLAB has a gather for host values, which Octave gets only with its own value.
GATHER = "if ~exist('gather'), eval('function X = gather(X), end'); end"
RUN = """
    for name = {%s}
        expected = feval(name{1}, @(x) x, 40);
        for precision = {'double', 'single'}
            fprintf('%%s %%s ', name{1}, precision{1});
            try
                actual = feval(name{1}, @(x) blasgpu.array(cast(x, precision{1})), 40);
                assert(size(actual), size(expected));
                difference = norm(actual - expected, Inf) / norm(expected, Inf);
                fprintf('%%s %%g\\n', class(actual), difference);
            catch failure
                fprintf('failed: %%s, at %%s\\n', failure.message, mat2str([failure.stack.line]));
            end
        end
    end
"""


@functools.cache
def run_all(host, backend):
    return host(GATHER + RUN % ", ".join(map(repr, PROGRAMS)), *FOLDERS, BLASGPU_BACKEND=backend)


@pytest.fixture
def outcome(each_host, backend):
    return run_all(each_host, backend)


@pytest.mark.parametrize("precision", TOLERANCES)
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_gives_the_hosts_result(outcome, name, precision):
    report = re.search(rf"{name} {precision} (.*)", outcome.stdout)[1]
    result_class, _, error = report.partition(" ")
    assert result_class == precision, report
    assert float(error) < TOLERANCES[precision]


def test_only_the_svd_leaves_the_device(outcome):
    assert re.findall(r"(?m)^warning: (\w+)", outcome.stderr) == ["svd"]


def test_a_script_with_probes_runs_unchanged(octave, gateway, backend):
    result = octave("probing_script", gateway, *FOLDERS, BLASGPU_BACKEND=backend)
    device, estimate, points = result.stdout.splitlines()
    assert device.startswith("Using CPU") == (backend != "cuda")
    assert estimate.startswith(("pi is about 3.1 ", "pi is about 3.2 "))

    def is_bounded(c):
        z = c
        return all(abs(z := z * z + c) <= 2 for _ in range(20))

    count = sum(is_bounded(complex(3 * i / 11 - 2, j / 4 - 1)) for i in range(12) for j in range(9))
    assert points == f"Points in the set: {count}"
    assert result.stderr == ""


@pytest.mark.parametrize("call", ["svd(A)", "[U, S, V] = svd(A', 'econ')"])
def test_a_long_svd_starts_with_qr_on_the_device(octave, gateway, backend, call):
    code = f"A = gpuArray(randn(60, 4)); {call};"
    log = octave(code, gateway, BLASGPU_BACKEND=backend, BLASGPU_LOG=1).stderr
    assert "dgeqrf" in routines_in(log, backend)


def test_the_manuals_programs(octave, gateway, backend):
    neighbours, graph = (code for _, code in blocks(ROOT / "docs" / "matlab-arrays.md"))
    code = f"""
        randn('state', 0); {neighbours}
        randn('state', 0); {neighbours.replace("blasgpu.array", "")}
        {graph}
        assert(gather(norm(x)) > 10);  % an eigenvalue's modulus is about sqrt(500)
    """
    output = octave(code, gateway, BLASGPU_BACKEND=backend).stdout
    ours, hosts = re.findall(r"mutual_pairs = (\d+)", output)
    assert ours == hosts != "0"


def test_100000_mixed_operations_leave_memory_flat(octave, gateway, backend):
    code = r"""
        warning('off', 'blasgpu:roundTrip'); A = gpuArray(rand(6));
        for round = 1:5
            for i = 1:500  % of at least 40 operations
                B = exp(-abs(A - A')) .* (A > 0.5) + sqrt(A .^ 2); B(B > 1) = 0; B(end + 1, :) = 1;
                B(1, :) = []; [s, k] = sort(sum(B, 2)); C = [B(k, :), s; max(B), int8(2)];
                x = (B' * B + 9 * eye(6)) \ cumsum(s); h = find(single(C) < mean(x));
                if any(h), y = gather(circshift(x, 1)); end
                e = eig(B + B'); if ~mod(i, 50), try, A(7, 7); end; end
            end
            resident = regexp(fileread('/proc/self/status'), 'VmRSS:\s*(\d+)', 'tokens', 'once');
            held = blasgpu.memory_info();
            fprintf('%d %d %s\n', held.allocated_bytes, held.pool_bytes, resident{1});
        end
    """
    output = octave(code, gateway, BLASGPU_BACKEND=backend).stdout
    _, second, *_, last = ([int(x) for x in line.split()] for line in output.splitlines())
    assert last[:2] == second[:2] and last[2] - second[2] < 500
