"""A suite of routines as a table and as JSON."""

import math
from typing import Any

from pyblasgpu._bench.layout import Column, paragraph, percent, rounded, table
from pyblasgpu._bench.routines.results import ALLOWED_DIFFERENCE_U, Findings, Row

_LEGEND = (
    "The letters are side, uplo, trans and diag, and the sizes are in BLAS's order. Storage is "
    "column-major, beta is 0, the result of a reduction stays on the device, and cuBLAS does trmm "
    "out of place. GB/s counts the bytes that must be read and written, and is shown where memory "
    "is the limit. A device copy ran at {copy_gb_s:.0f} GB/s. The difference from cuBLAS is the "
    "largest in a sample, over the largest magnitude, in u; above {allowed}, or more in a very "
    "long product, it is WRONG."
)


def section(suite: str, findings: Findings) -> str:
    lines, notes = [], [*findings.notes]
    if findings.results:
        lines = table(_columns(findings), findings.results)
        notes.append(_LEGEND.format(copy_gb_s=findings.copy_gb_s, allowed=ALLOWED_DIFFERENCE_U))
    return "\n".join([f"{suite}: {findings.title}", *lines, *map(paragraph, notes)])


def _columns(findings: Findings) -> list[Column[Row]]:
    return [
        Column("case", lambda r: r.call.label, "<"),
        Column("ms", lambda r: rounded(1e3 * r.seconds, 4)),
        Column("TFLOP/s", lambda r: _rate(r.tflops(r.seconds))),
        Column("GB/s", lambda r: _rate(r.gb_s(r.seconds))),
        Column("of copy", lambda r: f"{share:.0%}" if (share := findings.copy_share(r)) else ""),
        Column("cuBLAS ms", lambda r: rounded(1e3 * r.peer_seconds, 4)),
        Column("TFLOP/s", lambda r: _rate(r.tflops(r.peer_seconds))),
        Column("GB/s", lambda r: _rate(r.gb_s(r.peer_seconds))),
        Column("speed-up", lambda r: f"{r.speedup:.2f}"),
        Column("target", _verdict, "<"),
        Column("difference", _difference),
        Column("fallback", lambda r: percent(r.fallback) if r.fallback else ""),
        Column("method", lambda r: r.kernel.split(" ", 2)[-1], "<"),
    ]


def _rate(rate: float | None) -> str:
    return "" if rate is None else rounded(rate, 3)


def _verdict(row: Row) -> str:
    return "" if row.target is None else f"{row.target:.2f} {'met' if row.met else 'missed'}"


def _difference(row: Row) -> str:
    return f"{row.difference_u:.1f}" if row.agrees else f"{row.difference_u:.2g} WRONG"


def suite_record(findings: Findings) -> dict[str, Any]:
    return {
        "peer": "cuBLAS",
        "skipped": not findings.results and not findings.failures,
        "notes": findings.notes,
        "copy_gb_s": findings.copy_gb_s,
        "failures": findings.failures,
    }


def record(suite: str, findings: Findings, row: Row) -> dict[str, Any]:
    call = row.call
    ours, peer = (
        {"ms": 1e3 * seconds, "tflops": row.tflops(seconds), "gb_s": row.gb_s(seconds)}
        for seconds in (row.seconds, row.peer_seconds)
    )
    return {
        "suite": suite,
        "case": call.label,
        "routine": call.routine,
        "type": call.type,
        **call.flags,
        **call.sizes,
        "increment": call.increment,
        "blasgpu": ours,
        "peer": peer,
        "speedup": row.speedup,
        "copy_share": findings.copy_share(row),
        "difference_u": row.difference_u if math.isfinite(row.difference_u) else None,
        "agrees": row.agrees,
        "target": None if row.target is None else {"min_speedup": row.target, "met": row.met},
        "kernel": row.kernel,
        "fallback": row.fallback,
    }
