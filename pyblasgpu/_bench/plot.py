"""Results as a picture: for each suite, speed beside error. Only this file needs matplotlib."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pyblasgpu._bench.results import Outcome, Result

_COLOURS = "#1f6fb4", "#a8a8a8"
_BAR = 0.4  # of the distance between cases
_INCHES_PER_CASE = 0.36


def require_format(path: Path) -> None:
    """Fails now, and not after the measurements, if the picture cannot be drawn."""
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise RuntimeError("--plot needs matplotlib: pip install matplotlib") from None
    if path.suffix[1:].lower() not in Figure().canvas.get_supported_filetypes():
        raise ValueError(f"--plot {path} must end in a picture format, such as .png, .svg or .pdf")


def draw(path: Path, machine: str, outcomes: Mapping[str, Outcome]) -> None:
    from matplotlib.figure import Figure

    measured = [outcome for outcome in outcomes.values() if outcome.results]
    if not measured:
        raise RuntimeError(f"--plot {path} was not drawn, because every suite was skipped")
    heights = [1.1 + _INCHES_PER_CASE * len(outcome.results) for outcome in measured]
    figure = Figure(figsize=(10, 0.6 + sum(heights)), layout="constrained")
    figure.suptitle(f"SGEMM on {machine}")
    grid = figure.subplots(len(measured), 2, squeeze=False, height_ratios=heights, sharey="row")
    for (speed, error), (title, peer, suite, _) in zip(grid, measured, strict=True):
        bars = _draw_bars(speed, suite, "tflops")
        speed.bar_label(bars[0], [f"{r.speedup:.2f}x" for r in suite], padding=3, fontsize=9)
        speed.set_title(title[0].upper() + title[1:], loc="left", fontsize=11)
        speed.set_xlabel("TFLOP/s (more is better)")
        speed.set_yticks(range(len(suite)), [result.case.label for result in suite])
        speed.invert_yaxis()
        _draw_bars(error, suite, "error_u")
        error.set_xlabel("worst scaled error, in units of $2^{-24}$ (less is better)")
        error.legend(bars, ["blasgpu", peer], loc=(0, 1), ncols=2, frameon=False)
    figure.savefig(path, dpi=130)


def _draw_bars(axes: Any, suite: Sequence[Result], field: str) -> list[Any]:
    sides = [result.ours for result in suite], [result.peer for result in suite]
    bars = []
    for scores, shift, colour in zip(sides, (-_BAR / 2, _BAR / 2), _COLOURS, strict=True):
        values = (getattr(score, field) for score in scores)
        lengths = [value if math.isfinite(value) else math.nan for value in values]
        bars.append(axes.barh(np.arange(len(suite)) + shift, lengths, _BAR, color=colour))
    axes.margins(x=0.14, y=0.3 / len(suite))
    axes.spines[["top", "right"]].set_visible(False)
    return bars
