"""Results as a table and as JSON."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from pyblasgpu._bench import families, targets
from pyblasgpu._bench.contenders import Contender
from pyblasgpu._bench.layout import Column, paragraph, percent, rounded, table
from pyblasgpu._bench.resident import report as resident_report
from pyblasgpu._bench.resident.results import Report
from pyblasgpu._bench.results import Digest, Mean, Outcome, Result
from pyblasgpu._bench.routines import report as routine_report
from pyblasgpu._bench.routines.results import Findings
from pyblasgpu._core.info import Info

_Suite = Outcome | Findings | Report
Outcomes = Mapping[str, _Suite]


def machine_name(facts: Info) -> str:
    return facts["devices"][0]["name"] if facts["backend"] == "cuda" else "the CPU"


def heading(facts: Info, peer: Contender, has_gemm: bool) -> str:
    error = "Error is the worst |computed - exact| / (|A||B|)," if has_gemm else "Differences are"
    return (
        f"{'GEMM' if has_gemm else 'BLAS'} on {machine_name(facts)}: blasgpu {facts['version']} "
        f"({facts['settings']['accuracy']} accuracy) against {peer.name} {peer.version}\n"
        f"Times are medians. {error} in units of the\n"
        "type's u: 2^-24 for s (the default) and c, 2^-53 for d and z, 2^-11 for h, 2^-8 for bf16."
    )


def section(suite: str, outcome: _Suite) -> str:
    if isinstance(outcome, Report):
        return resident_report.section(suite, outcome)
    if isinstance(outcome, Findings):
        return routine_report.section(suite, outcome)
    lines = _table(outcome.results, outcome.peer) if outcome.results and not outcome.digests else []
    for digest in outcome.digests:
        lines += [_digest_line(digest, outcome.peer), *_table(digest.worst, outcome.peer)]
    notes = [*map(_mean_line, outcome.means), *outcome.notes]
    return "\n".join([f"{suite}: {outcome.title}", *lines, *map(paragraph, notes)])


def _mean_line(mean: Mean) -> str:
    verdict = "met" if mean.met else "missed"
    target = "" if mean.target is None else f", target {mean.target:.2f} {verdict}"
    return (
        f"n = {mean.n}: geometric mean {mean.geometric_mean:.2f}{target}, over {mean.cases} of the "
        f"{len(families.IN_MEAN)} cases that users form. The worst is {mean.worst.case.data}, at "
        f"{mean.worst.speedup:.2f}."
    )


def _digest_line(digest: Digest, peer: str) -> str:
    return (
        f"{digest.type}: geometric mean {digest.geometric_mean:.2f}; {digest.below_target} of "
        f"{digest.shapes} shapes below {targets.SWEEP_SPEEDUP}; error up to {digest.error_u:.2f} "
        f"({peer} {digest.peer_error_u:.2f}). The {len(digest.worst)} worst:"
    )


def _table(results: Sequence[Result], peer: str) -> list[str]:
    shown = {d.key: d.heading for result in results for d in result.details if d.heading}
    columns: list[Column[Result]] = [
        Column("case", lambda r: r.case.label, "<"),
        Column("ms", lambda r: rounded(r.ours.ms, 4)),
        Column("TFLOP/s", lambda r: rounded(r.ours.tflops, 3)),
        Column("error", lambda r: f"{r.ours.error_u:.2f}"),
        Column(f"{peer} ms", lambda r: rounded(r.peer.ms, 4)),
        Column("TFLOP/s", lambda r: rounded(r.peer.tflops, 3)),
        Column("error", lambda r: f"{r.peer.error_u:.2f}"),
        Column("speed-up", lambda r: f"{r.speedup:.2f}"),
        Column("time/normal", lambda r: f"{r.relative_time:.2f}" if r.relative_time else ""),
        *(Column(heading, partial(_detail_cell, key)) for key, heading in shown.items()),
        Column("target", _verdict, "<"),
        Column("fallback", lambda r: percent(r.fallback)),
        Column("kernel", lambda r: r.kernel, "<"),
    ]
    return table(columns, results)


def summary(outcomes: Outcomes) -> str:
    verdicts = {name: judged for name, suite in outcomes.items() if (judged := _verdicts(suite))}
    if not verdicts:
        return "No targets apply: they are for set sizes and peers, on Hopper."
    counts = [f"{sum(met)} of {len(met)} in {name}" for name, met in verdicts.items()]
    return paragraph(f"Targets met: {', '.join(counts)}.")


def _verdicts(suite: _Suite) -> list[bool]:
    verdicts = [result.met for result in suite.results]
    if isinstance(suite, Outcome):
        verdicts += [mean.met for mean in suite.means]
    return [met for met in verdicts if met is not None]


def as_json(facts: Info, peer: Contender, outcomes: Outcomes) -> str:
    document = {
        "info": facts,
        "peer": {"name": peer.name, "version": peer.version},
        "suites": {name: _suite_record(suite) for name, suite in outcomes.items()},
        "results": [record for name, suite in outcomes.items() for record in _records(name, suite)],
    }
    return json.dumps(document, indent=2, allow_nan=False)


def _detail_cell(key: str, result: Result) -> str:
    detail = next((detail for detail in result.details if detail.key == key), None)
    if detail is None:
        return ""
    is_count = isinstance(detail.value, int) and detail.unit == 1
    text = str(detail.value) if is_count else rounded(detail.value / detail.unit, 4)
    if detail.maximum is None or result.case.target is None:
        return text
    relation = "<=" if detail.value <= detail.maximum else ">"
    return f"{text} {relation} {detail.maximum / detail.unit:.0f}"


def _verdict(result: Result) -> str:
    target = result.case.target
    if target is None:
        return ""
    time = f", time <= {target.max_relative_time:.3g}" if target.max_relative_time else ""
    return f"{target.min_speedup:.2f}{time} {'met' if result.met else 'missed'}"


def _suite_record(suite: _Suite) -> dict[str, Any]:
    if isinstance(suite, Report):
        return resident_report.suite_record(suite)
    if isinstance(suite, Findings):
        return routine_report.suite_record(suite)
    record = {"peer": suite.peer, "skipped": not suite.results, "notes": suite.notes}
    digests = [
        digest._asdict()
        | _finite({"error_u": digest.error_u, "peer_error_u": digest.peer_error_u})
        | {"worst": {result.case.label: result.speedup for result in digest.worst}}
        for digest in suite.digests
    ]
    summaries = {"digests": digests, "means": [_mean_record(mean) for mean in suite.means]}
    return record | {key: items for key, items in summaries.items() if items}


def _mean_record(mean: Mean) -> dict[str, Any]:
    return mean._asdict() | {
        "worst": {mean.worst.case.label: mean.worst.speedup},
        "target": None if mean.target is None else {"min_speedup": mean.target, "met": mean.met},
    }


def _records(name: str, suite: _Suite) -> list[dict[str, Any]]:
    if isinstance(suite, Report):
        return [resident_report.record(name, row) for row in suite.results]
    if isinstance(suite, Findings):
        return [routine_report.record(name, suite, row) for row in suite.results]
    return [_record(name, result) for result in suite.results]


def _record(suite: str, result: Result) -> dict[str, Any]:
    case = result.case
    return {
        "suite": suite,
        "case": case.label,
        **case.product._asdict(),
        "data": case.data,
        "in_mean": case.in_mean,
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
