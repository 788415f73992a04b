"""blasgpu_gemm_ex on arrays of pointers. Small integers make the sums exact."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyblasgpu
from pyblasgpu._core.library import check, ffi, lib

from .drawing import numbers
from .graphs import OwnGraphs, recorded

TYPES = {"f2": "F16", "f4": "F32", "f8": "F64", "c8": "COMPLEX_F32", "c16": "COMPLEX_F64"}
M, N, K, PAD = 13, 6, 9, 3


def at(address):
    return ffi.cast("void *", address)


class Memory:
    """A copy of a C-ordered array, in the back end's device memory or on the host."""

    def __init__(self, values, on_device=True):
        self.values = np.array(values, order="C")
        self.address = self.values.ctypes.data
        if on_device:
            block = ffi.new("void **")
            check(lib.blasgpu_malloc(ffi.NULL, block, self.values.nbytes))
            self._block = ffi.gc(block[0], lambda x: lib.blasgpu_free(ffi.NULL, x))
            self.address = int(ffi.cast("uintptr_t", block[0]))
            self.put(values)

    def put(self, values):
        values = np.array(values, self.values.dtype, order="C")
        check(lib.blasgpu_copy(ffi.NULL, at(self.address), at(values.ctypes.data), values.nbytes))

    def get(self):
        values = np.empty_like(self.values)
        check(lib.blasgpu_copy(ffi.NULL, at(values.ctypes.data), at(self.address), values.nbytes))
        return values


class Batch:
    """Row-major items with padding, in a shuffled order. D is apart from C, if there is one."""

    def __init__(self, dtype, count, on_device=True, names="abc"):
        self._rng, self._count, wide = (
            np.random.default_rng(count),
            count,
            np.result_type(dtype, "f"),
        )
        shapes = {"a": (K, M), "b": (K, N), "c": (M, N), "d": (M, N)}
        self.items, self.lists, self._orders = {}, {}, {}
        self.scalars = Memory(np.array([2, -3], wide), on_device)
        self.desc = ffi.new("blasgpu_gemm_desc *")
        fields = {"layout": lib.BLASGPU_ROW_MAJOR, "transa": lib.BLASGPU_CONJ_TRANS}
        fields |= {"m": M, "n": N, "k": K, "batch_count": count, "batch_of_pointers": 1}
        fields |= {"alpha": at(self.scalars.address), "size": ffi.sizeof(self.desc[0])}
        fields["beta"] = at(self.scalars.address + wide.itemsize)
        for name in names:
            rows, cols = shapes[name]
            values = numbers(self._rng, wide, [count, rows, cols + PAD], integers=True)
            self.items[name] = Memory(values.astype(dtype))
            self.lists[name] = Memory(np.zeros(count, np.uint64), on_device)
            fields |= {name: at(self.lists[name].address), f"ld{name}": cols + PAD}
            fields[f"{name}_type"] = getattr(lib, f"BLASGPU_TYPE_{TYPES[dtype]}")
        for field, value in fields.items():
            setattr(self.desc, field, value)
        self.output = names[-1]
        self.shuffle()

    def shuffle(self):
        for name, items in self.items.items():
            choice = self._rng.choice(self._count, self._count, replace=name in "ab")
            self._orders[name] = choice
            self.lists[name].put(items.address + choice * items.values[0].nbytes)

    def expected(self):
        a, b, c = (
            self.items[x].get()[self._orders[x], :, :-PAD].astype(np.clongdouble) for x in "abc"
        )
        alpha, beta = self.scalars.get()
        result = self.items[self.output].get()
        exact = alpha * a.conj().transpose(0, 2, 1) @ b + beta * c
        result[self._orders[self.output], :, :-PAD] = (
            exact if np.iscomplexobj(result) else exact.real
        )
        return result

    def status(self):
        return lib.blasgpu_gemm_ex(ffi.NULL, self.desc)

    def check(self, backend, run=None):
        expected = self.expected()
        run() if run else check(self.status())
        assert_array_equal(self.items[self.output].get(), expected)
        assert pyblasgpu.last_kernel().startswith(f"{backend} ")


@pytest.mark.parametrize("names", ["abc", "abcd"])
@pytest.mark.parametrize("on_device", [True, False])
@pytest.mark.parametrize("dtype", TYPES)
def test_items_lie_anywhere(backend, dtype, on_device, names):
    for count in 1, 2, 150:
        Batch(dtype, count, on_device, names).check(backend)


def test_a_memory_limit_takes_some_items_at_a_time(gpu):
    with pyblasgpu.options(memory_limit="20K"):
        Batch("f8", 101).check(gpu)


@pytest.mark.parametrize("on_device", [True, False])
def test_with_a_factor_of_0_its_items_need_not_exist(backend, on_device):
    batch = Batch("f4", 4, on_device)
    batch.scalars.put([0, 2])
    expected = batch.expected()
    batch.lists["a"].put([0] * 4), batch.lists["b"].put([0] * 4)
    check(batch.status())
    assert_array_equal(batch.items["c"].get(), expected)


@pytest.mark.parametrize("name", "abc")
def test_a_bad_last_item_is_named_and_nothing_changes(backend, name):
    batch = Batch("f4", 5, on_device=False)
    batch.lists[name].values[4] = 0
    with pytest.raises(ValueError, match=f"{name} is NULL.*in item 4"):
        check(batch.status())
    assert_array_equal(batch.items["c"].get(), batch.items["c"].values)


def test_the_arrays_of_pointers_lie_together(gpu):
    batch = Batch("f4", 2)
    on_host = Memory(batch.lists["b"].get(), on_device=False)
    batch.desc.b = at(on_host.address)
    with pytest.raises(ValueError, match="b and c are arrays of pointers"):
        check(batch.status())


def test_a_graph_reads_the_pointers_at_each_launch(gpu):
    batch = Batch("c8", 40)
    with recorded(OwnGraphs(), lambda: check(batch.status())) as launch:
        for _ in range(2):
            batch.shuffle()
            batch.check(gpu, launch)
