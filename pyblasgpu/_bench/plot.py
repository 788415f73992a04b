"""Results as a picture: for each suite, speed beside error. Only this file needs matplotlib."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pyblasgpu._bench.harness import Row, Run, Suite

_COLOURS = "#1f6fb4", "#a8a8a8"
_BAR = 0.4  # of the distance between cases
_INCHES_PER_CASE = 0.36
_LINEAR_ERRORS = 100  # larger ones, such as those of TF32, would hide the rest
_ERROR_LABEL = "worst error over |A||B|, in units of roundoff (less is better)"
_TYPE_NAMES = {"s": ", in single precision", "d": ", in double precision"}


def require_format(path: Path) -> None:
    """Fails now, and not after the measurements, if the picture cannot be drawn."""
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise RuntimeError("--plot needs matplotlib: pip install matplotlib") from None
    if path.suffix[1:].lower() not in Figure().canvas.get_supported_filetypes():
        raise ValueError(f"--plot {path} must end in a picture format, such as .png, .svg or .pdf")


def draw(path: Path, machine: str, runs: Sequence[tuple[Suite, Run]]) -> None:
    from matplotlib.figure import Figure

    measured = [(suite, run) for suite, run in runs if run.rows]
    if not measured:
        raise RuntimeError(f"--plot {path} was not drawn, because every suite was skipped")
    heights = [1.1 + _INCHES_PER_CASE * len(run.shown) for _, run in measured]
    figure = Figure(figsize=(10, 0.6 + sum(heights)), layout="constrained")
    figure.suptitle(f"Matrix multiplication on {machine}", fontweight="bold")
    grid = figure.subplots(len(measured), 2, squeeze=False, height_ratios=heights)
    for (speed, error), (suite, run) in zip(grid, measured, strict=True):
        speed.set_title(_title(suite, run), loc="left", fontsize=11)
        marks = _draw_cases(speed, error, run.shown, suite.peer)
        error.set_xlabel(_ERROR_LABEL)
        error.legend(marks, ["blasgpu", suite.peer], loc=(0, 1), ncols=2, frameon=False)
        for axes in (speed, error):
            axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=130)


def _title(suite: Suite, run: Run) -> str:
    """Names the type if there is only one, since the cases' labels may then leave it out."""
    types = {row.details["type"] for row in run.rows}
    title = suite.title[0].upper() + suite.title[1:]
    return title + _TYPE_NAMES.get("".join(types), "")


def _draw_cases(speed: Any, error: Any, rows: Sequence[Row], peer: str) -> list[Any]:
    rates = [(row.tflops(row.ours), row.tflops(row.peer)) for row in rows if row.peer]
    bars = _draw_bars(speed, np.array(rates).T)
    speed.bar_label(bars[0], [f"{row.speedup:.2f}x" for row in rows], padding=3)
    speed.set_xlabel(f"TFLOP/s (more is better), and speed-up over {peer}")
    labels = [f"n = {row.case}" if row.case.isdecimal() else row.case for row in rows]
    speed.set_yticks(range(len(rows)), labels)
    errors = np.array([(row.ours.error_u, row.peer.error_u) for row in rows if row.peer], float)
    _draw_bars(error, np.where(np.isfinite(errors), errors, np.nan).T)
    error.set_yticks(range(len(rows)), [""] * len(rows))
    if (errors > _LINEAR_ERRORS).any():
        error.set_xscale("symlog", linthresh=1)
    return bars


def _draw_bars(axes: Any, sides: Any) -> list[Any]:
    count = sides.shape[1]
    bars = [
        axes.barh(np.arange(count) + shift, lengths, _BAR, color=colour)
        for lengths, shift, colour in zip(sides, (-_BAR / 2, _BAR / 2), _COLOURS, strict=True)
    ]
    axes.margins(x=0.15, y=0.3 / count)
    axes.invert_yaxis()
    return bars
