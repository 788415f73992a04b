"""The calling thread's settings."""

import os
from numbers import Integral

from pyblasgpu._core.library import DEFAULT_CONTEXT, check, ffi, lib, query
from pyblasgpu._core.scope import Scope, Undo

SETTINGS = (
    "backend",
    "accuracy",
    "kernels",
    "memory_limit",
    "log",
    "device",
    "threads",
    "openblas",
    "opencl_device",
    "tuning",
)


def get_setting(name: str) -> str:
    value = query(lib.blasgpu_get_option, "const char *", DEFAULT_CONTEXT, name.encode())
    return os.fsdecode(ffi.string(value))


def set_setting(name: str, value: str) -> None:
    encoded = os.fsencode(value) if name == "tuning" else value.encode(errors="replace")
    check(lib.blasgpu_set_option(DEFAULT_CONTEXT, name.encode(), encoded))


def _as_text(name: str, value: object) -> str:
    if isinstance(value, Integral) or (isinstance(value, float) and value.is_integer()):
        return str(int(value))
    if name == "tuning" and isinstance(value, os.PathLike):
        value = os.path.abspath(os.fsdecode(value))  # never "auto" or "none"
    if not isinstance(value, str):
        raise TypeError(f"options: {name} must be a string or an integer, not {value!r}")
    if "\0" in value:
        raise ValueError(f"options: {name} is {value!r}, which holds a NUL character")
    return value


def options(
    *,
    backend: str | None = None,
    accuracy: str | None = None,
    kernels: str | None = None,
    memory_limit: int | str | None = None,
    log: bool | str | None = None,
    device: int | str | None = None,
    threads: int | str | None = None,
    openblas: str | None = None,
    opencl_device: int | str | None = None,
    tuning: str | os.PathLike[str] | None = None,
) -> Scope:
    """Changes the calling thread's settings for the length of a ``with`` block.

    A setting that is left out, or None, keeps its value. A bad value raises ValueError and
    changes nothing.

    Args:
        backend: "auto", "cuda", "opencl" or "cpu". A named back end never falls back.
        accuracy: "standard", "strict" (plain IEEE multiply-adds) or "fast".
        kernels: "auto", "portable" for no tensor cores, or "sm80" or "sm86" for an older GPU's.
        memory_limit: A cap on GPU workspace: bytes, text such as "2G", or "none".
        log: Whether each call prints a line on stderr.
        device: A GPU's index, or "auto".
        threads: The most threads that copy host arrays for a GPU, or "auto".
        openblas: The copy that serves the CPU: "bundled", "numpy" (the one in NumPy's wheel), or
            "auto", which is the one that NumPy uses.
        opencl_device: An index into ``info()["opencl_devices"]``, or "auto".
        tuning: "auto" for the file that ``pyblasgpu tune`` wrote, "none", or another file's path.
    """
    values = (
        backend,
        accuracy,
        kernels,
        memory_limit,
        log,
        device,
        threads,
        openblas,
        opencl_device,
        tuning,
    )

    def begin(undo: Undo) -> None:
        for name, value in zip(SETTINGS, values, strict=True):
            if value is not None:
                previous = os.fsencode(get_setting(name))
                undo(lib.blasgpu_set_option, DEFAULT_CONTEXT, name.encode(), previous)
                set_setting(name, _as_text(name, value))

    return Scope(begin)
