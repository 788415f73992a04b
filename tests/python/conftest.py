import pytest
from python.helpers import ROUTINES, SMALL, TUNED, type_named
from python.linalg_checks import Place

from pyblasgpu._core import transfer as _transfer
from pyblasgpu._core.memory import HOST
from pyblasgpu.linalg import _placing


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


@pytest.fixture(params=["host", "uploaded", "device"])
def where(request, backend, monkeypatch):
    """For linalg. Host operands reach the core as they are, or as Arrays, as on a GPU."""
    if request.param == "host":
        monkeypatch.setattr(_placing, "gpu_for", lambda *_: None)
    elif request.param == "uploaded" and backend == "cpu":
        monkeypatch.setattr(_placing, "gpu_for", lambda *_: HOST)
    return Place(request.param, backend)
