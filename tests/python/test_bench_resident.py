"""The benchmark's `resident` suite, at small sizes."""

import json
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from python.helpers import needs_c_compiler

import pyblasgpu
from pyblasgpu import _cli
from pyblasgpu._bench import command, targets, timing
from pyblasgpu._bench.resident import contest, fusion, libraries, memory

CASES = 6 + 2 + 8 + 2 + 1 + 1


@pytest.fixture(autouse=True)
def little_work(monkeypatch):
    monkeypatch.setattr(timing, "_ROUND_SECONDS", 0)
    monkeypatch.setattr(contest, "let_threads_sleep", lambda: None)
    for name, value in {"SOLVER_SIZE": 300, "FUSED_LENGTH": 1024, "TEMPORARIES": 400}.items():
        monkeypatch.setattr(targets, name, value)
    monkeypatch.setattr(fusion, "_LENGTHS", (1024,))
    monkeypatch.setattr(fusion, "_COMPLEX_LENGTH", 512)
    monkeypatch.setattr(fusion, "_GEMV_SIDES", (50,))
    monkeypatch.setattr(fusion, "_GEMM_SIDES", {"s": (40,)})
    monkeypatch.setattr(memory, "_LENGTH", 256)


@pytest.fixture
def bench(capsys, tmp_path):
    def bench(*arguments):
        path = tmp_path / "r.json"
        options = ["--suite", "resident", "--rounds", "1", "--json", str(path)]
        status = _cli.main(["bench", *options, *arguments])
        return status, capsys.readouterr(), json.loads(path.read_text())

    return bench


@pytest.fixture
def cupy(pretended_hopper, monkeypatch):
    """A pretended Hopper with no PyTorch. Our first spelling takes 1 us, and each next 0.4 more."""
    module = SimpleNamespace(add=np.add, dot=np.dot, cublas=SimpleNamespace(axpy=None))
    library = libraries.Library("CuPy", "0", module, np.array, np.asarray, lambda: None)
    monkeypatch.setattr(libraries, "_cupy", lambda: library)
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setattr(
        contest, "median_seconds", lambda jobs, _: [1e-6 + 4e-7 * i for i in range(len(jobs))]
    )
    return module


def test_it_is_skipped_on_the_cpu(bench):
    with pyblasgpu.options(backend="cpu"):
        status, output, document = bench()
    assert status == 0 and document["suites"]["resident"]["skipped"]
    assert "Skipped: it needs a GPU" in output.out


@needs_c_compiler
def test_verdicts_and_missing_peers(cupy, bench):
    status, output, document = bench()
    rows = {}
    for row in document["results"]:
        rows.setdefault(row["case"], []).append(row)
    assert status == 0 and len(rows) == CASES
    (add,), (fused,), solves = (
        rows["s add 1024"],
        rows["d axpy, nrm2 2^10"],
        rows["d CG iteration 300"],
    )
    assert add["peer"]["spelling"] == "y += x" and add["speedup"] == pytest.approx(1.4)
    assert add["target"] == {"min_speedup": 1 / 0.7, "met": False}
    assert fused["target"] == {"min_speedup": 1.3, "met": True}
    assert fused["kernel"].startswith("cpu daxpy_nrm2")
    assert solves[0]["blasgpu"]["per_second"] == pytest.approx(50e6)
    assert [row["target"] for row in solves] == [{"min_speedup": 1.5, "met": True}, None, None]
    assert all(row["peer"] for row in document["results"][:-1])
    assert document["results"][-1]["target"] == {"max_growth_bytes": 0, "met": True}
    for text in ("PyTorch cannot run", "cublas.axpy(2.0, x, y) is left out", "1.43 missed"):
        assert text in " ".join(output.out.split())


@needs_c_compiler
def test_a_wrong_result_fails_its_case_alone(cupy, bench, monkeypatch):
    cupy.add = np.subtract
    monkeypatch.setattr(pyblasgpu, "capture", lambda function: lambda: None)
    status, output, document = bench("--type", "d")
    suite = document["suites"]["resident"]
    assert status != 0 and "failed cases in resident: d CG iteration 300" in output.err
    assert suite["failures"] == ["d CG iteration 300"] and len(document["results"]) == 8
    assert "CuPy's add(x, y, y) is left out: the result is wrong" in " ".join(suite["notes"])


@needs_c_compiler
def test_a_leak_misses_the_target(cupy, bench, monkeypatch):
    kept, add = [], pyblasgpu.Array.__add__
    monkeypatch.setattr(command.resident, "_cases", lambda: [memory.Case()])
    monkeypatch.setattr(pyblasgpu.Array, "__add__", lambda *x: kept.append(add(*x)) or kept[-1])
    _, output, document = bench()
    assert document["results"][0]["growth_bytes"] >= 150 * 2048
    assert "Targets met: 0 of 1 in resident" in output.out


def test_every_spelling_runs_on_a_gpu(gpu, bench):
    status, _, document = bench()
    notes = document["suites"]["resident"]["notes"]
    assert status == 0 and not any("left out" in note for note in notes), notes
    assert len({row["case"] for row in document["results"]}) == CASES
    assert all(row.get("kernel", "cuda").startswith("cuda") for row in document["results"])
