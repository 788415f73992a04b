"""The `resident` suite: programs on arrays that stay on the GPU, in several libraries."""

import importlib
import math
import operator
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import pyblasgpu
from pyblasgpu import Array, blas
from pyblasgpu._bench.binding import bind_cublas
from pyblasgpu._bench.data import Pair, normal_arrays
from pyblasgpu._bench.foreign import CuBlas
from pyblasgpu._bench.harness import Case, Row, Run, Suite
from pyblasgpu._bench.precision import PRECISIONS, Matrix
from pyblasgpu._bench.suites.spellings import (
    CUPY,
    OURS,
    ArrayLibrary,
    Call,
    Computation,
    Judge,
    Spelling,
    close_to,
    cupy_library,
    spelling,
)
from pyblasgpu._bench.timing import Job, Score, last_path

TORCH, CUBLAS = "PyTorch", "cuBLAS"
_FUSED_POWER, _ALPHA = 26, 0.5
_LENGTH, _SIDE = 1024, 32  # so small that the host's share sets the time
_SOLVER_SIZE, _ITERATIONS = 4096, 50
# The eigenvalues lie within 2 of this, so that each iteration gains a fifth of a digit.
_SHIFT = 2.25
_TEMPORARIES, _WARM_UP_TEMPORARIES, _TEMPORARY_LENGTH = 100_000, 200, 1 << 16


def _spelt(function: Callable[..., Any]) -> Spelling:
    """Calls a function of the operands with no Python function around it."""
    return lambda _, *operands: partial(function, *operands)


def _cupy_axpy(_: Any, y: Any, x: Any) -> Call:
    axpy = importlib.import_module("cupy.cublas").axpy

    def call() -> Any:
        axpy(2.0, x, y)
        return y

    return call


_ADD, _PRODUCT = _spelt(operator.iadd), _spelt(operator.matmul)
_PEERS_ADD: dict[str, list[Spelling]] = {
    TORCH: [_ADD, lambda _, y, x: partial(y.add_, x)],
    CUPY: [_ADD, lambda xp, y, x: partial(xp.add, x, y, y)],
}
_PEERS_AXPY: dict[str, list[Spelling]] = {
    TORCH: [lambda _, y, x: lambda: y.add_(x, alpha=2.0)],
    CUPY: [spelling(lambda _, y, x: y.__iadd__(2.0 * x)), _cupy_axpy],
}
_PEERS_PRODUCT: dict[str, list[Spelling]] = {
    TORCH: [_PRODUCT, lambda xp, a, b: partial(xp.mm, a, b)],
    CUPY: [_PRODUCT, lambda _, a, b: partial(a.dot, b)],
}


def _small_calls(name: str) -> Iterator[Computation]:
    def small(
        label: str, shape: tuple[int, ...], formula: Callable[..., Any], ours: Spelling, peers: Any
    ) -> Computation:
        def oracle(*operands: Matrix) -> Judge:
            return close_to(formula(*(x.astype(PRECISIONS[name].exact) for x in operands)))

        draw = partial(normal_arrays, name, shape, shape)
        return Computation(f"{name} {label} {shape[0]}", name, draw, oracle, ours, peers)

    def our_axpy(_: Any, y: Array, x: Array) -> Call:
        axpy = getattr(blas, name + "axpy")
        return lambda: axpy(x, y, a=2.0)

    yield small("add", (_LENGTH,), operator.add, _ADD, _PEERS_ADD)
    yield small("axpy", (_LENGTH,), lambda y, x: y + 2 * x, our_axpy, _PEERS_AXPY)
    yield (product := small("product", (_SIDE, _SIDE), np.matmul, _PRODUCT, _PEERS_PRODUCT))
    for home, forms in _PEERS_PRODUCT.items():
        label, ours = f"{product.label} on {home}'s arrays", _spelt(pyblasgpu.matmul)
        yield product._replace(label=label, ours=ours, peers={home: forms}, home=home)


def _fused_step(name: str) -> Computation:
    """Against the two calls of cuBLAS."""
    n = 1 << _FUSED_POWER

    def oracle(x: Matrix, y: Matrix) -> Judge:
        sums: Any = y + _ALPHA * x
        return close_to(np.sqrt(np.einsum("i,i", sums, sums, dtype=PRECISIONS[name].exact)))

    def ours(_: Any, x: Array, y: Array) -> Call:
        return partial(pyblasgpu.axpy_nrm2, _ALPHA, x, y, out=pyblasgpu.zeros((), y.dtype))

    def theirs(cublas: CuBlas, x: Array, y: Array) -> Call:
        arrays = x, y, (result := pyblasgpu.zeros((), y.dtype))
        values = {"n": n, "alpha": _ALPHA, "incx": 1, "incy": 1, "result": result._pointer}
        axpy = bind_cublas(cublas, name + "axpy", values | {"x": x._pointer, "y": y._pointer})
        nrm2 = bind_cublas(cublas, name + "nrm2", values | {"x": y._pointer})

        def call() -> Array:
            axpy()
            nrm2()
            return arrays[-1]  # which also keeps the others alive

        return call

    label, draw = f"{name} axpy, nrm2 2^{_FUSED_POWER}", partial(normal_arrays, name, (n,), (n,))
    return Computation(label, name, draw, oracle, ours, {CUBLAS: [theirs]})


def _solvers() -> Iterator[Computation]:
    """Conjugate gradients. Each call is a new solve, so the residual never runs out of digits."""

    def system() -> Pair:
        n = _SOLVER_SIZE
        noise, b = normal_arrays("d", (n, n), (n,))
        return (noise + noise.T) / math.sqrt(2 * n) + _SHIFT * np.eye(n), b

    def oracle(a: Matrix, b: Matrix) -> Judge:
        return close_to(b, lambda x: a @ x)

    loop = spelling(lambda _, a, b: _solve(operator.matmul, a, b))
    with_dot = spelling(lambda xp, a, b: _solve(xp.dot, a, b))
    for variant, ours, peers in (
        ("", loop, {CUPY: [loop], TORCH: [loop]}),
        (", dot", with_dot, {CUPY: [with_dot]}),
        (", fused", _fused, {CUPY: [loop]}),
        (", fused in a graph", _captured, {CUPY: [loop]}),
    ):
        label = f"d CG iteration {_SOLVER_SIZE}{variant}"
        yield Computation(label, "d", system, oracle, ours, peers, _ITERATIONS)


def _solve(dot: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    """The one source that every library runs."""
    x, r, p = 0.0 * b, 1.0 * b, 1.0 * b
    rr = dot(r, r)
    for _ in range(_ITERATIONS):
        q = dot(a, p)
        alpha = rr / dot(p, q)
        x += alpha * p
        r -= alpha * q
        previous, rr = rr, dot(r, r)
        p = r + (rr / previous) * p
    return x


def _fused(_: Any, a: Array, b: Array) -> Call:
    x, r, p, q = (b.copy() for _ in range(4))

    def solve() -> Array:
        blas.dscal(0.0, x)
        blas.dcopy(b, r)
        blas.dcopy(b, p)
        rr = blas.ddot(r, r)
        for _ in range(_ITERATIONS):
            alpha = rr / pyblasgpu.gemv_dot(1.0, a, p, 0.0, q)
            blas.daxpy(p, x, a=alpha)
            previous, rr = rr, pyblasgpu.axpy_dot(-alpha, q, r)
            blas.daxpby(r, p, b=rr / previous)
        return x

    return solve


def _captured(module: Any, a: Array, b: Array) -> Call:
    solve = _fused(module, a, b)
    x, replay = solve(), pyblasgpu.capture(solve)
    blas.dscal(0.0, x)  # so that only a replay can pass the check

    def call() -> Any:
        replay()
        return x

    return call


def _temporaries(label: str, run: Run) -> list[Row]:
    """Whether they give their memory back. A step makes two."""
    limit, start = normal_arrays("d", (_TEMPORARY_LENGTH,), (_TEMPORARY_LENGTH,))
    x, mean = pyblasgpu.asarray(limit), pyblasgpu.asarray(start)

    def step() -> None:
        nonlocal mean
        mean = 0.5 * (mean + x)

    Job(step).seconds(_WARM_UP_TEMPORARIES // 2)
    before = pyblasgpu.memory_info()._asdict()
    seconds, path = Job(step).seconds(_TEMPORARIES // 2) / 2, last_path()
    after = pyblasgpu.memory_info()._asdict()
    # Other processes may change the free memory, so that does not count.
    growth = max(after[key] - before[key] for key in ("allocated_bytes", "pool_bytes"))
    run.notes.append(f"Over {label}, device memory grew by {growth} bytes.")
    score = Score(seconds, close_to(limit)(mean.get()), path)
    return [Row(label, score, None, {"growth_bytes": growth})]


def _torch(torch: Any) -> ArrayLibrary:
    return ArrayLibrary(
        torch,
        lambda x: torch.from_numpy(x).cuda(),
        lambda x: x.cpu().numpy(),
        torch.cuda.synchronize,
    )


def _cases(run: Run) -> Iterator[Case]:
    run.require_gpu()
    libraries = {OURS: ArrayLibrary(), **({CUBLAS: ArrayLibrary(run.cublas)} if run.cublas else {})}
    for name, module, adapt in ((CUPY, "cupy", cupy_library), (TORCH, "torch", _torch)):
        with run.optional(name):
            library = adapt(importlib.import_module(module))
            library.download(library.upload(np.ones(1)))
            libraries[name] = library
            run.notes.append(f"{name} is {library.module.__version__}.")
    fused = map(_fused_step, "sd")
    for computation in (*_small_calls("s"), *_small_calls("d"), *_solvers(), *fused):
        yield computation.case(libraries, run)
    label = f"{_TEMPORARIES:,} temporaries of {8 * _TEMPORARY_LENGTH >> 10} KiB"
    yield Case(label, "d", partial(_temporaries, label, run))


SUITE = Suite(
    "arrays that stay on the GPU, and fused steps",
    _cases,
    "peer",
    options=(),
    columns={"peer_library": "peer"},
    legend="A time is that of one call or iteration, in a batch that ends with a wait for the GPU. "
    "Each peer counts with its quickest spelling. Scalar results stay on the device. The error is "
    "the largest difference from higher precision, or residual, over the largest magnitude.",
)
