"""The options and the main loop of `pyblasgpu burn`."""

import argparse
import math
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from pyblasgpu._bench.data import normal_pair
from pyblasgpu._bench.precision import PRECISIONS
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.progress import progress
from pyblasgpu._cli.burn import report
from pyblasgpu._cli.burn.count import tensor_work
from pyblasgpu._cli.burn.load import LARGEST_BATCH, Load
from pyblasgpu._cli.burn.reference import verify
from pyblasgpu._core.info import info
from pyblasgpu._core.library import BlasGpuError

_GPU_SIZE, _CPU_SIZE = 8192, 1024
_LARGEST_SIZE = 2**20
# The GPU waits for the host only between batches, so they must be long beside a round trip.
_BATCH_SECONDS = 0.25
_SECONDS_BETWEEN_LOG_LINES = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    limit = parser.add_mutually_exclusive_group().add_argument
    limit("--seconds", type=float, default=60, help="how long to run, or inf (default: 60)")
    limit("--products", type=int, metavar="COUNT", help="run this many products instead")
    parser.add_argument("--type", choices=list(PRECISIONS), default="s", help="(default: s)")
    parser.add_argument(
        "--size",
        type=int,
        metavar="N",
        help=f"the side of the matrices (default: {_GPU_SIZE}, or {_CPU_SIZE} on the CPU)",
    )


def run(args: argparse.Namespace) -> int:
    _check_options(args)
    facts = info()
    if facts["settings"]["backend"] == "opencl":
        raise BlasGpuError("the opencl back end cannot be burnt, for it keeps no data on a GPU")
    on_gpu = facts["settings"]["backend"] != "cpu"
    if on_gpu and facts["gpu_problem"]:
        raise BlasGpuError(
            f"there is no usable GPU: {facts['gpu_problem']}. "
            "BLASGPU_BACKEND=cpu burns the CPU instead"
        )
    n = args.size or (_GPU_SIZE if on_gpu else _CPU_SIZE)
    product = Product(n, n, n, type=args.type, fast=facts["settings"]["accuracy"] == "fast")
    a, b = normal_pair(product)
    load = Load(product, a, b)
    work = tensor_work(product, load.kernel)
    if on_gpu:
        report.row(f"GPU {load.device}", facts["devices"][load.device]["name"])
    report.row("product", f"{n} x {n} x {n} on random normal data, by {load.kernel}")
    report.show_counts(product, work)
    report.row("reference", verify(product, a, b, load.reference()))
    load.test_the_comparison()
    del a, b

    start = report.Memory.now()
    with _noting_ctrl_c() as interrupted:
        tally = _repeat(load, product, args, interrupted)
    report.show_totals(product, work, tally)
    report.show_memory(start, report.Memory.now(), on_gpu)
    if tally.wrong:
        raise BlasGpuError(f"{tally.wrong:,} of {tally.products:,} results were wrong")
    if interrupted.is_set():
        raise KeyboardInterrupt
    return 0


def _check_options(args: argparse.Namespace) -> None:
    for name in ("seconds", "products", "size"):
        value = getattr(args, name)
        if value is not None and not value > 0:
            raise ValueError(f"--{name} is {value}, but must be above 0")
    if (args.size or 0) > _LARGEST_SIZE:
        raise ValueError(f"--size is {args.size}, but must be at most {_LARGEST_SIZE}")
    if (args.size or 0) % 2 and PRECISIONS[args.type].is_half:
        raise ValueError(f"--size is {args.size}, but must be even for --type {args.type}")


def _repeat(
    load: Load, product: Product, args: argparse.Namespace, interrupted: threading.Event
) -> report.Tally:
    seconds, products = (math.inf, args.products) if args.products else (args.seconds, sys.maxsize)
    interval = 0 if sys.stderr.isatty() else _SECONDS_BETWEEN_LOG_LINES
    tally, count, line_is_due, began = report.Tally(), 1, 0.0, time.perf_counter()
    load.queue(count)
    with progress("burn") as announce:
        while count:
            tally.add(count, load.wrong_results())
            tally.seconds = time.perf_counter() - began
            span = min(_BATCH_SECONDS, seconds - tally.seconds)
            fitting = math.ceil(span * tally.products / tally.seconds)
            count = max(0, min(fitting, LARGEST_BATCH, products - tally.products))
            count = 0 if interrupted.is_set() else count
            load.queue(count)  # before printing, which may be slow
            if tally.seconds >= line_is_due:
                done = max(tally.seconds / seconds, tally.products / products)
                announce(report.progress_line(product, tally, done))
                line_is_due += interval
    return tally


@contextmanager
def _noting_ctrl_c() -> Iterator[threading.Event]:
    """The first Ctrl+C lets the batch end, so that no result goes unjudged. A second does not."""
    interrupted, usual = threading.Event(), signal.getsignal(signal.SIGINT)

    def note(*_: object) -> None:
        signal.signal(signal.SIGINT, usual)
        interrupted.set()

    signal.signal(signal.SIGINT, note)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, usual)
