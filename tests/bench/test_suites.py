"""Every suite of `pyblasgpu bench`, at small sizes and beside its real peers.

On a GPU machine with no mkoctfile, BLASGPU_TEST_GATEWAYS names a folder that was made elsewhere by
`pyblasgpu bench --suite octave --gateways DIR`.
"""

import math
import os
import shutil

import pytest
from numerics.kernels import generation

import pyblasgpu
from benchmarks import check
from pyblasgpu._bench import foreign
from pyblasgpu._bench.suites import (
    catalogue,
    frameworks,
    gemm_cases,
    resident,
    routines,
    spellings,
    unchanged,
)
from pyblasgpu._bench.suites.routine_call import Call

OCTAVE = os.environ.get("BLASGPU_TEST_OCTAVE") or "octave-cli"
GATEWAYS = os.environ.get("BLASGPU_TEST_GATEWAYS")

needs_octave = pytest.mark.skipif(not shutil.which(OCTAVE.split()[0]), reason="needs Octave")


@pytest.fixture
def cublas(gpu):
    try:
        foreign.load_cublas()
    except foreign.UnavailableError as reason:
        pytest.skip(f"needs cuBLAS: {reason}")


def assert_right_products(rows, backend):
    assert rows
    for row in rows:
        ours, peer = row["blasgpu"], row["peer"]
        terms = row["batch"] * row["m"] * row["n"] * row["k"]
        operations = (8 if row["type"] in ("c", "z") else 1 if row["solve"] else 2) * terms
        assert ours["tflops"] == pytest.approx(operations / ours["ms"] / 1e9)
        assert row["speedup"] == pytest.approx(peer["ms"] / ours["ms"])
        limit = 2**15 if row["fast"] else 16 if row["data"] == "normal" else row["k"] + 32
        assert max(ours["error_u"], peer["error_u"]) < limit, row
        assert row["kernel"].startswith(backend), row


def test_products_on_the_device(backend, bench):
    counts = {"sizes": 1, "layouts": 8, "shapes": 1, "portable": 1, "precisions": 20, "skinny": 2}
    counts |= {"batches": 3, "data-sizes": 18, "doubles": 8, "generations": 9}
    found = bench("--sizes 48 --shapes 9x20x31 --suite", *counts)
    assert [row["suite"] for row in found.rows] == [x for x in counts for _ in range(counts[x])]
    assert_right_products(found.rows, backend)
    skinny = found.by_case["s 9x20x31"]["blasgpu"]
    assert skinny["gb_s"] == pytest.approx(4 * (279 + 620 + 180) / skinny["ms"] / 1e6)


@pytest.mark.parametrize(
    ("suite", "prefix", "kinds"), [("data", "", 38), ("double-data", "d ", 36)]
)
def test_kinds_of_data(backend, bench, suite, prefix, kinds):
    found = bench(f"--suite {suite} --sizes 48")
    assert_right_products(found.rows, backend)
    (mean,) = found.suites[suite]["means"]
    has_solve = found.peer == "cuBLAS"
    assert (len(found.rows), mean["cases"]) == (kinds + has_solve, 24 + has_solve)
    ((worst, least),) = mean["worst"].items()
    assert found.by_case[worst]["speedup"] == least < mean["geometric_mean"]
    normal, other = (found.by_case[f"{prefix}48 {kind}"] for kind in ("normal", "uniform"))
    assert other["relative_time"] == pytest.approx(other["blasgpu"]["ms"] / normal["blasgpu"]["ms"])
    assert prefix or found.by_case["48 NT gram"]["relative_time"] > 0


def test_the_sweep_prints_the_worst_and_stores_every_shape(backend, bench):
    found = bench("--suite sweep --type s --seed 5")
    assert_right_products(found.rows, backend)
    (mean,) = found.suites["sweep"]["means"]
    assert mean["cases"] == len(found.rows) == (200 if backend == "cuda" else 20)
    assert list(mean["worst"].values()) == [min(row["speedup"] for row in found.rows)]
    assert found.table.count(" sgemm ") == 5 and "Seed 5" in found.table


def test_the_published_sweep_keeps_its_shapes():
    products = gemm_cases._random_products("s", seed=0, count=200, longest=8192)
    assert {"s 5017x271x133 TN", "s 150x1535x2988 NT"} <= {x.label for x in products}


def test_tuned(gpu, bench, tmp_path):
    facts, file = pyblasgpu.info(), tmp_path / "tuning"
    device, loser = facts["devices"][0]["name"], "fma 64x32"
    file.write_text(f"version = 1\n[device {device}]\nkernels s large = {loser}: 0.000001\n")
    with pyblasgpu.options(tuning=file):
        found = bench("--suite tuned --type s --sizes 2048")
        assert pyblasgpu.info()["settings"]["tuning"] == str(file)
    assert_right_products(found.rows, f"cuda sgemm {loser}")


def test_every_routine_agrees_with_cublas(cublas, bench, monkeypatch):
    families = {x.family: x for x in routines.calls(routines.EVERY_FAMILY, "sdcz")}
    sides = {"m": 137, "n": 129, "k": 11, "kl": 3, "ku": 5}

    def groups(name, call):
        for increment, letters in enumerate(("LLNNN", "RUCTU"), 1):
            flags = dict(zip(("side", "uplo", "trans", "transb", "diag"), letters, strict=True))
            own = "".join(map(flags.get, call.flags))
            own = own.replace("C", "T") if "syr" in name else own
            yield routines.Group(name, own, [tuple(map(sides.get, call.sizes))], increment)

    small = [group for name, call in families.items() for group in groups(name, call)]
    monkeypatch.setitem(catalogue.SUITES, "levels", routines.suite("small", "sdcz", small))
    found = bench("--suite levels")
    assert len(found.rows) == 2 * 144
    for row in found.rows:
        assert row["blasgpu"]["error_u"] <= 64, row
        assert row["kernel"].startswith(f"cuda {row['routine']} "), row


def test_routine_keeps_one_routine_of_the_three_suites(cublas, bench):
    found = bench("--routine snrm2")
    assert [row["suite"] for row in found.rows] == ["routines", "levels", *["routine-shapes"] * 3]
    first = found.rows[0]
    assert first["blasgpu"]["gb_s"] == pytest.approx(4 * 2**26 / first["blasgpu"]["ms"] / 1e6)
    assert first["copy_share"] * found.suites["routines"]["copy_gb_s"] == pytest.approx(
        first["blasgpu"]["gb_s"]
    )


@pytest.mark.parametrize(
    ("call", "elements", "operations"),
    [
        (Call("axpy", "d", "", (10,)), 30, 0),
        (Call("gbmv", "s", "N", (4, 4, 1, 0)), 7 + 4 + 4, 0),
        (Call("herk", "c", "LN", (4, 3)), 12 + 10, 8 * 10 * 3),
        (Call("trsm", "s", "LLNN", (4, 6)), 10 + 2 * 24, 4 * 4 * 6),
    ],
)
def test_the_work_of_a_routine(call, elements, operations):
    assert (call.moved_bytes, call.operations) == (elements * call.precision.itemsize, operations)


def test_resident(cublas, bench, monkeypatch):
    for module in ("cupy", "torch"):
        pytest.importorskip(module)
    monkeypatch.setattr(resident, "_SOLVER_SIZE", 300)
    monkeypatch.setattr(resident, "_TEMPORARIES", 400)
    monkeypatch.setattr(resident, "_FUSED_POWER", 10)
    found = bench("--suite resident")
    assert not found.left_out
    peers = [row.get("peer_library") for row in found.rows]
    assert [peers.count(x) for x in ("PyTorch", "CuPy", "cuBLAS")] == [9, 12, 2]
    assert found.by_case["s product 32 on CuPy's arrays"]["kernel"].startswith("cuda sgemm")
    assert found.rows[-1]["growth_bytes"] == 0


def test_elementwise_runs_on_the_cpu(bench):
    found = bench("--suite elementwise --sizes 40")
    assert len(found.rows) == 12 + 12 + 11
    for row in found.rows:
        assert row["kernel"].startswith("cpu") and row["peer_library"] == "NumPy", row
        assert max(row["blasgpu"]["error_u"], row["peer"]["error_u"]) < 8, row


@pytest.fixture
def array_peer(backend):
    pytest.importorskip("cupy" if backend == "cuda" else "scipy")
    return "CuPy" if backend == "cuda" else "NumPy"


def test_arrays(backend, array_peer, bench, monkeypatch):
    monkeypatch.setattr(spellings, "ROUND_SECONDS", 0)
    found = bench("--suite arrays --sizes 40")
    targets = [x.case for x in check.read_targets() if x.suite == "arrays" and x.case != "*"]
    named = [f"{case.replace(' 40 ', ' 8192 ')} against CuPy" for case in found.by_case]
    assert sorted(named) == sorted(targets) and not found.left_out
    for row in found.rows:
        assert row["kernel"].startswith(backend) and row["peer_library"] == array_peer, row
        assert row["blasgpu"]["error_u"] < 8 and row["copy_share"] > 0, row
    where = found.by_case["s 40 where"]["blasgpu"]
    assert where["gb_s"] == pytest.approx(13 * 40 * 40 / where["ms"] / 1e6)


def test_programs(array_peer, bench):
    found = bench("--suite programs --sizes 60")
    assert len(found.rows) == 8 and f"The peer is {array_peer}." in found.table
    for mean in found.suites["programs"]["means"]:
        speedups = [row["speedup"] for row in found.rows if row["type"] == mean["type"]]
        assert mean["geometric_mean"] ** 4 == pytest.approx(math.prod(speedups))
    assert [mean["type"] for mean in found.suites["programs"]["means"]] == ["s", "d"]


def test_a_program_that_differs_from_its_peer_fails(array_peer, bench, monkeypatch):
    monkeypatch.setattr(pyblasgpu, "exp", pyblasgpu.cosh)
    found = bench("--suite programs --sizes 60 --type d", status=1)
    assert found.by_case["d sinkhorn_transport 60"]["wrong"]
    assert not found.by_case["d kmeans_lloyd 60"]["wrong"]


def test_host(cublas, bench):
    pytest.importorskip("cupy")
    found = bench("--suite host --sizes 300")
    assert list(found.by_case) == ["300", "d 300"] and not found.left_out
    assert_right_products(found.rows, "cuda")
    for row in found.rows:
        assert row["peer"]["ms"] == min(row["cupy_ms"], row["cublasxt_ms"])
        assert min(row["pinned_ms"], row["after_numpy_ms"]) > 0


def test_auto(backend, bench):
    found = bench("--suite auto --sizes 8", *["2048"] * (backend == "cuda"))
    assert_right_products([found.by_case["8"], found.by_case["d 8"]], "cpu")
    if backend == "cuda":
        assert_right_products([found.by_case["2048"]], "cuda")


def test_streamed_and_threads(gpu, bench):
    found = bench("--suite streamed threads --sizes 512")
    assert list(found.by_case) == ["512", "512, 8 threads", "512, 48 threads"]
    assert_right_products(found.rows, "cuda")
    streamed = found.by_case["512"]
    assert 0 < streamed["extra_host_mb"] < 1000


def test_dask(backend, bench):
    pytest.importorskip("dask.array")
    assert_right_products(bench("--suite dask --sizes 64").rows, backend)


def test_opencl(opencl, bench):
    found = bench("--suite opencl --sizes 41")
    assert list(found.by_case) == ["41", "d 41"]
    assert_right_products(found.rows, "opencl")
    with pyblasgpu.options(backend="cpu", opencl_device=999):
        assert "Skipped: opencl_device is 999" in bench("--suite opencl").table


@needs_octave
def test_octave(cublas, bench, gateways):
    (row,) = bench("--suite octave --sizes 200 --octave", OCTAVE, "--gateways", gateways).rows
    assert_right_products([row], "cuda sgemm")
    # Each stopwatch runs within Octave's own.
    assert (
        row["blasgpu"]["ms"] < row["blasgpu_seen_ms"] and row["peer"]["ms"] < row["classic_seen_ms"]
    )


@pytest.fixture(scope="module")
def gateways(tmp_path_factory):
    """The tests share this folder, since a build is slow."""
    if not GATEWAYS and not shutil.which("mkoctfile"):
        pytest.skip("needs mkoctfile")
    with pytest.MonkeyPatch.context() as patch:
        for flags in ("CFLAGS", "CXXFLAGS"):
            patch.setenv(flags, "-O0")
        yield GATEWAYS or tmp_path_factory.mktemp("gateways")


@pytest.mark.skipif(not shutil.which("mkoctfile"), reason="needs mkoctfile")
def test_gateways_are_built_once_with_no_gpu(bench, gateways, tmp_path):
    def build_times():
        built = [*moved.rglob("*.mex"), *moved.rglob("*.oct")]
        return {file.name: file.stat().st_mtime_ns for file in built}

    with pyblasgpu.options(backend="cpu"):
        assert "Skipped: it needs a GPU" in bench("--suite octave --gateways", gateways).table
        moved = shutil.copytree(gateways, tmp_path / "moved here")
        times = build_times()
        bench("--suite octave --gateways", moved)
    assert {"gateway.oct", "classic_sgemm.mex"} <= set(times) and times == build_times()
    assert not list(moved.rglob("libblasgpu*"))


@needs_octave
def test_octave_arrays(backend, bench, gateways):
    found = bench("--suite octave-arrays --sizes 40 --octave", OCTAVE, "--gateways", gateways)
    assert len(found.rows) == 10 and {"s x + y 100", "d kmeans_lloyd 40"} < set(found.by_case)
    assert all(row["blasgpu"]["error_u"] < 1e4 and row["speedup"] > 0 for row in found.rows)
    assert [mean["cases"] for mean in found.suites["octave-arrays"]["means"]] == [4, 4]


def test_frameworks(gpu, bench, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setattr(frameworks, "_PAIRS_OF_PROCESSES", 1)
    found = bench("--suite frameworks --sizes 2048 --type s")
    for row in found.rows:
        if "loop" in row["case"]:
            assert row["kernel"] == "the program's own"
        elif generation(gpu) in ("sm80", "sm90"):  # on others, cuBLAS may rightly keep the call
            assert row["kernel"].startswith("cuda sgemm")
    assert found.by_case["PyTorch training step"]["loss_gap"] < 1e-5


@needs_octave
@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_unchanged(backend, bench, monkeypatch):
    monkeypatch.setattr(unchanged, "_PAIRS_OF_PROCESSES", 1)
    n = 1200 if backend == "cuda" else 200
    found = bench(f"--suite unchanged --sizes {n} --octave", OCTAVE)
    loops = [row for row in found.rows if " loop of " in row["case"]]
    products = [row["case"] for row in found.rows if row not in loops]
    assert products[0] == f"NumPy A@B {n}, alone" and len(loops) == 5
    assert len(products) == (1 if found.left_out else 3)
    assert all("NVBLAS was not found" in x or "it needs" in x for x in found.left_out)
    for row in found.rows:
        assert max(row["blasgpu"]["error_u"], row["peer"]["error_u"]) < 200 and row["speedup"] > 0
    for case in products:
        kernel = "cuda dgemm" if backend == "cuda" else "the program's own"
        assert found.by_case[case]["kernel"].startswith(kernel)
    assert all(row["blasgpu"]["error_u"] == row["peer"]["error_u"] for row in loops)
