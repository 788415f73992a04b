"""What `burn` prints."""

import mmap
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pyblasgpu import memory_info, workspace_size
from pyblasgpu._bench.product import Product
from pyblasgpu._cli.burn.count import TensorWork


@dataclass
class Tally:
    seconds: float = 0
    products: int = 0
    wrong: int = 0
    first_wrong: int | None = None  # counted from 1

    def add(self, count: int, wrong: list[int]) -> None:
        if wrong and self.first_wrong is None:
            self.first_wrong = self.products + wrong[0] + 1
        self.products += count
        self.wrong += len(wrong)

    def rate(self, operations_each: int, unit: str = "FLOP/s") -> str:
        giga = self.products * operations_each / self.seconds / 1e9
        return f"{giga / 1000:.4g} T{unit}" if giga >= 1000 else f"{giga:.4g} G{unit}"


class Memory(NamedTuple):
    """In bytes."""

    held: int
    free: int
    resident: int

    @classmethod
    def now(cls) -> "Memory":
        pool = memory_info()
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        return cls(pool.pool_bytes + workspace_size(), pool.free_bytes, pages * mmap.PAGESIZE)


def row(name: str, text: str) -> None:
    print(f"{name:<14}{text}", flush=True)


def show_counts(product: Product, work: TensorWork | None) -> None:
    n = product.n
    formula = f"{product.operations // n**3} x {n} x {n} x {n}"
    row("useful", f"{formula} = {product.operations:,} operations in each product")
    if work is None:
        row("issued", "no tensor-core operations: this kernel does not use them")
        return
    formula = f"{work.passes} x 2 x {' x '.join(map(str, work.sides))} = {work.operations:,}"
    if work.is_exact:
        row("issued", f"{formula} tensor-core operations in each product")
        row("", f"({work.reason}, with the sides rounded up to whole tiles)")
    else:
        row("issued", f"unknown, as this kernel skips parts of ragged tiles; at most {formula}")
    launches, counted = "--launch-count 1", "one product issues"
    if work.is_integer:
        launches, counted = "--kernel-name-base demangled", "two products issue, panel by panel"
    profiler = f"ncu --kernel-name {work.function} {launches} --print-units base"
    burn = f"-m pyblasgpu burn --type {product.type} --size {n} --products 1"
    row("to confirm", f"this makes Nsight Compute count what {counted}:")
    row("", f"{profiler} --metrics {work.metric} {shlex.quote(sys.executable)} {burn}")


def progress_line(product: Product, tally: Tally, done: float) -> str:
    return (
        f"{min(done, 1):4.0%}  {tally.seconds:.0f} s  {tally.products:,} products  "
        f"{tally.rate(product.operations)}  {tally.wrong:,} wrong"
    )


def show_totals(product: Product, work: TensorWork | None, tally: Tally) -> None:
    row("products", f"{tally.products:,} in {tally.seconds:.3f} s, each compared in full")
    totals = {"useful rate": (product.operations, "FLOP/s")}
    if work and work.is_exact:
        totals["issued rate"] = work.operations, "OP/s" if work.is_integer else "FLOP/s"
    for name, (each, unit) in totals.items():
        formula = f"{tally.products:,} x {each:,} / {tally.seconds:.3f} s"
        row(name, f"{tally.rate(each, unit)} = {formula}")
    first = f", first product {tally.first_wrong:,}" if tally.wrong else ""
    row("wrong results", f"{tally.wrong:,}{first}")


def show_memory(start: Memory, end: Memory, on_gpu: bool) -> None:
    held, free, resident = (
        f"{before / 2**20:,.1f} MiB at the start, {after / 2**20:,.1f} MiB at the end"
        for before, after in zip(start, end, strict=True)
    )
    if on_gpu:
        row("GPU memory", f"held: {held}")
        row("", f"free: {free}")
    row("host memory", f"resident: {resident}")
