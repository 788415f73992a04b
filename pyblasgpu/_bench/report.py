"""Runs as tables and as JSON."""

import json
import math
import textwrap
from collections.abc import Mapping
from typing import Any

from pyblasgpu._bench.harness import Row, Run, Suite
from pyblasgpu._bench.timing import Score
from pyblasgpu._core.info import Info

_NOTE_WIDTH = 100


def machine_name(facts: Info) -> str:
    return facts["devices"][0]["name"] if facts["backend"] == "cuda" else "the CPU"


def heading(facts: Info, peer: Mapping[str, str]) -> str:
    return (
        f"blasgpu {facts['version']} on {machine_name(facts)}, with "
        f"{facts['settings']['accuracy']} accuracy, against {peer['name']} {peer['version']}\n"
        "Times are medians. A product's error is the worst |computed - exact| / (|A||B|), in units "
        "of the\n"
        "type's u: 2^-24 for s (the default) and c, 2^-53 for d and z, 2^-11 for h, 2^-8 for bf16."
    )


def section(name: str, suite: Suite, run: Run) -> str:
    lines = _table([_cells(suite, row) for row in run.shown])
    notes = [*run.notes, *(f"Case {x}." for x in run.failures), suite.legend if lines else ""]
    paragraphs = (textwrap.fill(x, _NOTE_WIDTH, break_long_words=False) for x in notes if x)
    return "\n".join([f"{name}: {suite.title}", *lines, *paragraphs])


def _cells(suite: Suite, row: Row) -> list[tuple[str, Any]]:
    """Returns the heading and the value of each column."""

    def side(time_heading: str, score: Score | None) -> list[tuple[str, Any]]:
        figures = _figures(row, score) if score else {}
        headings = {"ms": time_heading, "tflops": "TFLOP/s", "gb_s": "GB/s", "error_u": "error"}
        return [(heading, figures.get(key)) for key, heading in headings.items()]

    fields = {**row.ours.path._asdict(), **row.details}
    return [
        ("case", row.case),
        *side("ms", row.ours),
        *side(f"{suite.peer} ms", row.peer),
        ("speed-up", row.speedup),
        *((heading, fields.get(key)) for key, heading in suite.columns.items()),
        ("fallback %", 100 * row.ours.path.fallback or None),
        ("result", "WRONG" if row.is_wrong else None),
        ("kernel", row.ours.path.kernel or None),
    ]


def _table(rows: list[list[tuple[str, Any]]]) -> list[str]:
    """Returns its lines, with text to the left, numbers to the right, and no empty column."""
    padded = []
    for column in zip(*rows, strict=True):
        values = [value for _, value in column]
        if any(value is not None for value in values):
            cells = [column[0][0], *map(_text, values)]
            pad = str.ljust if any(isinstance(value, str) for value in values) else str.rjust
            padded.append([pad(cell, max(map(len, cells))) for cell in cells])
    return ["  ".join(line).rstrip() for line in zip(*padded, strict=True)]


def _text(value: Any) -> str:
    if isinstance(value, float) and 0 < value < math.inf:  # at least three digits, and no exponent
        return f"{value:.{max(2 - math.floor(math.log10(value)), 0)}f}"
    return "" if value is None else str(value)


def as_json(
    facts: Info, peer: Mapping[str, str], suites: Mapping[str, Suite], runs: Mapping[str, Run]
) -> str:
    summaries = {
        name: {
            "peer": suites[name].peer,
            "skipped": run.is_skipped,
            "notes": run.notes,
            "failures": run.failures,
            **run.summary,
        }
        for name, run in runs.items()
    }
    results = [_record(name, row) for name, run in runs.items() for row in run.rows]
    document = {"info": facts, "peer": peer, "suites": summaries, "results": results}
    # JSON has no infinity, so a first pass turns it into null.
    return json.dumps(json.loads(json.dumps(document), parse_constant=lambda _: None), indent=2)


def _record(suite: str, row: Row) -> dict[str, Any]:
    return {
        "suite": suite,
        "case": row.case,
        "blasgpu": _figures(row, row.ours),
        "peer": _figures(row, row.peer) if row.peer else None,
        "speedup": row.speedup,
        "wrong": row.is_wrong,
        **row.ours.path._asdict(),
        **row.details,
    }


def _figures(row: Row, score: Score) -> dict[str, float]:
    rates = {"tflops": row.tflops(score), "gb_s": row.gb_s(score)}
    figures = {"ms": 1e3 * score.seconds, **rates, "error_u": score.error_u}
    return {key: value for key, value in figures.items() if value is not None}
