"""Results as a table and as JSON."""

import json
import math
import textwrap
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from pyblasgpu._bench.contenders import Contender
from pyblasgpu._bench.results import Outcome, Result
from pyblasgpu._info import Info

_NOTE_WIDTH = 100


class _Column(NamedTuple):
    heading: str
    cell: Callable[[Result], str]
    align: str = ">"


def machine_name(facts: Info) -> str:
    return facts["devices"][0]["name"] if facts["backend"] == "cuda" else "the CPU"


def heading(facts: Info, peer: Contender) -> str:
    return (
        f"SGEMM on {machine_name(facts)}: blasgpu {facts['version']} "
        f"({facts['settings']['accuracy']} accuracy) against {peer.name} {peer.version}\n"
        "Times are medians. Error is the worst |computed - exact| / (|A||B|), in units of 2^-24."
    )


def section(suite: str, outcome: Outcome) -> str:
    lines = _table(outcome.results, outcome.peer) if outcome.results else []
    notes = [textwrap.fill(note, _NOTE_WIDTH, break_long_words=False) for note in outcome.notes]
    return "\n".join([f"{suite}: {outcome.title}", *lines, *notes])


def _table(results: Sequence[Result], peer: str) -> list[str]:
    shown = [(i, detail.heading) for i, detail in enumerate(results[0].details) if detail.heading]
    columns = [
        _Column("case", lambda r: r.case.label, "<"),
        _Column("ms", lambda r: _rounded(r.ours.ms, 4)),
        _Column("TFLOP/s", lambda r: _rounded(r.ours.tflops, 3)),
        _Column("error", lambda r: f"{r.ours.error_u:.2f}"),
        _Column(f"{peer} ms", lambda r: _rounded(r.peer.ms, 4)),
        _Column("TFLOP/s", lambda r: _rounded(r.peer.tflops, 3)),
        _Column("error", lambda r: f"{r.peer.error_u:.2f}"),
        _Column("speed-up", lambda r: f"{r.speedup:.2f}"),
        _Column("time/normal", lambda r: f"{r.relative_time:.2f}" if r.relative_time else ""),
        *(_Column(heading, partial(_detail_cell, i)) for i, heading in shown),
        _Column("target", _verdict, "<"),
        _Column("fallback", lambda r: f"{r.fallback:.1%}"),
        _Column("kernel", lambda r: r.kernel, "<"),
    ]
    padded = []
    for column in columns:
        cells = [column.heading, *map(column.cell, results)]
        if any(cells[1:]):
            width = max(map(len, cells))
            padded.append([f"{cell:{column.align}{width}}" for cell in cells])
    return ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]


def summary(outcomes: Mapping[str, Outcome]) -> str:
    verdicts = [r.met for suite in outcomes.values() for r in suite.results if r.met is not None]
    if not verdicts:
        return "No targets apply: they are for set sizes and peers, on Hopper."
    return f"{sum(verdicts)} of {len(verdicts)} targets met."


def as_json(facts: Info, peer: Contender, outcomes: Mapping[str, Outcome]) -> str:
    document = {
        "info": facts,
        "peer": {"name": peer.name, "version": peer.version},
        "suites": {
            name: {"peer": suite.peer, "skipped": not suite.results, "notes": suite.notes}
            for name, suite in outcomes.items()
        },
        "results": [_record(name, r) for name, suite in outcomes.items() for r in suite.results],
    }
    return json.dumps(document, indent=2, allow_nan=False)


def _rounded(value: float, digits: int) -> str:
    if value == 0:
        return "0"
    decimals = digits - 1 - math.floor(math.log10(value))
    return f"{value:.{max(decimals, 0)}f}"


def _detail_cell(index: int, result: Result) -> str:
    detail = result.details[index]
    is_count = isinstance(detail.value, int) and detail.unit == 1
    text = str(detail.value) if is_count else _rounded(detail.value / detail.unit, 4)
    if detail.maximum is None or result.case.target is None:
        return text
    relation = "<=" if detail.value <= detail.maximum else ">"
    return f"{text} {relation} {detail.maximum / detail.unit:.0f}"


def _verdict(result: Result) -> str:
    target = result.case.target
    if target is None:
        return ""
    time = f", time <= {target.max_relative_time:.2f}" if target.max_relative_time else ""
    return f"{target.min_speedup:.2f}{time} {'met' if result.met else 'missed'}"


def _record(suite: str, result: Result) -> dict[str, Any]:
    case = result.case
    return {
        "suite": suite,
        "case": case.label,
        **case.product._asdict(),
        "data": case.data,
        "blasgpu": _finite(result.ours._asdict()),
        "peer": _finite(result.peer._asdict()),
        "speedup": result.speedup,
        "relative_time": result.relative_time,
        "target": None if case.target is None else {**case.target._asdict(), "met": result.met},
        "kernel": result.kernel,
        "fallback": result.fallback,
        "workspace_bytes": result.workspace_bytes,
        **_finite({detail.key: detail.value for detail in result.details}),
    }


def _finite(figures: Mapping[str, float]) -> dict[str, float | None]:
    # JSON has no infinity.
    return {name: x if math.isfinite(x) else None for name, x in figures.items()}
