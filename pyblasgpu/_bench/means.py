"""Geometric means of speed-ups, for a suite's notes and its JSON."""

import statistics
from collections.abc import Sequence

from pyblasgpu._bench.harness import Row, Run


def add_means(run: Run, rows: Sequence[Row], field: str, what: str) -> list[list[Row]]:
    """Makes one for each value of a detail, and returns the rows of each, from the worst."""
    groups = []
    for value in dict.fromkeys(row.details[field] for row in rows):
        own = sorted((x for x in rows if x.details[field] == value), key=lambda x: x.speedup or 0)
        mean, worst = statistics.geometric_mean(x.speedup or 0 for x in own), own[0]
        record = {"cases": len(own), "geometric_mean": mean, "worst": {worst.case: worst.speedup}}
        run.summary.setdefault("means", []).append({field: value, **record})
        run.notes.append(
            f"For {field} = {value}, the geometric mean of {len(own)} {what} is {mean:.2f}. "
            f"The worst is {worst.case}, at {worst.speedup:.2f}."
        )
        groups.append(own)
    return groups
