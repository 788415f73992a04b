"""Results as a picture: for each suite, speed beside error. Only this file needs matplotlib."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pyblasgpu._bench.harness import Row, Run, Suite

_COLOURS = "#1f6fb4", "#a8a8a8"
_BAR = 0.4  # of the distance between cases
_INCHES_PER_CASE = 0.36
_SWEEP_INCHES = 3.8
_MARK_AREAS = 22, 7  # so that the peer's mark never hides ours
_LINEAR_ERRORS = 100  # larger ones, such as those of TF32, would hide the rest
_ERROR_LABEL = "worst error over |A||B|, in units of roundoff (less is better)"
_TYPE_NAMES = {
    "s": "single precision",
    "d": "double precision",
    "c": "complex single precision",
    "z": "complex double precision",
    "h": "FP16",
    "bf16": "BF16",
}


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
    heights = [
        _SWEEP_INCHES if "digests" in run.summary else 1.1 + _INCHES_PER_CASE * len(run.rows)
        for _, run in measured
    ]
    figure = Figure(figsize=(10, 0.6 + sum(heights)), layout="constrained")
    figure.suptitle(f"Matrix multiplication on {machine}", fontweight="bold")
    grid = figure.subplots(len(measured), 2, squeeze=False, height_ratios=heights)
    for (speed, error), (suite, run) in zip(grid, measured, strict=True):
        speed.set_title(_title(suite, run), loc="left", fontsize=11)
        if "digests" in run.summary:
            marks = _draw_sweep(speed, error, run)
        else:
            marks = _draw_cases(speed, error, run.rows, suite.peer)
        error.set_xlabel(_ERROR_LABEL)
        error.legend(marks, ["blasgpu", suite.peer], loc=(0, 1), ncols=2, frameon=False)
        for axes in (speed, error):
            axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=130)


def _title(suite: Suite, run: Run) -> str:
    """Names the type if there is only one, since the cases' labels may then leave it out."""
    types = {row.details["type"] for row in run.rows}
    title = suite.title[0].upper() + suite.title[1:]
    return f"{title}, in {_TYPE_NAMES[types.pop()]}" if len(types) == 1 else title


def _errors(rows: Sequence[Row]) -> Any:
    """Returns ours and the peer's. NaN stands for what cannot be drawn."""
    errors = np.array([(row.ours.error_u, row.peer.error_u) for row in rows if row.peer], float)
    return np.where(np.isfinite(errors), errors, np.nan).T


def _draw_cases(speed: Any, error: Any, rows: Sequence[Row], peer: str) -> list[Any]:
    rates = [(row.tflops(row.ours), row.tflops(row.peer)) for row in rows if row.peer]
    bars = _draw_bars(speed, np.array(rates).T)
    speed.bar_label(bars[0], [f"{row.speedup:.2f}x" for row in rows], padding=3)
    speed.set_xlabel(f"TFLOP/s (more is better), and speed-up over {peer}")
    labels = [f"n = {row.case}" if row.case.isdecimal() else row.case for row in rows]
    speed.set_yticks(range(len(rows)), labels)
    _draw_bars(error, _errors(rows))
    error.set_yticks(range(len(rows)), [""] * len(rows))
    if (_errors(rows) > _LINEAR_ERRORS).any():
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


def _draw_sweep(speed: Any, error: Any, run: Run) -> list[Any]:
    """Draws a point for each shape. Returns the marks of the two sides' errors."""
    for digest in run.summary["digests"]:
        own = [row for row in run.rows if row.details["type"] == digest["type"]]
        label = f"{digest['type']}: geometric mean {digest['geometric_mean']:.2f}"
        speed.scatter([x.operations for x in own], [x.speedup for x in own], s=10, label=label)
    speed.set(xscale="log", xlabel="operations", ylabel="speed-up")
    speed.set_ylim(bottom=0)
    speed.legend(fontsize=9)

    error.set(yscale="log", ylabel="k")
    return [
        error.scatter(errors, [row.details["k"] for row in run.rows], s=area, color=colour)
        for errors, area, colour in zip(_errors(run.rows), _MARK_AREAS, _COLOURS, strict=True)
    ]
