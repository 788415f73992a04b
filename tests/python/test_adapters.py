"""PyTorch's and CuPy's arrays are read directly, by the same rules as through their protocols.

Stand-ins that point at host memory test this on any machine.
"""

import gc
import sys
import weakref
from types import SimpleNamespace

import numpy as np
import pytest
from python.helpers import NUMPY_TYPES, assert_product, assert_ran, normal
from python.producers import DLPack

from pyblasgpu import Array, asarray, matmul
from pyblasgpu._interop import loan, reading


class Tensor:
    is_cuda, is_nested, requires_grad, layout = True, False, False, "strided"

    def __init__(self, array):
        self.array, self.shape, self.dtype = array, array.shape, f"torch.{array.dtype}"

    def stride(self):
        return tuple(step // self.array.itemsize for step in self.array.strides)

    def data_ptr(self):
        return self.array.ctypes.data

    def untyped_storage(self):
        return self.array

    def get_device(self):
        return -1  # since its memory is the host's

    def is_neg(self):
        return False

    is_conj = is_neg

    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, **_):
        raise BufferError("the slow way")


class CupyArray:
    __dlpack__ = Tensor.__dlpack__

    def __init__(self, array):
        self.array, self.data = array, SimpleNamespace(ptr=array.ctypes.data)
        self.shape, self.strides, self.dtype = array.shape, array.strides, array.dtype


@pytest.fixture
def stream(monkeypatch):
    """Installs both stand-ins, and yields their current stream."""
    current = SimpleNamespace(ptr=0)
    raw = SimpleNamespace(_cuda_getCurrentRawStream=lambda device: current.ptr)
    version = SimpleNamespace(hip=None)
    torch = SimpleNamespace(Tensor=Tensor, strided="strided", version=version, _C=raw)
    cuda = SimpleNamespace(
        runtime=SimpleNamespace(is_hip=False), get_current_stream=lambda: current
    )
    monkeypatch.setitem(sys.modules, "torch", torch)
    monkeypatch.setitem(sys.modules, "cupy", SimpleNamespace(ndarray=CupyArray, cuda=cuda))
    return current


@pytest.mark.parametrize("kind", [Tensor, CupyArray])
def test_a_stand_in_is_read_where_it_lies(backend, stream, kind):
    a, out = normal(8, 6), np.zeros((3, 4), "f")
    assert_product(matmul(kind(a[::2, 1:]), kind(a[:3, 1:].T)).get(), a[::2, 1:], a[:3, 1:].T)
    matmul(kind(a[:4]), kind(a[:3].T), kind(out.T))
    assert_product(out.T, a[:4], a[:3].T)
    assert_ran(backend)


@pytest.mark.parametrize("kind", [Tensor, CupyArray])
@pytest.mark.parametrize(("handle", "expected"), [(0, []), (7, [7, -7])])
def test_its_stream_is_waited_for_and_then_protected(monkeypatch, stream, kind, handle, expected):
    events, stream.ptr = [], handle
    monkeypatch.setattr(loan, "wait_for_stream", events.append)
    monkeypatch.setattr(loan, "finish_before", lambda other: events.append(-other))
    for _ in range(2):
        matmul(kind(normal(2, 2)), normal(2, 2))
    assert events == 2 * expected


@pytest.mark.parametrize(
    "oddity", [{"requires_grad": True}, {"layout": "sparse"}, {"dtype": "torch.float8_e5m2"}]
)
def test_an_unusual_tensor_is_left_to_dlpack(stream, oddity):
    x = Tensor(normal(2, 2))
    vars(x).update(oddity)
    with pytest.raises(TypeError, match="matmul: a cannot be used as an array: the slow way"):
        matmul(x, x)


def test_the_storage_outlives_a_tensor_that_is_given_another(stream):
    x = Tensor(np.ones(3))
    shared, storage = asarray(x), weakref.ref(x.array)
    x.array = np.zeros(3)
    assert storage() is not None and shared.get().tolist() == [1, 1, 1]
    del shared
    gc.collect()
    assert storage() is None


def facts(x):
    return type(x), x._address, x.shape, x.strides, x.dtype, x.device


@pytest.mark.parametrize("dtype", [*NUMPY_TYPES, "bool", "uint8", "int64", "bfloat16"])
def test_a_tensor_reads_as_through_dlpack(torch, monkeypatch, dtype):
    x = torch.ones(4, 6, 8, dtype=getattr(torch, dtype), device="cuda")
    views = [x, x.mT[1:, ::2], x[0, 0].expand(3, 8), x[1, 2, 3]]
    expected = [facts(asarray(DLPack(view))) for view in views]
    monkeypatch.delattr(reading, "_by_protocol")
    assert [facts(asarray(view)) for view in views] == expected
    assert asarray(x[:0]).get().shape == (0, 6, 8)


@pytest.mark.parametrize("dtype", [*NUMPY_TYPES, "bool", "uint8", "int64"])
def test_a_cupy_array_reads_as_through_its_interface(cupy, monkeypatch, dtype):
    x = cupy.ones((4, 6, 8), dtype)
    views = [x, x.T[1:, ::-2], cupy.broadcast_to(x[0, 0], (3, 8)), x[1, 2, 3]]
    lenders = (SimpleNamespace(__cuda_array_interface__=v.__cuda_array_interface__) for v in views)
    expected = [facts(asarray(lender)) for lender in lenders]
    monkeypatch.delattr(reading, "_by_protocol")
    assert [facts(asarray(view)) for view in views] == expected


def test_a_tensor_that_needs_gradients_is_refused(torch):
    x = torch.ones(2, 2, device="cuda", requires_grad=True)
    with pytest.raises(TypeError, match=r"matmul: a cannot be used.*detach"):
        matmul(x, x)
    frozen = torch.nn.Parameter(x.detach(), requires_grad=False)
    product = matmul(frozen, x.detach())
    assert type(product) is Array and (product.get() == 2).all()


def test_an_array_keeps_a_tensors_memory(torch):
    x = torch.ones(999, device="cuda")
    shared = asarray(x)
    x.data = torch.zeros(999, device="cuda")
    others = [torch.full((999,), 7.0, device="cuda") for _ in range(9)]
    assert (shared.get() == 1).all() and others
