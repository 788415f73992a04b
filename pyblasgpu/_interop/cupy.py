"""Reads an array of CuPy directly, since checking a protocol takes longer than a small product."""

import sys
from typing import Any

from pyblasgpu._core.region import Region
from pyblasgpu._core.streams import DEFAULT_STREAM
from pyblasgpu._interop.loan import Lent, Loan


def read(x: Any) -> Lent | None:
    """Returns None for anything but CuPy's own class in CUDA's memory."""
    cupy = sys.modules.get("cupy")
    if not (cupy and type(x) is cupy.ndarray) or cupy.cuda.runtime.is_hip:
        return None
    memory = Region(x.data.ptr, x.shape, x.strides, x.dtype, x, on_host=False)
    return memory, True, Loan(x, _stream_of(x), _stream_of)


def _stream_of(_: object) -> int:
    raw: int = sys.modules["cupy"].cuda.get_current_stream().ptr
    return raw or DEFAULT_STREAM
