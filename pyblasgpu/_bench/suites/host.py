"""The `host` suite: `matmul` on NumPy arrays, against the faster of CuPy and cuBLASXt."""

import importlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

import numpy as np

import pyblasgpu
from pyblasgpu._bench.foreign import UnavailableError, ffi, size_t
from pyblasgpu._bench.harness import Case, Row, Run, Suite, host_operands, product_row
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.timing import Job, race, take_turns, whole, whole_call_seconds

_SIZES = {"s": (512, 1024, 2048, 3000, 4097, 8192), "d": (1024, 3000, 8192)}
_XT_BLOCKS = 1024, 2048, 4096

# The ways in which a user might call a peer. Each takes C order, and returns new memory.
Forms: TypeAlias = Sequence[Callable[[Matrix, Matrix], Matrix]]


def _cupy_forms(run: Run) -> Forms:
    cupy = importlib.import_module("cupy")
    run.notes.append(f"CuPy is {cupy.__version__}.")

    def staged(a: Matrix, b: Matrix) -> Any:
        return (cupy.asarray(a) @ cupy.asarray(b)).get()  # asarray goes through pinned memory

    def direct(a: Matrix, b: Matrix) -> Any:
        left, right = cupy.empty(a.shape, a.dtype), cupy.empty(b.shape, b.dtype)
        left.set(a)
        right.set(b)
        return (left @ right).get()

    return staged, direct


def _cublas_xt_forms(run: Run) -> Forms:
    """Makes a handle for each block size, with and without the pinning of the caller's arrays."""
    cublas = run.require_cublas()

    def create(block: int, pins: bool) -> Any:
        handle = cublas.create("cublasXtCreate")
        run.cleanup.callback(cublas.call, "cublasXtDestroy", handle)
        cublas.call("cublasXtDeviceSelect", handle, 1, ffi.new("int[]", [0]))
        cublas.call("cublasXtSetBlockDim", handle, block)
        cublas.call("cublasXtSetPinningMemMode", handle, pins)
        return handle

    def multiply(handle: Any, a: Matrix, b: Matrix) -> Matrix:
        c, (m, k, n) = np.empty((len(a), b.shape[1]), a.dtype), map(size_t, (len(a), *b.shape))
        scalars = np.ones(1, a.dtype), np.zeros(1, a.dtype)
        pa, pb, pc, one, zero = map(ffi.from_buffer, (a, b, c, *scalars))
        gemm = "cublasXtSgemm" if a.dtype == np.float32 else "cublasXtDgemm"
        # cuBLAS knows only column-major storage, in which this memory reads C' = B' A'.
        cublas.call(gemm, handle, 0, 0, n, m, k, one, pb, n, pa, k, zero, pc, n)
        return c

    return [partial(multiply, create(x, pins)) for pins in (False, True) for x in _XT_BLOCKS]


def _cases(run: Run) -> Iterator[Case]:
    run.require_gpu()
    peers = {}
    for name, load in (("CuPy", _cupy_forms), ("cuBLASXt", _cublas_xt_forms)):
        with run.optional(name):
            forms = load(run)
            forms[0](*np.ones((2, 256, 256), np.float32))
            peers[name.lower()] = forms
    if not peers:
        raise UnavailableError("it needs CuPy or cuBLASXt")
    run.cleanup.enter_context(pyblasgpu.options(backend="cuda"))
    for product in (Product.square(n, x) for x, own in _SIZES.items() for n in run.sizes(own)):
        yield Case(product.label, product.type, partial(_measure, product, peers, run))


def _measure(product: Product, peers: Mapping[str, Forms], run: Run) -> list[Row]:
    a, b, oracle = host_operands(product)
    calls = {
        name: min((partial(form, a, b) for form in forms), key=_best_of_two)
        for name, forms in peers.items()
    }
    out = pyblasgpu.pinned_empty((product.m, product.n), a.dtype)
    calls["pinned"] = partial(pyblasgpu.matmul, *map(pyblasgpu.as_pinned, (a, b)), out=out)
    calls["ours"] = partial(pyblasgpu.matmul, a, b)
    scores = race({name: whole(call, oracle) for name, call in calls.items()}, run.rounds)

    square, kept = np.ones((512, 512), np.float32), list[Matrix]()

    def wake_numpys_threads() -> None:
        kept.clear()  # so that a result is freed with the clock stopped
        np.matmul(square, square)

    crowded = Job(lambda: kept.append(calls["ours"]()), lambda: None, wake_numpys_threads)
    seconds = take_turns({"after_numpy": crowded.seconds}, 3 * run.rounds)
    ours = scores.pop("ours")
    seconds |= {name: score.seconds for name, score in scores.items()}
    details = {f"{name}_ms": 1e3 * x for name, x in seconds.items()}
    best = min((scores[name] for name in peers), key=lambda score: score.seconds)
    return [product_row(product.short_label, product, ours, best, scores["pinned"], **details)]


def _best_of_two(call: Callable[[], Matrix]) -> float:
    return min(whole_call_seconds(call), whole_call_seconds(call))


SUITE = Suite(
    "host arrays in, a new host array out",
    _cases,
    "best peer",
    columns={
        "after_numpy_ms": "after NumPy ms",
        "pinned_ms": "pinned ms",
        "cupy_ms": "CuPy ms",
        "cublasxt_ms": "Xt ms",
    },
    legend="Each peer runs in the fastest of several forms. Pinned is blasgpu with A, B and a "
    "reused C in pinned memory. After NumPy is blasgpu while NumPy's threads are still spinning.",
)
