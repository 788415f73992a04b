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
from pyblasgpu._bench.data import Pair, normal_arrays
from pyblasgpu._bench.foreign import describe
from pyblasgpu._bench.harness import Case, Row, Run, Suite
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.suites import fusion
from pyblasgpu._bench.suites.spellings import (
    COLUMNS,
    CUBLAS,
    CUPY,
    OURS,
    TORCH,
    ArrayLibrary,
    Call,
    Computation,
    Judge,
    Spelling,
    close_to,
    spelling,
    wide,
)
from pyblasgpu._bench.timing import Job, Score, last_path

_LENGTH, _SIDE = 1024, 32  # so small that the host's share sets the time
_SOLVER_SIZE, _ITERATIONS = 4096, 50
# The eigenvalues lie within 2 of this, so that each iteration gains a fifth of a digit.
_SHIFT = 2.25
_TEMPORARIES, _WARM_UP_TEMPORARIES, _TEMPORARY_LENGTH = 100_000, 200, 1 << 16

# Where it can be, a spelling is called with no Python function around it.
_ADD = Spelling("y += x", lambda _, x, y: partial(operator.iadd, y, x))
_PRODUCT = Spelling("a @ b", lambda _, a, b: partial(operator.matmul, a, b))
_MATMUL = Spelling("matmul(a, b)", lambda _, a, b: partial(pyblasgpu.matmul, a, b))
_PEERS_ADD = {
    TORCH: [_ADD, Spelling("y.add_(x)", lambda _, x, y: partial(y.add_, x))],
    CUPY: [_ADD, Spelling("add(x, y, y)", lambda xp, x, y: partial(xp.add, x, y, y))],
}
_PEERS_PRODUCT = {
    TORCH: [_PRODUCT, Spelling("mm(a, b)", lambda xp, a, b: partial(xp.mm, a, b))],
    CUPY: [_PRODUCT, Spelling("a.dot(b)", lambda _, a, b: partial(a.dot, b))],
}


def _cupy_axpy(_: Any, x: Any, y: Any) -> Call:
    axpy = importlib.import_module("cupy.cublas").axpy

    def call() -> Any:
        axpy(2.0, x, y)
        return y

    return call


_PEERS_AXPY = {
    TORCH: [Spelling("y.add_(x, alpha=2.0)", lambda _, x, y: lambda: y.add_(x, alpha=2.0))],
    CUPY: [
        spelling("y += 2.0 * x", lambda _, x, y: y.__iadd__(2.0 * x)),
        Spelling("cublas.axpy(2.0, x, y)", _cupy_axpy),
    ],
}


def _small_calls(name: str) -> Iterator[Computation]:
    def on_vectors(label: str, alpha: int, ours: Spelling, peers: Any) -> Computation:
        def oracle(x: Matrix, y: Matrix) -> Judge:
            return close_to(wide(y) + alpha * x)

        draw = partial(normal_arrays, name, (_LENGTH,), (_LENGTH,))
        return Computation(f"{name} {label} {_LENGTH}", name, draw, oracle, [ours], peers)

    axpy = getattr(blas, name + "axpy")
    ours = Spelling(f"{name}axpy(x, y, a=2.0)", lambda _, x, y: lambda: axpy(x, y, a=2.0))
    yield on_vectors("add", 1, _ADD, _PEERS_ADD)
    yield on_vectors("axpy", 2, ours, _PEERS_AXPY)
    product = Computation(
        f"{name} product {_SIDE}",
        name,
        partial(normal_arrays, name, (_SIDE, _SIDE), (_SIDE, _SIDE)),
        lambda a, b: close_to(wide(a) @ b),
        [_PRODUCT],
        _PEERS_PRODUCT,
    )
    yield product
    for home, forms in _PEERS_PRODUCT.items():
        label = f"{product.label} on {home}'s arrays"
        yield product._replace(label=label, ours=[_MATMUL], peers={home: forms}, home=home)


def _solvers() -> Iterator[Computation]:
    """Conjugate gradients. Each call is a new solve, so the residual never runs out of digits."""

    def system() -> Pair:
        n = _SOLVER_SIZE
        noise, b = normal_arrays("d", (n, n), (n,))
        return (noise + noise.T) / math.sqrt(2 * n) + _SHIFT * np.eye(n), b

    loop = spelling("loop with @", lambda _, a, b: _solve(operator.matmul, a, b))
    solver = Computation(
        f"d CG iteration {_SOLVER_SIZE}",
        "d",
        system,
        lambda a, b: close_to(b, lambda x: a @ x),
        [loop, Spelling("fused", _fused), Spelling("fused, in a graph", _captured)],
        {CUPY: [loop], TORCH: [loop]},
        _ITERATIONS,
    )
    yield solver
    loop = spelling("loop with dot", lambda xp, a, b: _solve(xp.dot, a, b))
    yield solver._replace(label=solver.label + ", dot", ours=[loop], peers={CUPY: [loop]})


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
    details = {"before": before, "after": after, "growth_bytes": growth}
    return [Row(label, Score(seconds, close_to(limit)(mean.get()), path), None, details)]


def _cupy(cupy: Any) -> ArrayLibrary:
    return ArrayLibrary(cupy, cupy.asarray, cupy.asnumpy, cupy.cuda.runtime.deviceSynchronize)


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
    for name, module, adapt in ((CUPY, "cupy", _cupy), (TORCH, "torch", _torch)):
        try:
            library = adapt(importlib.import_module(module))
            library.download(library.upload(np.ones(1)))
        except Exception as error:  # a broken library raises types of its own
            run.notes.append(f"{name} cannot run: {describe(error)}.")
        else:
            libraries[name] = library
            run.notes.append(f"{name} is {library.module.__version__}.")
    for computation in (*_small_calls("s"), *_small_calls("d"), *_solvers(), *fusion.steps()):
        yield computation.case(libraries, run)
    label = f"{_TEMPORARIES:,} temporaries of {8 * _TEMPORARY_LENGTH >> 10} KiB"
    yield Case(label, "d", partial(_temporaries, label, run))


SUITE = Suite(
    "arrays that stay on the GPU, and fused steps",
    _cases,
    "peer",
    options=(),
    columns=COLUMNS,
    legend="A time is that of one call or iteration, in a batch that ends with a wait for the GPU. "
    "Each peer is shown with its quickest spelling. Scalar results stay on the device. The error "
    "is the largest difference from NumPy in double precision, over the largest magnitude.",
)
