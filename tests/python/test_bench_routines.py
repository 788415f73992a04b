"""The benchmark's suites of BLAS routines: both libraries must do the same work, on sound data."""

import itertools
import json

import numpy as np
import pytest
from python.helpers import needs_c_compiler

import pyblasgpu
from pyblasgpu import _cli
from pyblasgpu._bench import command, cublas, timing
from pyblasgpu._bench.contenders import Job
from pyblasgpu._bench.routines import bindings, measure, recovery, storage
from pyblasgpu._bench.routines.call import Call
from pyblasgpu._bench.routines.families import FAMILIES
from pyblasgpu._bench.routines.suites import SUITES, Case, Group

SIZES = {"m": 37, "n": 29, "k": 11, "kl": 3, "ku": 5}
SMALL_SUITE = (
    Group("axpy", "", [(1000,)], (2.0, 3.0)),
    Group("gemv", "N T", [(30, 20)], (2.0, 3.0)),
    Group("syrk", "LN", [(400, 200)]),
)


@pytest.fixture(autouse=True)
def little_work(monkeypatch):
    monkeypatch.setattr(timing, "_ROUND_SECONDS", 0)
    monkeypatch.setattr(measure, "_COPIED_BYTES", 4000)
    monkeypatch.setitem(SUITES, "small", SUITES["routines"]._replace(groups=SMALL_SUITE))
    monkeypatch.setitem(command._TITLES, "small", "a few small cases")


@pytest.fixture
def bench(pretended_hopper, monkeypatch, capsys, tmp_path):
    """Runs the small suite on a pretended Hopper, where we take 1 us and cuBLAS 2.5."""
    times = [1e-6, 2.5e-6]
    monkeypatch.setattr(measure, "median_seconds_frugally", lambda jobs, _: times[: len(jobs)])
    monkeypatch.setitem(command._SERVED, "routine", ["small"])

    def bench(*arguments):
        path = tmp_path / "r.json"
        status = _cli.main(["bench", "--suite", "small", *arguments, "--json", str(path)])
        return status, capsys.readouterr(), json.loads(path.read_text())

    return bench


def small_calls(name):
    """The family in each of its types, with every legal choice of flags."""
    family = FAMILIES[name]
    arguments = family.arguments.split()
    trans = {"syrk": "NT", "syr2k": "NT", "herk": "NC", "her2k": "NC"}.get(name, "NTC")
    letters = {"side": "LR", "uplo": "LU", "trans": trans, "transb": "NT", "diag": "NU"}
    choices = itertools.product(*(letters[x] for x in arguments if x in letters))
    sizes = tuple(SIZES[x] for x in arguments if x in SIZES)
    for index, (flags, type_name) in enumerate(itertools.product(choices, family.types)):
        yield Call(name, type_name, "".join(flags), sizes, 1 + (family.level < 3 and index % 3 > 0))


def assert_same_results(peer, backend, calls):
    runner = measure.Runner(peer, rounds=1)
    rows = [runner.measure(Case(call, None)) for call in calls]
    assert [(row.call.label, row.difference_u) for row in rows if row.difference_u > 64] == []
    assert all(row.kernel.startswith(f"{backend} {row.call.routine} ") for row in rows)


@needs_c_compiler
def test_the_arguments_for_cublas_compute_the_same(stand_in):
    assert_same_results(stand_in, "cpu", (x for name in FAMILIES for x in small_calls(name)))


def test_cublas_computes_the_same(gpu):
    try:
        peer = cublas.load()
    except pyblasgpu.BlasGpuError as error:
        pytest.skip(str(error))
    assert_same_results(peer, gpu, (x for name in FAMILIES for x in small_calls(name)))


@needs_c_compiler
@pytest.mark.parametrize("flag", ["side", "uplo", "trans", "diag"])
def test_a_wrong_flag_is_noticed(stand_in, monkeypatch, flag):
    (letter, (ours, _)), (_, (_, other)), *_ = bindings._ENUMS[flag].items()
    monkeypatch.setitem(bindings._ENUMS[flag], letter, (ours, other))
    call = Call("trsm", "s", "LUNN", (400, 400))  # so large that it is sampled
    assert not measure.Runner(stand_in, 1).measure(Case(call, None)).agrees


@needs_c_compiler
def test_a_routine_that_does_nothing_is_noticed(stand_in, monkeypatch):
    runner = measure.Runner(stand_in, rounds=1)
    for name in FAMILIES:
        case = Case(next(small_calls(name)), 1e-9)
        assert runner.measure(case).met
        with monkeypatch.context() as patch:
            patch.setattr(measure, "bind_ours", lambda *_: lambda: None)
            assert runner.measure(case).met is False, name


@pytest.mark.parametrize(
    ("call", "calls"),
    [
        *(
            (Call(name, type_name, flags, sizes), storage.MOST_TRIANGULAR_CALLS)
            for names, flags, sizes in (
                ("trmv trsv tpmv tpsv", "UTN", (500,)),
                ("trmv tpsv", "LNN", (500,)),
                ("tbmv tbsv", "UNN", (9000, 2)),
                ("tbmv tbsv", "LTN", (900, 64)),
                ("trmm trsm", "RLNN", (9, 300)),
            )
            for name in names.split()
            for type_name in "sc"
        ),
        *((Call(name, "s", "", (100,)), 5000) for name in ("scal", "axpy", "rot", "rotm")),
    ],
    ids=lambda x: x.label if isinstance(x, Call) else str(x),
)
def test_data_stays_tame_over_a_round(backend, call, calls):
    memory = storage.Storage()
    start = bindings.bind_ours(call, {name: memory.fill(call, name) for name in call.operands})
    for _ in range(calls):
        start()
    output = call.outputs[0]
    magnitudes = abs(memory.sample(output, call.operands[output].size, call.precision.stored))
    assert 1e-7 < magnitudes.min() < magnitudes.max() < 1e6


def test_operands_are_random_to_their_ends(backend, monkeypatch):
    monkeypatch.setattr(storage, "_PERIOD", 1009)
    memory, call = storage.Storage(), Call("axpy", "d", "", (9001,))
    for name in "xy":
        memory.fill(call, name)
    x, y = (memory.sample(name, 9001, np.float64) for name in "xy")
    assert len({*x}) == 1009 and not {*x} & {*y} and x.std() == pytest.approx(1, abs=0.1)
    np.testing.assert_array_equal(x, np.resize(x[:1009], 9001))


@pytest.mark.parametrize(
    ("call", "elements", "operations"),
    [
        (Call("axpy", "s", "", (10,), 2), 30, 0),
        (Call("copy", "d", "", (10,)), 20, 0),
        (Call("swap", "c", "", (10,)), 40, 0),
        (Call("nrm2", "z", "", (10,)), 10, 0),
        (Call("gemv", "s", "T", (10, 4)), 40 + 10 + 4, 0),
        (Call("gbmv", "s", "N", (5, 4, 2, 1)), (3 + 4 + 4 + 3) + 4 + 5, 0),
        (Call("symv", "d", "L", (10,)), 55 + 10 + 10, 0),
        (Call("tbsv", "d", "UNN", (10, 1)), 19 + 20, 0),
        (Call("spr2", "d", "U", (10,)), 110 + 20, 0),
        (Call("symm", "s", "RU", (10, 4)), 10 + 40 + 40, 2 * 10 * 4 * 4),
        (Call("herk", "c", "LC", (10, 4)), 40 + 55, 8 * 55 * 4),
        (Call("syr2k", "d", "LN", (10, 4)), 80 + 55, 4 * 55 * 4),
        (Call("trsm", "d", "LLNN", (10, 4)), 55 + 80, 10 * 10 * 4),
        (Call("omatcopy", "s", "T", (10, 4)), 80, 0),
    ],
    ids=lambda x: x.label if isinstance(x, Call) else "",
)
def test_the_work_that_is_counted(call, elements, operations):
    assert (call.moved_bytes / call.precision.itemsize, call.operations) == (elements, operations)


def test_the_targets():
    found = {}
    for call, target in SUITES["routines"].cases():
        found.setdefault(f"{call.family_name} {call.extents[0]}", set()).add((call.type, target))
    expected = {
        **dict.fromkeys([f"axpy {2**26}", f"dot {2**26}", "gemv 16384", "trsv 16384"], (0.97,) * 2),
        **dict.fromkeys(["syrk 8192", "symm 8192", "trmm 8192"], (2.5, 0.95)),
        f"nrm2 {2**26}": (1.3, 1.1),
        "symv 16384": (1, 1.4),
        "spmv 16384": (3.5, 3.5),
        "trmv 16384": (6, 6),
        "tpsv 16384": (5, 5),
        f"gbmv {2**20}": (100, 100),
        "trsm 8192": (2, 1.2),
        "trsm 2048": (1.3, 1.3),
    }
    assert found == {case: {("s", s), ("d", d)} for case, (s, d) in expected.items()}


def test_every_case_is_well_formed():
    for suite in SUITES.values():
        calls = [case.call for case in suite.cases()]
        assert len({call.label for call in calls}) == len(calls)
        assert all(0 < x.size < 2**31 for call in calls for x in call.operands.values())
    timed = {case.call[:2] for case in SUITES["levels"].cases()}
    assert timed == {(name, x) for name, family in FAMILIES.items() for x in family.types}


@needs_c_compiler
def test_table_and_json(bench):
    status, output, document = bench()
    results = {result["case"]: result for result in document["results"]}
    assert status == 0 and len(results) == 8 and "3 of 6 in small" in output.out
    assert document["suites"]["small"]["copy_gb_s"] == pytest.approx(8)
    assert results["saxpy 1000"]["blasgpu"]["gb_s"] == pytest.approx(12)
    assert results["dgemv T 30x20"]["target"] == {"min_speedup": 3, "met": False}
    assert results["ssyrk LN 400x200"]["copy_share"] is None
    assert results["ssyrk LN 400x200"]["peer"]["tflops"] == pytest.approx(400 * 401 * 200 / 2.5e6)
    row = next(line for line in output.out.splitlines() if line.startswith("saxpy")).split()
    assert " ".join(row[:10]) == "saxpy 1000 0.001000 12.0 150% 0.002500 4.80 2.50 2.00 met"
    assert results["saxpy 1000"]["kernel"] == f"cpu saxpy {row[-1]}"


@needs_c_compiler
def test_routines_are_chosen_by_name(bench):
    _, _, document = bench("--routine", "AXPY", "dsyrk")
    assert [result["routine"] for result in document["results"]] == ["saxpy", "daxpy", "dsyrk"]
    _, output, document = bench("--routine", "dsyrk", "--type", "s")
    assert document["suites"]["small"]["skipped"] and "--routine" in output.out


@needs_c_compiler
def test_a_wrong_result_misses_its_target_and_fails_the_run(bench, monkeypatch):
    monkeypatch.setattr(measure, "bind_ours", lambda *_: lambda: None)
    status, output, document = bench("--routine", "saxpy")
    assert status == 1 and "2.00 missed" in output.out and "differ from cuBLAS's" in output.err
    assert output.out.count("WRONG") == 2 and not document["results"][0]["agrees"]


@needs_c_compiler
def test_a_failed_case_leaves_the_others(bench, monkeypatch):
    monkeypatch.setitem(bindings._ENUMS["trans"], "T", (0, 1))
    status, output, document = bench("--type", "s")
    assert status == 1 and "failed cases in small: sgemv T 30x20" in output.err
    assert len(document["results"]) == 3 and "failed: trans is" in output.out


@needs_c_compiler
def test_a_fresh_process_goes_on_after_the_gpu_is_lost(bench, monkeypatch):
    def fail(*_):
        raise pyblasgpu.BlasGpuError("an illegal memory access")

    monkeypatch.setattr(measure, "bind_ours", fail)
    monkeypatch.setattr(recovery, "synchronize", fail)
    monkeypatch.setenv("BLASGPU_BACKEND", "cpu")
    status, _, document = bench("--routine", "axpy", "dsyrk", "--rounds", "1")
    assert status == 1 and document["suites"]["small"]["failures"] == ["saxpy 1000"]
    assert [result["agrees"] for result in document["results"]] == [True, True]


def test_without_cublas_the_suites_are_skipped(capsys):
    with pyblasgpu.options(backend="cpu"):
        assert _cli.main(["bench", "--routine", "gemv"]) == 0
    assert capsys.readouterr().out.count("Skipped: it needs a GPU and cuBLAS") == len(SUITES)


def test_frugal_timing_restores_off_the_clock_and_spares_slow_jobs(monkeypatch):
    clock, events = [0.0], []

    def spend(event, seconds):
        events.append(event)
        clock[0] += seconds

    monkeypatch.setattr(timing, "_ROUND_SECONDS", 0.01)
    monkeypatch.setattr(timing, "perf_counter", lambda: clock[0])
    quick = Job(lambda: spend("q", 1e-6), lambda: None, lambda: spend("r", 1), most_calls=3)
    slow = Job(lambda: spend("S", 0.1), lambda: None)
    assert timing.median_seconds_frugally([quick, slow], 5) == pytest.approx([1e-6, 0.1])
    assert "".join(events) == "rq" + "rqqqS" * 2 + "rqqq" * 4
