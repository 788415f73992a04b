"""Other libraries' device arrays.

The protocols are tested on any machine, with stand-ins that point at host memory: the core takes
either kind of pointer. CuPy and PyTorch are tested where they are installed.
"""

import gc
import weakref

import numpy as np
import pytest
from python.helpers import SMALL, assert_product, assert_ran, factors, normal, traced
from python.storage import unaligned

from pyblasgpu import Array, _matmul, _operands, asarray, last_transfer, matmul


class CudaInterface:
    def __init__(self, array, **fields):
        self.array = array
        self.__cuda_array_interface__ = {**array.__array_interface__, **fields}


class DLPack:
    def __init__(self, array, device_type=2):
        self.array, self.device_type, self.streams = array, device_type, []

    def __dlpack_device__(self):
        return self.device_type, 0

    def __dlpack__(self, *, stream=None, **versioned):
        self.streams.append(stream)
        return self.array.__dlpack__(**versioned)


class OldDLPack(DLPack):
    def __dlpack__(self, *, stream=None):
        return super().__dlpack__(stream=stream)


PROTOCOLS = pytest.mark.parametrize("protocol", [CudaInterface, DLPack, OldDLPack])
VIEWS = {
    "plain": lambda x: x[:6, :6].copy(),
    "padded": lambda x: x[1:7, 2:8],
    "transposed": lambda x: x[:6, :6].T,
    "stepped": lambda x: x[::2, ::2],
    "reversed": lambda x: x[:5:-1, :5:-1],
}


@PROTOCOLS
@pytest.mark.parametrize("view", VIEWS)
def test_inputs(backend, protocol, view):
    a, b = VIEWS[view](normal(12, 12)), normal(6, 4)
    c = matmul(protocol(a), b)
    assert type(c) is Array
    assert_product(c.get(), a, b)
    assert_ran(backend)


@PROTOCOLS
@pytest.mark.parametrize("view", VIEWS)
def test_outputs(backend, protocol, view):
    a, b = factors(6, 6, 4)
    memory = np.full((12, 12), np.nan, np.float32)
    out = protocol(VIEWS[view](memory))
    assert matmul(a, b, out=out) is out
    assert_product(out.array, a, b)
    out.array[...] = np.nan
    assert np.isnan(memory).all()


@PROTOCOLS
def test_asarray_shares_memory_for_as_long_as_it_lives(backend, protocol):
    x = np.zeros(3, np.float32)
    array, alive = asarray(protocol(x)), weakref.ref(x)
    x[1] = 5
    del x
    gc.collect()
    assert array.get().tolist() == [0, 5, 0]
    del array
    assert alive() is None


@pytest.mark.parametrize("protocol", [CudaInterface, DLPack])
def test_read_only_outputs_are_refused(protocol):
    out = np.zeros((2, 2), np.float32)
    out.flags.writeable = False
    if protocol is DLPack and np.lib.NumpyVersion(np.__version__) < "2.1.0":
        pytest.skip("this NumPy cannot mark a DLPack tensor read-only")
    with pytest.raises(ValueError, match="out is read-only"):
        matmul(normal(2, 2), normal(2, 2), out=protocol(out))


@pytest.mark.parametrize(
    ("stream", "expected"), [(1, []), (None, ["sync"]), (0xBEEF, [0xBEEF, "sync"])]
)
def test_a_named_stream_is_waited_for_and_then_protected(monkeypatch, stream, expected):
    events = []
    monkeypatch.setattr(_operands, "wait_for_stream", events.append)
    monkeypatch.setattr(_matmul, "synchronize", lambda: events.append("sync"))
    matmul(CudaInterface(normal(2, 2), stream=stream), normal(2, 2))
    assert events == expected


def test_dlpack_orders_the_work_where_the_interface_names_no_stream():
    producer = DLPack(normal(2, 2))
    producer.__cuda_array_interface__ = producer.array.__array_interface__
    matmul(producer, normal(2, 2))
    assert set(producer.streams) == {1}


def test_dlpack_in_host_memory_gives_an_ndarray(backend):
    a, b = factors(*SMALL)
    c = matmul(DLPack(a, device_type=1), b)
    assert type(c) is np.ndarray
    assert_product(c, a, b)


@pytest.mark.parametrize(
    ("a", "message"),
    [
        (DLPack(normal(2, 2), device_type=10), "a cannot be used.*not on a CUDA device"),
        (DLPack(np.eye(2)), "a is float64"),
        (DLPack(normal(2, 2).astype(">f4")), "a cannot be used"),
        (CudaInterface(normal(2, 2), mask=object()), "a cannot be used.*mask"),
        (CudaInterface(normal(2, 2), typestr="<V2"), "a must be a numeric array"),
    ],
)
def test_unusable_arrays_are_named(a, message):
    with pytest.raises(TypeError, match=f"matmul: {message}"):
        matmul(a, normal(2, 2))


@pytest.mark.parametrize("view", [np.s_[:, :], np.s_[::-2, 1::3], np.s_[5, ::-1]], ids=str)
def test_large_views_move_in_blocks(backend, block_bytes, view):
    memory = normal(700, 900)
    x = memory[view]
    result, peak = traced(asarray(CudaInterface(x)).get)
    np.testing.assert_array_equal(result, x, strict=True)
    assert peak < x.nbytes + 3 * block_bytes
    doubles, peak = traced(asarray, CudaInterface(x), np.float64)
    np.testing.assert_array_equal(doubles.get(), x.astype(np.float64), strict=True)
    assert peak < 4 * block_bytes


@pytest.mark.parametrize("store", [np.complex64, unaligned], ids=["complex", "odd"])
def test_an_output_that_the_core_cannot_write_keeps_its_gaps(backend, block_bytes, store):
    a, b = factors(200, 150, 20)
    memory = store(np.full((400, 450), np.nan, np.float32))
    out = memory[::-2, ::3]
    _, peak = traced(matmul, a, b, CudaInterface(out))
    assert_product(out.real, a, b)
    assert np.isnan(memory).sum() == memory.size - out.size and peak < 4 * block_bytes


@pytest.fixture
def cupy(gpu):
    return pytest.importorskip("cupy")


@pytest.fixture
def torch(gpu):
    module = pytest.importorskip("torch")
    if not module.cuda.is_available():
        pytest.skip("this PyTorch has no CUDA")
    return module


def test_cupy_both_ways(cupy, sizes):
    a, b = factors(*sizes)
    c = matmul(cupy.asarray(a), cupy.asarray(b.T.copy()).T)
    assert_ran("cuda", sizes)
    shared = cupy.asarray(c)
    assert shared.data.ptr == c.__cuda_array_interface__["data"][0]
    assert_product(shared.get(), a, b)
    assert_product(cupy.asarray(c.T).get().T, a, b)

    out = cupy.zeros((sizes[0], 2 * sizes[1]), cupy.float32)
    matmul(cupy.asarray(a)[:, ::-1], b[::-1], out=out[:, ::2])
    assert_product(out.get()[:, ::2], a, b)
    assert not out.get()[:, 1::2].any()


@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint16, np.float16, np.float32])
def test_cupy_views_and_types_stay_on_the_gpu(cupy, sizes, dtype):
    m, n, k = sizes
    a, row = np.abs(4 * normal(2 * m, 3 * k)).astype(dtype), normal(n)
    out = cupy.zeros((m, 2 * n), np.float64)
    b = cupy.broadcast_to(cupy.asarray(row), (k, n))
    _, peak = traced(matmul, cupy.asarray(a)[::-2, ::3], b, out[::-1, ::2])
    assert last_transfer() == (0, 0, 0) and peak < 500_000
    assert_ran("cuda", sizes)
    assert_product(out.get()[::-1, ::2], a[::-2, ::3], np.broadcast_to(row, (k, n)))
    assert not out.get()[:, 1::2].any()


def test_torch_both_ways(torch, sizes):
    a, b = factors(*sizes)
    left, right = torch.from_numpy(a).cuda(), torch.from_numpy(b.T.copy()).cuda().T
    c = matmul(left, right)
    assert_ran("cuda", sizes)
    assert_product(torch.as_tensor(c, device="cuda").cpu().numpy(), a, b)

    out = torch.zeros(sizes[0] + 1, sizes[1] + 3, device="cuda")[1:, 3:]
    assert matmul(left, torch.from_numpy(b), out=out) is out
    assert_product(out.cpu().numpy(), a, b)
    with pytest.raises(TypeError, match="matmul: a "):
        matmul(left.bfloat16(), right)


SLOW_FILL = """
extern "C" __global__ void slow_fill(float *x, long long count) {
    for (long long start = clock64(); clock64() - start < 200000000;) {}
    for (long long i = threadIdx.x; i < count; i += blockDim.x) x[i] = 1;
}
"""


@pytest.mark.parametrize("n", [4, 1025])
def test_cupy_stream_is_honoured(cupy, n):
    slow_fill = cupy.RawKernel(SLOW_FILL, "slow_fill")
    x, out = cupy.zeros((n, n), cupy.float32), cupy.zeros((n, n), cupy.float32)
    matmul(x, x, out=out)  # allocating workspace later would hide a missing wait
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True):
        slow_fill((1,), (256,), (x, np.int64(x.size)))
        matmul(x, x, out=out)
        assert (out.get() == n).all()
    assert_ran("cuda", (n,))


@pytest.mark.parametrize("n", [4, 1025])
def test_torch_stream_is_honoured(torch, n):
    x, out = torch.zeros(n, n, device="cuda"), torch.zeros(n, n, device="cuda")
    matmul(x, x, out=out)  # allocating workspace later would hide a missing wait
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(200_000_000)
        x.fill_(1)
        matmul(x, x, out=out)
        assert (out.cpu() == n).all()
    assert_ran("cuda", (n,))
