"""Plain PyTorch or CuPy, as its argument says. launcher.py describes what it reads and writes.

A job is a product in the type that it names, a layer with a bias, or a training step, whose sample
is its last loss.
"""

import importlib
import sys
from collections.abc import Callable
from functools import cache
from time import perf_counter
from typing import Any

import numpy as np

is_torch = sys.argv[1] == "torch"
framework = importlib.import_module(sys.argv[1])
wait = framework.cuda.synchronize if is_torch else framework.cuda.Device().synchronize


def timed(call: Callable[[], Any], calls: int) -> tuple[float, Any]:
    wait()
    begin = perf_counter()
    for _ in range(calls):
        result = call()
    wait()
    return perf_counter() - begin, result


def on_host(x: Any) -> Any:
    return x.cpu().numpy() if is_torch else x.get()


@cache
def operands(dtype: str, n: int) -> tuple[Any, Any]:
    if is_torch:
        framework.manual_seed(0)
        return tuple(framework.randn(2, n, n, dtype=getattr(framework, dtype), device="cuda"))
    real, imaginary = framework.random.default_rng(0).standard_normal((2, 2, n, n))
    return tuple((real + 1j * imaginary if "complex" in dtype else real).astype(dtype))


def product(job: str, n: int, calls: int) -> tuple[float, Any]:
    a, b = operands("float32" if job == "linear" else job, n)
    if job == "linear":
        bias, weights = framework.zeros_like(b[0]), b.T
        seconds, c = timed(lambda: framework.nn.functional.linear(a, weights, bias), calls)
    else:
        seconds, c = timed(lambda: a @ b, calls)
    some = slice(None, None, max(1, n // 16))
    a, b, c = map(on_host, (a[some], b[:, some], c[some, some]))
    if np.iscomplexobj(c):  # its real part is a real product
        a, b, c = np.hstack([a.real, -a.imag]), np.vstack([b.real, b.imag]), c.real
    parts = np.array([*c.shape, len(b)]), a, b, c
    return seconds, np.concatenate([part.astype(float).ravel("F") for part in parts])


@cache
def trainer(width: int) -> Callable[[], Any]:
    """Two transformer layers learn a fixed batch of 16 x 512 tokens."""
    nn = framework.nn
    framework.manual_seed(0)
    layers = (
        nn.TransformerEncoderLayer(width, 16, 4 * width, dropout=0, batch_first=True, device="cuda")
        for _ in range(2)
    )
    model = nn.Sequential(*layers)
    tokens, targets = framework.randn(2, 16, 512, width, device="cuda")
    optimiser = framework.optim.AdamW(model.parameters(), lr=1e-4)

    def step() -> Any:
        optimiser.zero_grad()
        loss = nn.functional.mse_loss(model(tokens), targets)
        loss.backward()
        optimiser.step()
        return loss.detach()

    return step


for request in sys.stdin:
    job, *numbers = request.split()
    n, calls = map(int, numbers)
    seconds, sample = timed(trainer(n), calls) if job == "step" else product(job, n, calls)
    np.asarray(on_host(sample) if job == "step" else sample, float).tofile("sample")
    print(f"seconds: {seconds:.9f}", flush=True)
