"""Other libraries' device arrays.

The protocols are tested on any machine, with stand-ins that point at host memory: the core takes
either kind of pointer.
"""

import gc
import weakref

import numpy as np
import pytest
from python.helpers import NUMPY_TYPES, SMALL, assert_product, assert_ran, factors, normal, traced
from python.producers import CudaInterface, DLPack, OldDLPack
from python.storage import half_a_step_apart, unaligned

from pyblasgpu import (
    Array,
    asarray,
    dot,
    info,
    matmul,
    norm,
    options,
    vdot,
)
from pyblasgpu._core import streams as _streams
from pyblasgpu._interop import dlpack as _dlpack
from pyblasgpu._interop import loan as _loan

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
    ("stream", "expected"), [(1, []), (None, ["sync"]), (0xBEEF, [0xBEEF, -0xBEEF])]
)
@pytest.mark.parametrize(
    "function", [matmul, dot, vdot, lambda x, _: norm(x), lambda x, y: asarray(y) + x]
)
def test_a_named_stream_is_waited_for_and_then_protected(monkeypatch, stream, expected, function):
    events = []
    monkeypatch.setattr(_loan, "wait_for_stream", events.append)
    monkeypatch.setattr(_loan, "finish_before", lambda other: events.append(-other))
    monkeypatch.setattr(_loan, "synchronize", lambda: events.append("sync"))
    function(CudaInterface(normal(2), stream=stream), normal(2))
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
        (CudaInterface(np.eye(2, dtype="g")), "a is .*long double"),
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


@pytest.mark.parametrize("store", [np.longdouble, unaligned], ids=["long-double", "odd"])
def test_an_output_that_the_core_cannot_write_keeps_its_gaps(backend, block_bytes, store):
    a, b = factors(200, 150, 20)
    memory = store(np.full((400, 450), np.nan, np.float32))
    out = memory[::-2, ::3]
    _, peak = traced(matmul, a, b, CudaInterface(out))
    assert_product(out, a, b)
    assert np.isnan(memory).sum() == memory.size - out.size and peak < 4 * block_bytes


@PROTOCOLS
@pytest.mark.parametrize("compute", NUMPY_TYPES)
def test_every_type_comes_in_and_goes_out(backend, protocol, compute):
    a, b = normal(2, 3, 4, dtype=compute), normal(2, 4, 5, dtype=compute)
    c = matmul(protocol(a), protocol(b))
    assert_ran(backend, compute=compute)
    shared = asarray(DLPack(c.T))
    assert (shared._address, shared.strides, shared.dtype) == (c._address, c.T.strides, compute)
    assert_product(shared.get().T, a, b, compute=compute)


@pytest.mark.parametrize("compute", ["complex64", "complex128"])
def test_complex_views_that_are_aligned_only_as_their_parts(backend, compute):
    a, b = factors(*SMALL, compute)
    shifted = np.append(a.real[0, 0], b.view(b.real.dtype))[1:].view(compute).reshape(b.shape)
    out = half_a_step_apart(np.zeros(SMALL[:2], compute))
    matmul(*map(CudaInterface, (half_a_step_apart(a), shifted, out)))
    assert_product(out, a, b, compute=compute)


class Lazy(DLPack):
    """Notes a conjugation or negation as PyTorch does, and leaves it out of what it exports."""

    def __init__(self, array, *noted):
        super().__init__(array)
        self.noted = set(noted)

    def is_conj(self):
        return "conj" in self.noted

    def is_neg(self):
        return "neg" in self.noted

    def conj(self):
        return Lazy(self.array, *self.noted ^ {"conj"})

    def resolve_conj(self):
        return Lazy(self.array.conj(), *self.noted - {"conj"}) if self.is_conj() else self

    def resolve_neg(self):
        return Lazy(-self.array, *self.noted - {"neg"}) if self.is_neg() else self


def test_lazy_conjugates_and_negatives(backend):
    a, b = normal(40, 30, 50, dtype="F"), normal(50, 20, dtype="F")
    out = np.zeros((40, 30, 20), "F")
    assert traced(matmul, Lazy(a, "conj"), b, out)[1] < a.nbytes / 4
    assert_product(out, a.conj(), b, compute="complex64")
    matmul(Lazy(a, "neg"), Lazy(b, "conj", "neg"), out)
    assert_product(out, a, b.conj(), compute="complex64")
    np.testing.assert_array_equal(asarray(Lazy(a, "conj")).get(), a.conj())
    for noted in ("conj", "neg"):
        with pytest.raises(ValueError, match="out is a conjugated or negated view"):
            matmul(a, b, Lazy(out, noted))


class LazyOnHost(Lazy):
    def __dlpack_device__(self):
        return 1, 0

    def conj(self):
        return LazyOnHost(self.array, *self.noted ^ {"conj"})


def test_a_lazy_conjugate_on_the_host_is_of_its_own_form(backend):
    a, b = normal(2, 4, 4, dtype="D")
    for function in (matmul, dot, vdot):
        for x, u in [(LazyOnHost(a, "conj"), a.conj()), (a, a)]:
            for y, v in [(b, b), (LazyOnHost(b, "conj"), b.conj())]:
                expected = getattr(np, function.__name__)(u.astype("G"), v.astype("G"))
                np.testing.assert_allclose(function(x, y), expected, atol=1e-13)


def test_an_export_keeps_the_memory_alive():
    with options(backend="cpu"):
        array = asarray(normal(3, 4))
    shared, memory = np.from_dlpack(array.T), weakref.ref(array._owner)
    del array
    gc.collect()
    assert memory() is not None
    np.testing.assert_array_equal(shared, normal(3, 4).T, strict=True)
    del shared
    assert memory() is None


@pytest.mark.parametrize("shape", [(2, 3), (), (0, 3)], ids=str)
def test_an_export_says_where_it_is(backend, shape):
    array = asarray(normal(*shape))
    assert array.__dlpack_device__() == {"cpu": (1, 0), "cuda": (2, 0)}[backend]
    tensor, writable = _dlpack._open(capsule := array.__dlpack__())
    assert (tensor.device_type, tensor.ndim) == (array.__dlpack_device__()[0], len(shape))
    assert writable and "dltensor" in repr(capsule)
    with pytest.raises(BufferError, match=r"dl_device is \(10, 0\), but an Array on"):
        array.__dlpack__(dl_device=(10, 0))
    with pytest.raises(TypeError, match="dl_device must be a pair, not ndarray"):
        array.__dlpack__(dl_device=np.broadcast_to(1, 2**40))


@pytest.mark.parametrize(("stream", "waits"), [(None, 0), (1, 0), (-1, 0), (2, 1), (0xBEEF, 1)])
def test_only_a_consumer_on_another_stream_is_made_to_wait(monkeypatch, stream, waits):
    if stream == 0xBEEF and not info()["gpu_problem"]:
        pytest.skip("a real driver would follow this made-up handle")
    events = []
    monkeypatch.setattr(
        _streams, "wait_for_stream", lambda ours: events.append((_streams.current_stream(), ours))
    )
    monkeypatch.setattr(Array, "__dlpack_device__", lambda _: (2, 0))
    asarray(CudaInterface(normal(2, 2), stream=1)).__dlpack__(stream=stream)
    assert events == [(stream, 1)] * waits and _streams.current_stream() == 1
