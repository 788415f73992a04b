"""benchmarks/check.py, on the JSON of a real run that is edited to come from a Hopper GPU."""

import json
import sys
from types import SimpleNamespace

import pytest

import pyblasgpu
from benchmarks import check
from pyblasgpu._bench.harness import Run
from pyblasgpu._bench.suites import gemm, routines
from pyblasgpu._bench.suites.catalogue import SUITES


@pytest.fixture
def results(bench):
    with pyblasgpu.options(backend="cpu"):
        document = json.loads(bench("--suite portable host --sizes 8").path.read_text())
    document["info"].update(backend="cuda", devices=[{"capability": [9, 0]}])
    document["peer"]["name"] = "cuBLAS"
    document["results"][0].update(case="4096", speedup=0.76)
    return document


@pytest.fixture
def judge(tmp_path, monkeypatch, capsys):
    def judge(results):
        (path := tmp_path / "edited.json").write_text(json.dumps(results))
        monkeypatch.setattr(sys, "argv", ["check.py", str(path)])
        return check.main(), capsys.readouterr().out.splitlines()

    return judge


@pytest.mark.parametrize(
    ("change", "verdict", "figures"),
    [
        ({}, "met", "0.76, for 0.75"),
        ({"speedup": 0.74}, "MISSED", "0.74, for 0.75"),
        ({"wrong": True}, "WRONG", "0.76, for 0.75"),
        ({"speedup": None}, "MISSING", "no such figure"),
        ({"case": "2048"}, "MISSING", "no such row"),
    ],
)
def test_verdicts(results, judge, change, verdict, figures):
    results["results"][0].update(change)
    status, (first, skipped, _) = judge(results)
    assert status == (verdict != "met")
    assert first == f"{verdict:8} portable: 4096: speedup >= 0.75: {figures}"
    assert skipped.startswith("unjudged host: Skipped: it needs a GPU")


def test_a_failed_case_fails(results, judge):
    results["suites"]["portable"]["failures"] = ["8192 failed: out of memory"]
    status, lines = judge(results)
    assert (status, lines[-1]) == (1, "1 of 2 met")


def test_results_from_another_machine_do_not_pass(results, judge):
    results["info"]["devices"][0]["capability"] = [8, 0]
    status, lines = judge(results)
    assert (status, lines[-1]) == (1, "No target applies.")


@pytest.mark.parametrize(("ms", "verdict"), [(0.0164, "met"), (0.0166, "MISSED")])
def test_a_bound_may_depend_on_the_peer(ms, verdict):
    row = {"blasgpu": {"ms": ms}, "peer": {"ms": 0.01}}
    assert check._judge("blasgpu.ms <= 1.15 peer.ms + 0.005", row)[0] == verdict


def test_every_target_names_a_suite():
    assert {x.suite for x in check.read_targets()} == set(SUITES) - {"levels"}


def test_the_targets_of_products_and_routines_name_their_cases():
    run = Run(SimpleNamespace(sizes=[], shapes=None, seed=None), {"backend": "cuda"}, None)
    cases = {name: suite.cases(run) for name, suite in gemm.SUITES.items() if name != "tuned"}
    cases["routines"] = routines.calls(routines._MAIN_ROUTINES, "sd")
    cases["routine-shapes"] = routines.calls(routines._OTHER_SHAPES, "sd")
    for suite, own in cases.items():
        named = {x.case for x in check.read_targets() if x.suite == suite and "mean" not in x.case}
        assert named <= {"*", *(case.label for case in own)}


def test_the_targets_of_elementwise_find_their_rows(bench):
    results = json.loads(bench("--suite elementwise --sizes 320").path.read_text())
    missing = {subject for verdict, subject in check.verdicts(results) if verdict == "MISSING"}
    assert len(missing) == len(results["results"]) and all(" 3200 " in x for x in missing)
