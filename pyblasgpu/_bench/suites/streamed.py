"""The `streamed` suite: a product far larger than the memory limit, against the same with none."""

import os
import re
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path

import pyblasgpu
from pyblasgpu._bench.data import normal, normal_pair
from pyblasgpu._bench.foreign import output_of
from pyblasgpu._bench.harness import Case, Row, Run, Suite, host_operands, product_row
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.timing import Contender, race, whole
from pyblasgpu._core.settings import set_setting

_LIMIT = "1G"
_SAMPLE_SECONDS = 0.002


def _cases(run: Run) -> Iterator[Case]:
    run.require_gpu()
    pyblasgpu.release_workspace()
    return (Case(str(n), "s", partial(_measure, n, run)) for n in run.sizes([20_000]))


def _measure(n: int, run: Run) -> list[Row]:
    # In a new process, the library's pinned pool and threads are yet to be made.
    script = f"from {__name__} import extra_host_bytes; print(extra_host_bytes({n}))"
    variables = {"BLASGPU_BACKEND": "cuda", "PYTHONPATH": os.pathsep.join(sys.path)}
    extra = int(output_of([sys.executable, "-c", script], variables)) / 1e6

    product = Product.square(n)
    a, b, oracle = host_operands(product)

    def contender(thread: ThreadPoolExecutor, limit: str) -> Contender:
        thread.submit(set_setting, "backend", "cuda").result()
        thread.submit(set_setting, "memory_limit", limit).result()
        turn, check = thread.submit(whole, partial(pyblasgpu.matmul, a, b), oracle).result()
        return Contender(
            lambda: thread.submit(turn).result(), lambda: thread.submit(check).result()
        )

    # Each has a thread, and so a context, of its own: neither's turn frees the other's workspace.
    with ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as second:
        contenders = {"limited": contender(first, _LIMIT), "unlimited": contender(second, "none")}
        limited, unlimited = race(contenders, run.rounds).values()
    return [product_row(str(n), product, limited, unlimited, unlimited, extra_host_mb=extra)]


def extra_host_bytes(n: int) -> int:
    """Returns how far resident memory rises beyond the operands and a started CUDA."""
    a, b = normal_pair(Product.square(n))
    c = normal("s", (n, n), seed=3)  # resident already, so that no temporary can hide in its share

    def multiply() -> None:
        for limit in (_LIMIT, "none"):
            with pyblasgpu.options(memory_limit=limit):
                pyblasgpu.matmul(a, b, out=c)

    # Not every kernel keeps a high-water mark, so this thread watches.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(pyblasgpu.empty, 1).result()  # starts CUDA, and transfers nothing
        seen, work = [_resident_bytes()], thread.submit(multiply)
        while wait([work], _SAMPLE_SECONDS).not_done:
            seen.append(_resident_bytes())
        work.result()
        return max(*seen, _resident_bytes()) - seen[0]


def _resident_bytes() -> int:
    (kilobytes,) = re.findall(r"VmRSS:\s*(\d+) kB", Path("/proc/self/status").read_text())
    return 1024 * int(kilobytes)


SUITE = Suite(
    "host arrays under a memory limit",
    _cases,
    "unlimited",
    columns={"workspace_bytes": "workspace bytes", "extra_host_mb": "extra host MB"},
    legend=f"The limit is {_LIMIT}. Extra host memory is a new process's peak beyond A, B, C and a "
    "started CUDA, over a call with the limit and one without.",
)
