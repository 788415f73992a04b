"""The options, the outputs and the failures of `pyblasgpu bench`."""

import json
import sys
from contextlib import ExitStack

import pytest
from python.helpers import assert_fails_in_one_line, output_of, run_command

import pyblasgpu
from pyblasgpu import _cli
from pyblasgpu._bench import multipliers, timing
from pyblasgpu._bench.suites import launcher


def test_json_alone_goes_to_stdout():
    process = run_command("bench", "--sizes", 8, "--rounds", 1, "--json", BLASGPU_BACKEND="cpu")
    document = json.loads(output_of(process))
    assert (document["info"]["backend"], document["peer"]["name"]) == ("cpu", "NumPy")
    assert [(row["suite"], row["case"]) for row in document["results"]] == [("sizes", "8")]


def test_the_table_has_the_figures_of_the_json(bench):
    found = bench("--sizes 32,40 56")
    lines = [line.split() for line in found.table.splitlines() if " sgemm " in line]
    assert [line[0] for line in lines] == ["32", "40", "56"]
    for line, row in zip(lines, found.rows, strict=True):
        assert float(line[1]) == pytest.approx(row["blasgpu"]["ms"], rel=0.01)
        assert float(line[9]) == pytest.approx(row["speedup"], rel=0.01)


def test_the_plot_has_every_suite_that_ran(bench, tmp_path):
    pytest.importorskip("matplotlib")
    picture = tmp_path / "results.svg"
    with pyblasgpu.options(backend="cpu"):
        bench("--suite sizes sweep host --type s --sizes 24 --plot", picture)
    text = picture.read_text()
    assert "n = 24" in text and "Random shapes" in text and "Host arrays" not in text


def test_what_cannot_be_measured_is_named(bench):
    suites = "sizes", "routines", "resident", "host", "streamed", "threads", "octave", "tuned"
    with pyblasgpu.options(backend="cpu"):
        found = bench("--type d --sizes 20 --octave no-octave --suite unchanged", *suites)
    assert [name for name, suite in found.suites.items() if suite["skipped"]] == list(suites)
    assert "Skipped: --type" in found.table and found.table.count("it needs a GPU") == 8
    assert [row["case"].split()[0] for row in found.rows] == ["NumPy"] * 2
    assert sum("no-octave was not found" in x for x in found.suites["unchanged"]["notes"]) == 2


def test_a_result_that_is_not_written_fails_the_run(backend, bench, monkeypatch):
    """The second product would find the first one's result in C."""
    bind, calls = multipliers.BlasGpu._bind, []

    def only_once(*arguments):
        calls.append(bind(*arguments))
        return calls[0] if len(calls) == 1 else lambda: None

    monkeypatch.setattr(multipliers.BlasGpu, "_bind", only_once)
    found = bench("--sizes 8 8", status=1)
    assert [row["wrong"] for row in found.rows] == [False, True]
    assert found.rows[1]["blasgpu"]["error_u"] is None
    assert "WRONG" in found.table and "wrong result in sizes, case 8" in found.log


def test_a_case_that_fails_ends_neither_its_suite_nor_the_report(bench, monkeypatch):
    monkeypatch.setattr(pyblasgpu.Array, "__sub__", pyblasgpu.Array.__add__)
    found = bench("--suite elementwise --type s --sizes 8", status=1)
    assert len(found.rows) == 11 and len(found.suites["elementwise"]["failures"]) == 1
    assert "in elementwise, case s 8 a - b failed: the result is wrong" in found.log


def test_a_program_that_dies_in_silence_gives_its_status():
    with ExitStack() as end, pytest.raises(RuntimeError, match="sh ended with status -9"):
        launcher.Program(["sh", "-c", "kill -9 $$"], {}, end).ask(launcher.Request("plus", 1))


def test_a_time_counts_queued_work_and_the_sides_alternate(monkeypatch):
    clock, queue, order = [0.0], [], []

    def wait():
        clock[0] += sum(queue)
        order.extend(queue[:1])
        queue.clear()

    monkeypatch.setattr(timing, "perf_counter", lambda: clock[0])
    jobs = {cost: timing.Job(lambda cost=cost: queue.append(cost), wait) for cost in (0.001, 0.03)}
    turns = {cost: job.turn_of(0.01) for cost, job in jobs.items()}
    assert timing.take_turns(turns, 3, budget=0.05) == pytest.approx({cost: cost for cost in jobs})
    assert order[-5:] == [0.001, 0.03, 0.001, 0.03, 0.001]


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        ("--sizes 0", "--sizes"),
        ("--suite speed", "--suite"),
        ("--suite shapes --shapes 3x4", "--shapes"),
        ("--shapes 3x4x5", "--suite shapes"),
        ("--seed 0", "--suite sweep"),
        ("--suite sweep --seed -1", "--seed"),
        ("--type q", "--type"),
        ("--routine gemw", "--routine"),
        ("--suite sizes --routine gemv", "--suite routines"),
        ("--suite levels --sizes 64", "--sizes needs --suite sizes"),
        ("--gateways folder", "--suite octave"),
        ("--json no/such/folder/r.json", "cannot be written"),
        ("--plot", "--plot needs matplotlib"),
    ],
)
def test_bad_options_fail_before_anything_is_measured(options, phrase, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    with pytest.raises(SystemExit, match=r"^[12]$"):
        sys.exit(_cli.main(["bench", *options.split()]))
    table, log = capsys.readouterr()
    assert not table and len(log.splitlines()) == 1 and phrase in log


def test_gateways_leave_another_folder_alone(tmp_path, capsys):
    (tmp_path / "sgemm_cu.m").write_text("mine")
    assert _cli.main(["bench", "--suite", "octave", "--gateways", str(tmp_path)]) == 1
    assert "holds other files" in capsys.readouterr().err
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_a_missing_gpu_is_reported():
    process = run_command("bench", BLASGPU_BACKEND="cuda", CUDA_VISIBLE_DEVICES="")
    assert_fails_in_one_line(process, "the cuda back end cannot run")
