"""Says once that the GPU is unusable for `auto`, a tuning file ignored, or a kernel missing."""

import os
import sys
import warnings
from types import FrameType

from pyblasgpu._core.library import lib, text
from pyblasgpu._core.settings import get_setting

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
_take_warning, _take_tuning_warning = lib.blasgpu_take_warning, lib.blasgpu_take_tuning_warning
# A query such as `info` may make the warning due, and the caller then choose the CPU by name.
_due: list[str] = []
_round_trips: set[str] = set()


class RoundTripWarning(UserWarning):
    """A function has no kernel, so it copies an Array to the host, and NumPy's answer back."""

    __module__ = "pyblasgpu"


def warn_of_round_trip(function: str) -> None:
    if function not in _round_trips:
        message = f"{function} has no GPU kernel: NumPy computes it on the host, and the call waits"
        warnings.warn(message, RoundTripWarning, stacklevel=_level_of_caller())
        _round_trips.add(function)  # last, so that a filter of "error" stops every call


def pass_on_warnings() -> None:
    """To follow any call into the core in which `auto` may have looked for a GPU."""
    if message := _take_tuning_warning():
        warnings.warn(text(message), RuntimeWarning, stacklevel=_level_of_caller())
    if message := _take_warning():
        _due.append(text(message))
    if _due and get_setting("backend") == "auto":
        try:
            reason = _due.pop()
        except IndexError:  # another thread has it
            return
        warnings.warn(reason, RuntimeWarning, stacklevel=_level_of_caller())


def drop_tuning_warning() -> None:
    """For a caller that reports the problem itself."""
    _take_tuning_warning()


def _level_of_caller() -> int:
    level = 1
    frame: FrameType | None = sys._getframe(1)
    while frame and frame.f_code.co_filename.startswith(_PACKAGE):
        level, frame = level + 1, frame.f_back
    return level
