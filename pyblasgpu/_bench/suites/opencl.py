"""The `opencl` suite: `matmul` on that back end, against CLBlast with the same transfers."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np

import pyblasgpu
from pyblasgpu._bench.foreign import Library, UnavailableError, ffi, size_t
from pyblasgpu._bench.harness import Case, Row, Run, Suite, host_operands, product_row
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.timing import race, whole
from pyblasgpu._core.info import opencl_device_in_use

_GPU_SIZES, _CPU_SIZES = (1024, 3000, 4097, 8192), (256, 1024)
_ROW_MAJOR_PLAIN = 101, 111, 111
_ALL_KINDS, _READ_AND_WRITE, _NO_PROPERTIES = (ffi.cast("uint64_t", x) for x in (2**32 - 1, 1, 0))
_MOST_LISTED = 64
_NULL, _START = ffi.NULL, size_t(0)


class _ClBlast:
    """Called directly, as a careful user would: one context, and buffers that are kept."""

    def __init__(self, index: int, cleanup: ExitStack) -> None:
        self._cl, self._clblast = Library("libOpenCL.so.1"), Library("libclblast.so.1")
        platforms = self._listed("clGetPlatformIDs")
        devices = [x for p in platforms for x in self._listed("clGetDeviceIDs", p, _ALL_KINDS)]
        device = devices[index]
        self._context = self._create("Context", _NULL, 1, ffi.new("void **", device), _NULL, _NULL)
        cleanup.callback(self._cl.call, "clReleaseContext", self._context)
        self._queue = self._create("CommandQueue", self._context, device, _NO_PROPERTIES)
        cleanup.callback(self._cl.call, "clReleaseCommandQueue", self._queue)

    def product(self, a: Matrix, b: Matrix, cleanup: ExitStack) -> Callable[[], Matrix]:
        """Returns a call that uploads square A and B, multiplies, and downloads a new C."""
        letter, real = ("S", "float") if a.itemsize == 4 else ("D", "double")
        queue, scratch_bytes = ffi.new("void **", self._queue), ffi.new("size_t *")
        n = size_t(len(a))
        shape, place = (*_ROW_MAJOR_PLAIN, n, n, n), (_START, n)
        sizing = f"CLBlast{letter}GemmTempBufferSize"
        self._clblast.call(sizing, *shape, *place, *place, *place, queue, scratch_bytes)

        def allocate(size: int) -> Any:
            buffer = self._create("Buffer", self._context, _READ_AND_WRITE, size_t(size), _NULL)
            cleanup.callback(self._cl.call, "clReleaseMemObject", buffer)
            return buffer

        def transfer(way: str, buffer: Any, x: Matrix) -> Callable[[], None]:
            span = _START, size_t(x.nbytes), ffi.from_buffer(x)
            return self._cl.bind(f"clEnqueue{way}", self._queue, buffer, 1, *span, 0, _NULL, _NULL)

        on_a, on_b, on_c, scratch = map(allocate, [a.nbytes] * 3 + [max(1, scratch_bytes[0])])
        operands = ffi.cast(real, 1), on_a, *place, on_b, *place, ffi.cast(real, 0), on_c, *place
        gemm = f"CLBlast{letter}gemmWithTempBuffer"
        steps = (
            transfer("WriteBuffer", on_a, a),
            transfer("WriteBuffer", on_b, b),
            self._clblast.bind(gemm, *shape, *operands, queue, _NULL, scratch),
        )

        def call() -> Matrix:
            c = np.empty_like(a)
            for step in steps:
                step()
            transfer("ReadBuffer", on_c, c)()
            return c

        return call

    def _listed(self, function: str, *arguments: Any) -> list[Any]:
        found, count = ffi.new("void *[]", _MOST_LISTED), ffi.new("unsigned *")
        failed = self._cl.prepare(function, *arguments, _MOST_LISTED, found, count)()
        return [] if failed else list(found)[: count[0]]

    def _create(self, kind: str, *arguments: Any) -> Any:
        status = ffi.new("int *")
        handle = self._cl.prepare(f"clCreate{kind}", *arguments, status, returns="void *")()
        self._cl.check(f"clCreate{kind}", status[0])
        return handle


def _cases(run: Run) -> Iterator[Case]:
    try:
        index = opencl_device_in_use()
        peer = _ClBlast(index, run.cleanup)
    except pyblasgpu.BlasGpuError as error:
        raise UnavailableError(str(error).removeprefix("backend is opencl, but ")) from error
    device = run.facts["opencl_devices"][index]
    run.notes.append(f"On OpenCL device {index}, {device['name']}.")
    run.cleanup.callback(pyblasgpu.release_workspace)
    run.cleanup.enter_context(pyblasgpu.options(backend="opencl", opencl_device=index))
    for name in "sd" if device["has_double"] else "s":
        for n in run.sizes(_GPU_SIZES if device["kind"] == "gpu" else _CPU_SIZES):
            yield Case(f"{name} {n}", name, partial(_measure, Product.square(n, name), peer, run))


def _measure(product: Product, peer: _ClBlast, run: Run) -> list[Row]:
    a, b, oracle = host_operands(product)
    with ExitStack() as cleanup:
        direct, ours = peer.product(a, b, cleanup), partial(pyblasgpu.matmul, a, b)
        scores = race({"peer": whole(direct, oracle), "ours": whole(ours, oracle)}, run.rounds)
    return [product_row(product.short_label, product, scores["ours"], scores["peer"])]


SUITE = Suite(
    "host arrays on the OpenCL back end",
    _cases,
    "CLBlast",
    legend="Both sides keep their buffers, upload A and B, and download into a new array.",
)
