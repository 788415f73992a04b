"""The benchmark's suites for host arrays, with stand-ins for NVIDIA's libraries and for CuPy."""

import json
import shutil
import sys
import time
import types

import numpy as np
import pytest
from python import bench_stand_ins
from python.helpers import needs_c_compiler

import pyblasgpu
from pyblasgpu import _cli
from pyblasgpu._bench import command, host, report, timing
from pyblasgpu._bench.host import auto, calls, footprint, link, matmul, threads
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.results import Detail, Outcome, Result, Score
from pyblasgpu._bench.suites import Case
from pyblasgpu._bench.targets import Target

needs_octave = pytest.mark.skipif(not shutil.which("mkoctfile"), reason="needs mkoctfile")


class CuPyArray(np.ndarray):
    def set(self, source):
        self[...] = source

    def get(self):
        return np.array(self)


@pytest.fixture(autouse=True)
def short_rounds(monkeypatch):
    monkeypatch.setattr(timing, "_SPIN_SECONDS", 0)
    monkeypatch.setattr(calls, "_BATCH_SECONDS", 0.001)
    monkeypatch.setattr(link, "_BYTES", 1 << 16)


@pytest.fixture
def plan(tmp_path, monkeypatch):
    """A plan for a machine with a GPU and every peer, which the CPU carries out."""
    cublas = bench_stand_ins.install(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    cupy = types.SimpleNamespace(
        __version__="14", asarray=lambda x: np.array(x).view(CuPyArray), empty=CuPyArray
    )
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    return host.Plan("cpu", "", str(cublas), judged=True, rounds=2, sizes=[40], types=["s"])


def only_result(outcome):
    (result,) = outcome.results
    assert 0 < result.ours.error_u < 16 and 0 < result.peer.error_u < 16
    return result, {detail.key: detail.value for detail in result.details}


@needs_c_compiler
@pytest.mark.parametrize(("name", "label", "itemsize"), [("s", "40", 4), ("d", "d 40", 8)])
def test_host_is_judged_against_the_faster_peer(plan, monkeypatch, name, label, itemsize):
    seconds = {"ours": 1.0, "pinned": 0.5, "cupy": 4.0, "cublasxt": 2.0}
    monkeypatch.setattr(matmul, "take_turns", lambda turns, rounds: seconds)
    monkeypatch.setattr(matmul.targets, "HOST_SPEEDUP", {name: {40: 3.0}})
    result, details = only_result(host.run("host", plan._replace(types=[name])))
    assert result.case.label == label and result.kernel.startswith(f"cpu {name}gemm")
    assert (result.speedup, result.met) == (2.0, False)
    assert [details[f"{key}_ms"] for key in ("pinned", "cupy", "cublasxt")] == [500, 4000, 2000]
    assert all(0 < details[f"{key}_error_u"] < 16 for key in ("pinned", "cupy", "cublasxt"))
    rates = link.Link(*(1e9 * details[f"link_{way}_gb_s"] for way in link.Link._fields))
    floor = rates.floor_seconds(3200 * itemsize, 1600 * itemsize)
    assert details["floor_ms"] == pytest.approx(1e3 * floor)


@needs_c_compiler
@pytest.mark.parametrize("suite", host.SUITES)
def test_a_suite_without_the_type_is_skipped(plan, suite):
    outcome = host.run(suite, plan._replace(types=["bf16"]))
    assert not outcome.results and "--type" in outcome.notes[0]


def test_auto_has_other_types_and_batches(monkeypatch):
    monkeypatch.setattr(auto, "_SIZES", (8,))
    monkeypatch.setattr(auto, "_SHAPES", ())
    small = [p._replace(batch=min(p.batch, 5)) for p in auto._OTHER_PRODUCTS if p.n <= 64]
    monkeypatch.setattr(auto, "_OTHER_PRODUCTS", small)
    with pyblasgpu.options(backend="cpu"):
        plan = host.Plan("cpu", "no GPU", None, judged=False, rounds=1, sizes=None)
        results = {result.case.label: result for result in host.run("auto", plan).results}
    assert {"8", "d 64", "c 64", "z 64", "s 5 of 8", "d 5 of 3"} <= set(results)
    for result in results.values():
        assert result.kernel.startswith(f"cpu {result.case.product.type}gemm")
        assert 0 < result.ours.error_u < 16 and 0 < result.peer.error_u < 16


@needs_c_compiler
def test_a_missing_peer_is_named_and_leaves_no_target(plan, monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", None)
    monkeypatch.setattr(matmul.targets, "HOST_SPEEDUP", {"s": {40: 3.0}})
    outcome = host.run("host", plan)
    result, details = only_result(outcome)
    assert result.met is None and result.peer.ms == details["cublasxt_ms"]
    assert "CuPy cannot run" in report.section("host", outcome)

    neither = host.run("host", plan._replace(cublas_path=None))
    assert not neither.results and "cuBLASXt cannot run" in neither.notes[0]


def test_the_floor_is_the_slowest_of_three_limits():
    rates = link.Link(up=4, down=2, both_ways=5)
    assert [rates.floor_seconds(*sizes) for sizes in ((40, 2), (2, 40), (40, 20))] == [10, 20, 12]


def test_a_result_is_freed_with_the_clock_stopped(monkeypatch):
    clock = [0.0]

    class SlowToFree:
        def __init__(self):
            clock[0] += 0.0002

        def __del__(self):
            clock[0] += 0.0001

    monkeypatch.setattr(calls, "perf_counter", lambda: clock[0])
    assert calls.batch_seconds(SlowToFree) == pytest.approx(0.0002)


@pytest.mark.parametrize(("our_seconds", "met"), [(119e-6, True), (121e-6, False)])
def test_auto_allows_15_percent_and_5_microseconds(monkeypatch, our_seconds, met):
    events = []

    def batch(call):
        events.append(call.func)
        return 100e-6 if call.func is np.matmul else our_seconds

    monkeypatch.setattr(auto, "batch_seconds", batch)
    monkeypatch.setattr(auto, "let_threads_sleep", lambda: events.append("pause"))
    plan = host.Plan("cuda", "", None, judged=True, rounds=2, sizes=[8, 16], types=["s"])
    results = host.run("auto", plan).results
    assert [(result.met, result.kernel[:3]) for result in results] == [(met, "cpu")] * 2
    one_round = ["pause", *[np.matmul] * 2, "pause", *[pyblasgpu.matmul] * 2, "pause"]
    assert events == one_round * 2


def test_streamed_runs_with_and_without_the_limit(backend, monkeypatch):
    limit, n = 8 << 20, 1200
    monkeypatch.setattr(matmul.targets, "STREAMED_LIMIT", limit)
    plan = host.Plan(backend, "", None, judged=False, rounds=1, sizes=[n])
    result, details = only_result(host.run("streamed", plan))
    assert result.variant_error_u == result.peer.error_u
    assert result.kernel.startswith(backend)
    if backend == "cuda":
        assert result.kernel.endswith(" (streamed)")
        assert result.workspace_bytes <= limit < details["unlimited_workspace_bytes"]
        assert details["moved_bytes"] >= details["unlimited_moved_bytes"] >= 12 * n * n


def test_threads_are_timed_against_one(backend, monkeypatch):
    monkeypatch.setattr(threads, "_TURN_SECONDS", 0.01)
    monkeypatch.setattr(threads.targets, "THREAD_COUNTS", [5])
    plan = host.Plan(backend, "", None, judged=False, rounds=1, sizes=[300])
    result, details = only_result(host.run("threads", plan))
    assert result.case.label == "300, 5 threads" and result.kernel.startswith(backend)
    assert details["calls_per_second"] > 0


def test_peak_growth_sees_a_temporary():
    def work():
        temporary = np.ones(100_000_000, np.uint8)
        time.sleep(0.2)
        del temporary

    assert 90e6 < footprint.peak_growth(work) < 150e6


@pytest.mark.parametrize(("value", "text"), [(2e8, "200.0 <= 300"), (4e8, "400.0 > 300")])
def test_a_bound_on_a_detail_is_part_of_the_target(value, text):
    case, score = Case("8", Product(8, 8, 8), Target(0.5)), Score(1.0, 1.0, 1.0)
    result = Result(case, score, score, None, "cpu", 0, 0, [Detail("x", "MB", value, 1e6, 3e8)])
    assert result.met == (value < 3e8)
    assert text in report.section("suite", Outcome("title", "peer", [result]))


def test_a_wrong_variant_fails_the_run():
    score = Score(1.0, 1.0, 1.0)
    result = Result(Case("8", Product(8, 8, 8), None), score, score, None, "cpu", 0, 0, (), 41)
    with pyblasgpu.options(accuracy="standard"), pytest.raises(RuntimeError, match="41 u"):
        command._check_accuracy({"host": Outcome("title", "peer", [result])})


@needs_octave
def test_gateways_are_built_with_no_gpu_and_run_elsewhere(plan, tmp_path, monkeypatch, capsys):
    built, moved = tmp_path / "built", tmp_path / "moved here"
    with pyblasgpu.options(backend="cpu"):
        assert _cli.main(["bench", "--suite", "octave", "--gateways", str(built)]) == 0
    assert "Skipped: it needs a GPU" in capsys.readouterr().out
    assert not list(built.rglob("libblasgpu*"))
    built.rename(moved)
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name: None if name == "mkoctfile" else which(name))

    outcome = host.run("octave", plan._replace(gateways=moved, sizes=[200], octave="octave-cli -q"))

    result, details = only_result(outcome)
    assert result.kernel.startswith("cpu sgemm") and details["rounds"] == 2
    # Each stopwatch runs within Octave's own.
    assert 0 < result.ours.ms < details["blasgpu_seen_ms"]
    assert 0 < result.peer.ms < details["classic_seen_ms"]
    assert not any("other sources" in note for note in outcome.notes)

    (moved / "bench_sources.sha256").write_text("older")
    assert "other sources" in host.gateways.provide(moved)[0]


@needs_c_compiler
def test_a_missing_octave_is_skipped(plan):
    outcome = host.run("octave", plan._replace(octave="no-such-octave"))
    assert not outcome.results and "no-such-octave was not found" in outcome.notes[0]


def test_gateways_leave_another_folder_alone(tmp_path, capsys):
    (tmp_path / "sgemm_cu.m").write_text("mine")
    assert _cli.main(["bench", "--suite", "octave", "--gateways", str(tmp_path)]) == 1
    assert "holds other files" in capsys.readouterr().err
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_skipped_suites_are_reported_and_left_out_of_the_plot(tmp_path, capsys):
    pytest.importorskip("matplotlib")
    files = ["--json", str(tmp_path / "r.json"), "--plot", str(tmp_path / "r.png")]
    with pyblasgpu.options(backend="cpu"):
        assert _cli.main(["bench", "--suite", "host", "auto", "--sizes", "8", *files]) == 0
    assert "Skipped: it needs a GPU" in capsys.readouterr().out
    document = json.loads((tmp_path / "r.json").read_text())
    assert [suite["skipped"] for suite in document["suites"].values()] == [True, False]
    assert (tmp_path / "r.png").read_bytes().startswith(b"\x89PNG")
