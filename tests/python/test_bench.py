"""The benchmark: its figures must be true, and its verdicts fair."""

import ctypes
import itertools
import json
import math
import sys

import numpy as np
import pytest
from python import bench_stand_ins
from python.helpers import assert_fails_in_one_line, needs_c_compiler, run_command

import pyblasgpu
from pyblasgpu import _cli
from pyblasgpu._bench import command, contenders, cublas, data, measure, operands, timing
from pyblasgpu._bench.contenders import Job
from pyblasgpu._bench.oracle import Oracle, allowed_error
from pyblasgpu._bench.precision import PRECISIONS
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.routines.suites import SUITES as ROUTINE_SUITES
from pyblasgpu._bench.suites import CPU_DIMENSIONS, GPU_DIMENSIONS, SUITES, Case
from pyblasgpu._bench.targets import Target

QUICK = ["bench", "--sizes", "48", "--rounds", "1"]
TINY = CPU_DIMENSIONS._replace(
    typed_sizes=[24],
    skinny_shapes=[(3, 5, 200), (200, 150, 160)],
    batch_elements=5000,
    sweep=CPU_DIMENSIONS.sweep._replace(shapes=7, longest_side=40),
)

# Each kind of product, and the cuBLAS routine that it is compared with.
KINDS = [
    *(({"type": name}, f"cublas{name.upper()}gemm_v2") for name in "sdcz"),
    *(({"type": name, "conjugate": True}, f"cublas{name.upper()}gemm_v2") for name in "cz"),
    *(({"type": name, "batch": 19}, f"cublas{name.upper()}gemmStridedBatched") for name in "sdcz"),
    *(({"type": name}, "cublasGemmEx 32F") for name in ("h", "bf16")),
    *(({"type": name, "fast": True}, "cublasGemmEx TF32") for name in "sc"),
    ({"type": "z", "fast": True}, "cublasZgemm3m"),
]


@pytest.fixture(autouse=True)
def short_rounds(monkeypatch):
    monkeypatch.setattr(timing, "_SPIN_SECONDS", 0)
    monkeypatch.setattr(timing, "_ROUND_SECONDS", 0.001)
    monkeypatch.setattr(command, "CPU_DIMENSIONS", TINY)
    monkeypatch.setattr(command, "GPU_DIMENSIONS", TINY)


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Installs the stand-in where pip would put cuBLAS, and loads it as the peer."""
    bench_stand_ins.install(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    with pyblasgpu.options(backend="cpu"):
        yield cublas.load()


@pytest.fixture
def pretend(stand_in, monkeypatch):
    """Returns a function that fakes a GPU, and the times of both sides. The CPU does the work."""

    def pretend(seconds, capability=(9, 0)):
        with pyblasgpu.options(accuracy="standard", kernels="auto"):
            facts = pyblasgpu.info()
        facts.update(backend="cuda", devices=[{"name": "a GPU", "capability": capability}])
        times = itertools.cycle(seconds)

        def run_once(jobs, rounds, brief):
            for job in jobs:
                job.start()
            return next(times)

        monkeypatch.setattr(command, "info", lambda: facts)
        monkeypatch.setattr(measure, "median_seconds_apart", run_once)

    return pretend


def run_bench(capsys, tmp_path, *arguments):
    """Returns the table and the JSON."""
    assert (
        _cli.main(["bench", "--rounds", "1", *arguments, "--json", str(tmp_path / "r.json")]) == 0
    )
    return capsys.readouterr().out, json.loads((tmp_path / "r.json").read_text())


def assert_every_layout_is_right(runner, backend, kind):
    for flags in itertools.product((False, True), repeat=3):
        product = Product(21, 14, 35, *flags, **kind)
        result = runner.measure(Case("case", product, None))
        limit = allowed_error(product) if product.fast or product.precision.is_half else 16
        assert 0 < result.ours.error_u < limit and 0 < result.peer.error_u < limit, product
        assert result.kernel.startswith(f"{backend} {product.type}gemm")


@pytest.mark.parametrize("whole_item_bytes", [0, 1 << 20], ids=["by lines", "by items"])
def test_numpy_does_the_same_product(backend, monkeypatch, whole_item_bytes):
    monkeypatch.setattr(operands, "_WHOLE_ITEM_BYTES", whole_item_bytes)
    runner = measure.Runner(command.NumPy(), rounds=1)
    for kind, _ in KINDS:
        assert_every_layout_is_right(runner, backend, kind)


@needs_c_compiler
def test_the_cublas_adapter_does_the_same_product(stand_in):
    assert stand_in.version == "13.1.2"
    last_routine = ctypes.c_char_p.in_dll(ctypes.CDLL(stand_in.path), "last_routine")
    runner = measure.Runner(stand_in, rounds=1)
    for kind, routine in KINDS:
        assert_every_layout_is_right(runner, "cpu", kind)
        assert last_routine.value.decode() == routine


def test_cublas_does_the_same_product(gpu):
    try:
        runner = measure.Runner(cublas.load(), rounds=1)
    except pyblasgpu.BlasGpuError as error:
        pytest.skip(str(error))
    for kind, _ in KINDS:
        assert_every_layout_is_right(runner, gpu, kind)


def test_an_earlier_result_cannot_pass_for_a_later_one(backend, monkeypatch):
    runner, case = measure.Runner(command.NumPy(), rounds=1), Case("8", Product(8, 8, 8), None)
    assert runner.measure(case).ours.error_u < 16
    monkeypatch.setattr(contenders.BlasGpu, "_bind", lambda *_: lambda: None)
    assert runner.measure(case).ours.error_u == math.inf


def test_every_suite_as_json(backend, monkeypatch, capsys):
    for name, suite in ROUTINE_SUITES.items():  # they have their own tests, at small sizes
        monkeypatch.setitem(ROUTINE_SUITES, name, suite._replace(groups=[]))
    monkeypatch.setattr(command.resident, "_cases", list)
    monkeypatch.setattr(command.host.unchanged, "_PARTS", {})
    assert _cli.main([*QUICK, "--suite", "all", "--shapes", "9x20x31", "--json"]) == 0
    output = capsys.readouterr()
    document = json.loads(output.out)
    results, suites = document["results"], document["suites"]
    assert list(suites) == [*SUITES, *ROUTINE_SUITES, "resident", *command.host.SUITES]
    measured = {name for name, suite in suites.items() if not suite["skipped"]}
    assert {result["suite"] for result in results} == measured >= {*SUITES, "auto"}
    products = [result for result in results if not result["solve"]]  # a solve needs cuBLAS
    counts = [sum(result["suite"] == name for result in products) for name in SUITES]
    assert counts == [1, 8, 1, 1, 38, 18, 20, 2, 2, 14]
    assert len(output.err.splitlines()) >= len(results)
    for result in products:
        ours, peer = result["blasgpu"], result["peer"]
        terms = result["batch"] * result["m"] * result["n"] * result["k"]
        operations = (8 if result["type"] in ("c", "z") else 2) * terms
        assert ours["tflops"] == pytest.approx(operations / ours["ms"] / 1e9)
        assert result["speedup"] == pytest.approx(peer["ms"] / ours["ms"])
        limit = 16 if result["data"] == "normal" else result["k"] + 32
        assert max(ours["error_u"], peer["error_u"]) < (2**15 if result["fast"] else limit)
        if result["suite"] != "auto":
            side = "opencl" if result["suite"] == "opencl" else backend
            assert result["kernel"].startswith(f"{side} {result['type']}gemm")
        if result["suite"] not in ("auto", "sweep", "opencl"):
            assert result["target"] is None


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
    pretend, monkeypatch, capsys, capability, seconds, verdict
):
    pretend([seconds], capability)
    monkeypatch.setitem(command.targets.SPEEDUP_BY_SIZE, 48, 0.9)
    assert _cli.main(QUICK) == 0
    assert verdict in capsys.readouterr().out


def test_every_default_square_and_odd_case_has_a_target():
    names = "sizes", "layouts", "shapes", "portable", "data", "data-sizes"
    cases = [case for name in names for case in SUITES[name].cases(GPU_DIMENSIONS)]
    assert len(cases) == 162 and all(case.target for case in cases)


def test_the_targets_of_other_types_and_shapes():
    names = "precisions", "skinny", "batches"
    cases = [case for name in names for case in SUITES[name].cases(GPU_DIMENSIONS)]
    assert len({case.label for case in cases}) == len(cases)
    near_cublas = [
        *(f"d {n}" for n in (2048, 2304, 3000, 4096, 6000, 8192, "4096 NT", "4096 TN", "4096 TT")),
        *("z 4096", "h 4096", "h 8192", "bf16 4096", "bf16 8192", "s 65536 of 32"),
    ]
    assert {case.label: case.target.min_speedup for case in cases if case.target} == {
        **dict.fromkeys(near_cublas, 0.95),
        "d 1024": 0.85,
        "d 4097": 1.15,
        "c 4096": 3.0,
        "s 8192x8192x128": 1.5,
        "s 16x16x1048576": 3.0,
        "d 16x16x1048576": 1.0,
        "s 1048576x16x16": 1.3,
        "d 1048576x16x16": 1.15,
        "s 1048576 of 8": 5.0,
        "d 1048576 of 8": 5.0,
        "s 262144 of 16": 1.8,
    }


def test_the_sweep_is_seeded_and_log_uniform():
    sweep = GPU_DIMENSIONS.sweep
    products = list(sweep.products("s"))
    assert [p._replace(type="s") for p in sweep.products("d")] == products
    assert len(set(products)) == 200 and not set(products) & {*sweep._replace(seed=1).products("s")}
    octaves = np.log2([product[:3] for product in products])
    assert octaves.min() >= 4 and octaves.max() <= 13
    assert np.histogram(octaves, 3, (4, 13))[0] == pytest.approx([200] * 3, abs=40)
    assert all(30 < sum(p.ops == ops for p in products) < 70 for ops in ("NN", "NT", "TN", "TT"))


@needs_c_compiler
def test_the_sweep_prints_a_digest_and_stores_every_shape(pretend, capsys, tmp_path):
    speedups = [4, 0.5, 2, 0.25, 1, 0.7, 8]
    pretend([[1.0, speedup] for speedup in speedups])
    table, document = run_bench(capsys, tmp_path, "--suite", "sweep", "--seed", "5")
    labels = [
        product.label for name in "sd" for product in TINY.sweep._replace(seed=5).products(name)
    ]
    assert [result["case"] for result in document["results"]] == labels
    assert [digest["type"] for digest in document["suites"]["sweep"]["digests"]] == ["s", "d"]
    digest = document["suites"]["sweep"]["digests"][1]
    assert digest["geometric_mean"] == pytest.approx(5.6 ** (1 / 7))
    assert digest["error_u"] == max(r["blasgpu"]["error_u"] for r in document["results"][7:])
    assert list(digest["worst"]) == [labels[7 + index] for index in (3, 1, 5, 4, 2)]
    assert table.count("geometric mean 1.28; 2 of 7 shapes below 0.7") == 2
    assert (table.count("0.70 missed"), table.count("0.70 met")) == (4, 6)
    assert "Seed 5" in table and "10 of 14 in sweep" in table


@needs_c_compiler
def test_bandwidth_is_shown_where_memory_is_the_limit(pretend, capsys, tmp_path):
    pretend([[1e-6, 2e-6]])
    table, document = run_bench(capsys, tmp_path, "--suite", "skinny", "batches", "--type", "s")
    results = {result["case"]: result for result in document["results"]}
    assert {result["type"] for result in results.values()} == {"s"} and "peer GB/s" in table
    assert results["s 3x5x200"]["gb_s"] == pytest.approx(4 * (600 + 1000 + 15) / 1e3)
    assert results["s 78 of 8"]["peer_gb_s"] == pytest.approx(4 * 3 * 78 * 64 / 2e3)
    assert "gb_s" not in results["s 200x150x160"]


@needs_c_compiler
def test_what_cannot_be_measured_is_named(pretend, monkeypatch, capsys, tmp_path):
    pretend([[1, 1]])
    monkeypatch.setenv("STAND_IN_LACKS_BF16", "1")
    arguments = "--suite", "sizes", "precisions", "--type", "bf16", "z"
    table, document = run_bench(capsys, tmp_path, *arguments)
    assert document["suites"]["sizes"]["skipped"] and "--type" in table
    assert {result["type"] for result in document["results"]} == {"z"}
    assert "Case bf16 24 is left out: cuBLAS failed with status 15" in table


def test_typed_suites_are_plotted(backend, tmp_path, capsys):
    pytest.importorskip("matplotlib")
    picture = tmp_path / "r.svg"
    run_bench(capsys, tmp_path, "--suite", "precisions", "sweep", "--plot", str(picture))
    assert all(text in picture.read_text() for text in ("bf16 24", "d: geometric mean"))


def test_a_target_on_time_counts_too():
    target = Target(min_speedup=0.6, max_relative_time=1.15)
    assert target.is_met(3.0, 1.1) and not target.is_met(3.0, 1.2) and not target.is_met(0.5, 1.0)


def test_a_wrong_result_fails_the_run(monkeypatch, capsys):
    monkeypatch.setattr(Oracle, "worst_error", lambda self, sample: math.inf)
    assert _cli.main([*QUICK, "--json"]) == 1
    output = capsys.readouterr()
    assert json.loads(output.out)["results"][0]["blasgpu"]["error_u"] is None
    assert "wrong result in sizes" in output.err
    assert _cli.main(["bench", "--suite", "sweep", "--type", "d", "--rounds", "1", "--json"]) == 1
    assert "wrong result in sweep, case d " in capsys.readouterr().err


def test_timing_counts_queued_work_and_alternates(monkeypatch):
    clock, queue, turns = [0.0], [], []

    def wait():
        clock[0] += sum(queue)
        turns.extend(queue[:1])
        queue.clear()

    monkeypatch.setattr(timing, "perf_counter", lambda: clock[0])
    jobs = [Job(lambda cost=cost: queue.append(cost), wait) for cost in (0.001, 0.03)]
    assert timing.median_seconds(jobs, 3) == pytest.approx([0.001, 0.03])
    assert turns[-6:] == [0.001, 0.03] * 3


@pytest.mark.parametrize(
    ("name", "roundoff"),
    [("s", 2**-24), ("d", 2**-53), ("c", 2**-24), ("z", 2**-53), ("h", 2**-11), ("bf16", 2**-8)],
)
def test_the_oracle_measures_in_units_of_roundoff(name, roundoff):
    precision = PRECISIONS[name]
    a, b = np.ones((300, 8), precision.working), np.ones((8, 5), precision.working)
    a[0, 0] = np.nan
    oracle = Oracle(Product(300, 5, 8, type=name), precision.narrow(a), precision.narrow(b))
    sample = oracle.sample.of(a @ b)
    assert oracle.worst_error(precision.narrow(sample)) == 0
    sample[0, -1, -1] *= 1 + 4 * roundoff
    assert oracle.worst_error(precision.narrow(sample)) == 4
    for row, value in ((0, 8.0), (1, np.nan)):
        spoiled = sample.copy()
        spoiled[0, row, 0] = value
        assert oracle.worst_error(precision.narrow(spoiled)) == math.inf


def test_the_oracle_for_double_is_more_precise_than_double():
    oracle = Oracle(Product(1, 1, 2, type="d"), np.array([1, 2.0**-55]), np.ones(2))
    assert oracle.worst_error(np.ones((1, 1, 1))) == 0.25


@pytest.mark.parametrize(
    "product",
    [
        Product(4, 4, 1 << 20),
        Product(16, 16, 4096, fast=True),
        Product(16, 16, 8192, type="bf16"),
    ],
    ids=lambda product: product.label,
)
def test_zeros_are_wrong_where_the_bound_is_loosest(product):
    oracle = Oracle(product, *data.normal_pair(product))
    zeros = np.zeros((product.m, product.n), product.precision.stored)
    assert oracle.worst_error(oracle.sample.of(zeros)) > allowed_error(product)


def test_bfloat16_rounds_to_nearest_even():
    values = np.array([1, 1 + 2**-8, 1 + 3 * 2**-8, -1 - 2**-8 - 2**-20], np.float32)
    assert PRECISIONS["bf16"].narrow(values).tolist() == [0x3F80, 0x3F80, 0x3F82, 0xBF81]


@pytest.mark.parametrize("name", PRECISIONS)
def test_parallel_data_is_normal_and_has_no_repeats(monkeypatch, name):
    monkeypatch.setattr(data, "_PIECE", 600)
    precision = PRECISIONS[name]
    pieces = precision.widen(np.array(data.normal_pair(Product(300, 300, 300, type=name))))
    assert len({piece.tobytes() for piece in pieces.reshape(-1, 600)}) == 300
    spreads = pieces.real.std(), pieces.imag.std()
    assert spreads == pytest.approx((1, int(precision.is_complex)), abs=0.02)


def test_expected_products_share_one_pool():
    source, products = operands.OperandSource(), [Product(2, 9, 4), Product(7, 3, 4, batch=2)]
    source.expect(products)
    first, second = (source.operands(product, "normal") for product in products)
    assert first is second and [x.size for x in first.host] == [56, 36]


def test_data_is_what_its_name_says():
    source, product = operands.OperandSource(), Product(300, 200, 400)
    a = {kind: source.operands(product, kind).host[0] for kind in {**data.ORDINARY, **data.HARD}}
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
    grown = source.operands(Product(500, 500, 500), "normal").host[0]
    np.testing.assert_array_equal(a["normal"], grown[: 300 * 400])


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
        (["--seed", "0"], "--suite sweep"),
        (["--suite", "sweep", "--seed", "-1"], "--seed"),
        (["--type", "q"], "--type"),
        (["--routine", "gemw"], "--routine"),
        (["--suite", "sizes", "--routine", "gemv"], "--suite routines"),
        (["--suite", "levels", "--sizes", "64"], "--sizes is for the suites of GEMM"),
        (["--gateways", "folder"], "--suite octave"),
        (["--json", "no/such/folder/r.json"], "cannot be written"),
    ],
)
def test_bad_options(arguments, phrase):
    assert_fails_in_one_line(run_command("bench", *arguments), phrase)


def test_a_missing_gpu_is_reported():
    process = run_command("bench", BLASGPU_BACKEND="cuda", CUDA_VISIBLE_DEVICES="")
    assert_fails_in_one_line(process, "the cuda back end cannot run")
