import pytest
from python import bench_stand_ins
from python.helpers import ROUTINES, SMALL, TUNED, type_named

import pyblasgpu
from pyblasgpu._bench import command, cublas
from pyblasgpu._core import transfer as _transfer


@pytest.fixture(params=[SMALL, TUNED], ids=["small", "tuned"])
def sizes(request):
    """Runs the test with a tiny (m, n, k), and with one that reaches the tuned GPU kernel."""
    return request.param


@pytest.fixture(params=ROUTINES)
def compute(request):
    """Runs the test with the dtype of each routine."""
    return type_named(request.param)


@pytest.fixture
def scipy_blas():
    return pytest.importorskip("scipy.linalg.blas")


@pytest.fixture
def cupy(gpu):
    return pytest.importorskip("cupy")


@pytest.fixture
def torch(gpu):
    module = pytest.importorskip("torch")
    if not module.cuda.is_available():
        pytest.skip("this PyTorch has no CUDA")
    return module


@pytest.fixture
def block_bytes(monkeypatch):
    """Shrinks Python's temporaries, so that small arrays take many blocks. Yields their size."""
    monkeypatch.setattr(_transfer, "BLOCK_BYTES", 2**15)
    return _transfer.BLOCK_BYTES


@pytest.fixture(scope="session")
def stand_in_path(tmp_path_factory):
    return str(bench_stand_ins.install(tmp_path_factory.mktemp("cublas"), all_routines=True))


@pytest.fixture
def stand_in(stand_in_path):
    """Stands in for cuBLAS in the benchmark, on the CPU."""
    with pyblasgpu.options(backend="cpu", accuracy="standard", kernels="auto"):
        yield cublas.CuBlas(stand_in_path)


@pytest.fixture
def pretended_hopper(stand_in, monkeypatch):
    """Makes the benchmark believe that it has a Hopper GPU, and cuBLAS."""
    facts = pyblasgpu.info()
    facts.update(backend="cuda", devices=[{"name": "a GPU", "capability": (9, 0)}])
    monkeypatch.setattr(command, "info", lambda: facts)
    monkeypatch.setattr(cublas, "load", lambda: stand_in)
