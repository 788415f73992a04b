"""The benchmark: its figures must be true, and its verdicts fair."""

import itertools
import json
import math
import subprocess
import sys

import numpy as np
import pytest
from python.helpers import UNIT_ROUNDOFF, assert_fails_in_one_line, needs_c_compiler, run_command

import pyblasgpu
from pyblasgpu import _cli
from pyblasgpu._bench import command, cublas, data, measure, timing
from pyblasgpu._bench.contenders import Job
from pyblasgpu._bench.oracle import Oracle
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.suites import GPU_DIMENSIONS, SUITES, Case
from pyblasgpu._bench.targets import Target

QUICK = ["bench", "--sizes", "48", "--rounds", "1"]

# The three functions that the benchmark calls, as cuBLAS documents them, on host memory.
CUBLAS_STAND_IN = """
int cublasCreate_v2(void **handle) { *handle = handle; return 0; }
int cublasGetVersion_v2(void *handle, int *version) { *version = 130102; return 0; }
int cublasSgemm_v2(void *handle, int ta, int tb, int m, int n, int k, const float *alpha,
                   const float *a, int lda, const float *b, int ldb, const float *beta,
                   float *c, int ldc) {
    if (lda != (ta ? k : m) || ldb != (tb ? n : k) || ldc != m) return 7;
    for (int i = 0; i < m; ++i)
        for (int j = 0; j < n; ++j) {
            double sum = 0;
            for (int p = 0; p < k; ++p)
                sum += (double)a[ta ? p + i * lda : i + p * lda] *
                       b[tb ? j + p * ldb : p + j * ldb];
            c[i + j * ldc] = *alpha * sum + (*beta == 0 ? 0 : *beta * c[i + j * ldc]);
        }
    return 0;
}
"""


@pytest.fixture(autouse=True)
def short_rounds(monkeypatch):
    monkeypatch.setattr(timing, "_SPIN_SECONDS", 0)
    monkeypatch.setattr(timing, "_ROUND_SECONDS", 0.002)


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Installs the stand-in where pip would put cuBLAS, and loads it as the peer."""
    folder = tmp_path / "nvidia" / "cu13" / "lib"
    folder.mkdir(parents=True)
    build = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", folder / "libcublas.so.13"]
    subprocess.run(build, input=CUBLAS_STAND_IN, text=True, check=True)
    monkeypatch.syspath_prepend(tmp_path)
    with pyblasgpu.options(backend="cpu"):
        yield cublas.load()


def assert_every_layout_is_right(peer, backend):
    runner = measure.Runner(peer, rounds=1)
    for flags in itertools.product((False, True), repeat=3):
        result = runner.measure(Case("case", Product(21, 34, 55, *flags), None))
        assert 0 < result.ours.error_u < 16 and 0 < result.peer.error_u < 16
        assert result.kernel.startswith(backend)


def test_numpy_does_the_same_product(backend):
    assert_every_layout_is_right(command.NumPy(), backend)


@needs_c_compiler
def test_the_cublas_adapter_does_the_same_product(stand_in):
    assert stand_in.version == "13.1.2"
    assert_every_layout_is_right(stand_in, "cpu")


def test_cublas_does_the_same_product(gpu):
    try:
        peer = cublas.load()
    except pyblasgpu.BlasGpuError as error:
        pytest.skip(str(error))
    assert_every_layout_is_right(peer, gpu)


def test_every_suite_as_json(backend, capsys):
    assert _cli.main([*QUICK, "--suite", "all", "--shapes", "9x20x31", "--json"]) == 0
    output = capsys.readouterr()
    document = json.loads(output.out)
    results, suites = document["results"], document["suites"]
    assert list(suites) == [*SUITES, "host", "auto", "streamed", "octave"]
    measured = {name for name, suite in suites.items() if not suite["skipped"]}
    assert {result["suite"] for result in results} == measured >= {*SUITES, "auto"}
    assert len(output.err.splitlines()) >= len(results) == 23 + len(measured - set(SUITES))
    for result in results:
        ours, peer = result["blasgpu"], result["peer"]
        operations = 2 * result["m"] * result["n"] * result["k"]
        assert ours["tflops"] == pytest.approx(operations / ours["ms"] / 1e9)
        assert result["speedup"] == pytest.approx(peer["ms"] / ours["ms"])
        assert ours["error_u"] < 16 and peer["error_u"] < 16
        if result["suite"] != "auto":
            assert result["kernel"].startswith(f"{backend} sgemm") and result["target"] is None


def test_table_file_and_plot(backend, tmp_path, capsys):
    pytest.importorskip("matplotlib")
    files = ["--json", str(tmp_path / "r.json"), "--plot", str(tmp_path / "r.png")]
    assert _cli.main(["bench", "--sizes", "32,40", "56", "--rounds", "1", *files]) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines() if " sgemm " in line]
    results = json.loads((tmp_path / "r.json").read_text())["results"]
    assert [row[0] for row in rows] == ["32", "40", "56"]
    assert [row[7] for row in rows] == [f"{result['speedup']:.2f}" for result in results]
    assert (tmp_path / "r.png").read_bytes().startswith(b"\x89PNG")


@needs_c_compiler
@pytest.mark.parametrize(
    ("capability", "seconds", "verdict"),
    [
        ((9, 0), [1.0, 0.95], "0.90 met"),
        ((9, 0), [1.0, 0.85], "0.90 missed"),
        ((8, 0), [1, 1], "No"),
    ],
)
def test_targets_apply_against_cublas_on_hopper(
    stand_in, monkeypatch, capsys, capability, seconds, verdict
):
    with pyblasgpu.options(accuracy="standard", kernels="auto"):
        facts = pyblasgpu.info()
    facts.update(backend="cuda", devices=[{"name": "a GPU", "capability": capability}])

    def run_once(jobs, rounds):
        for job in jobs:
            job.start()
        return seconds

    monkeypatch.setattr(command, "info", lambda: facts)
    monkeypatch.setattr(measure, "median_seconds_apart", run_once)
    assert _cli.main(["bench", "--sizes", "512"]) == 0
    assert verdict in capsys.readouterr().out


def test_every_default_gpu_case_has_a_target():
    cases = [case for suite in SUITES.values() for case in suite.cases(GPU_DIMENSIONS)]
    assert len(cases) == 81 and all(case.target for case in cases)


def test_a_target_on_time_counts_too():
    target = Target(min_speedup=0.6, max_relative_time=1.15)
    assert target.is_met(3.0, 1.1) and not target.is_met(3.0, 1.2) and not target.is_met(0.5, 1.0)


def test_a_wrong_result_fails_the_run(monkeypatch, capsys):
    monkeypatch.setattr(Oracle, "worst_error", lambda self, sample: math.inf)
    assert _cli.main([*QUICK, "--json"]) == 1
    output = capsys.readouterr()
    assert json.loads(output.out)["results"][0]["blasgpu"]["error_u"] is None
    assert "wrong result in sizes" in output.err


def test_timing_counts_queued_work_and_alternates(monkeypatch):
    clock, queue, turns = [0.0], [], []

    def wait():
        clock[0] += sum(queue)
        turns.extend(queue[:1])
        queue.clear()

    monkeypatch.setattr(timing, "perf_counter", lambda: clock[0])
    jobs = [Job(lambda cost=cost: queue.append(cost), wait, None) for cost in (0.001, 0.03)]
    assert timing.median_seconds(jobs, 3) == pytest.approx([0.001, 0.03])
    assert turns[-6:] == [0.001, 0.03] * 3


def test_the_oracle_measures_in_units_of_roundoff():
    a, b = np.ones((300, 8), np.float32), np.ones((8, 5), np.float32)
    a[0, 0] = np.nan
    oracle = Oracle(a, b)
    sample = (a @ b)[oracle.rows]
    assert oracle.worst_error(sample) == 0
    sample[-1, -1] *= 1 + 4 * UNIT_ROUNDOFF
    assert oracle.worst_error(sample) == 4
    for row, value in ((0, 8.0), (1, np.nan)):
        spoiled = sample.copy()
        spoiled[row, 0] = value
        assert oracle.worst_error(spoiled) == math.inf


def test_data_is_what_its_name_says():
    source = data.DataSource()
    a = {kind: source.operands(kind, 300, 200, 400)[0] for kind in {**data.ORDINARY, **data.HARD}}
    assert all(x.dtype == np.float32 and x.flags.c_contiguous for x in a.values())
    assert a["uniform"].min() >= 0 and a["uniform"].max() < 1
    assert np.log(a["lognormal"]).std() == pytest.approx(1, abs=0.02)
    assert (a["half-zero"] == 0).mean() == pytest.approx(0.5, abs=0.02)
    assert (a["0.1%-dense"] != 0).mean() == pytest.approx(0.001, rel=0.3)
    assert np.ptp(np.log2(np.abs(a["row-scaled"]).max(axis=1))) > 70
    assert np.ptp(np.log2(np.abs(a["wide-exponents"][0]))) > 70
    assert np.isnan(a["one-nan"]).sum() == 1 and np.isnan(a["nan-in-every-row"]).any(axis=1).all()
    assert 0 < np.median(np.abs(a["subnormal"])) < np.finfo(np.float32).tiny
    assert (a["small-integers"] % 1 == 0).all()
    # No recipe may have written into the shared samples, and growing them must not change them.
    source.operands("normal", 500, 500, 500)
    expected = data.DataSource().operands("normal", 300, 200, 400)
    np.testing.assert_array_equal(source.operands("normal", 300, 200, 400)[0], expected[0])


def test_plot_without_matplotlib_fails_before_measuring(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    assert _cli.main([*QUICK, "--plot"]) == 1
    message = "pyblasgpu bench: --plot needs matplotlib: pip install matplotlib\n"
    assert capsys.readouterr() == ("", message)


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        (["--sizes", "0"], "--sizes"),
        (["--suite", "speed"], "--suite"),
        (["--suite", "shapes", "--shapes", "3x4"], "--shapes"),
        (["--shapes", "3x4x5"], "--suite shapes"),
        (["--gateways", "folder"], "--suite octave"),
        (["--json", "no/such/folder/r.json"], "cannot be written"),
    ],
)
def test_bad_options(arguments, phrase):
    assert_fails_in_one_line(run_command("bench", *arguments), phrase)


def test_a_missing_gpu_is_reported():
    process = run_command("bench", BLASGPU_BACKEND="cuda", CUDA_VISIBLE_DEVICES="")
    assert_fails_in_one_line(process, "the cuda back end cannot run")
