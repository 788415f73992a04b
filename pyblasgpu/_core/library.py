"""Loads the core library, and turns its status codes into exceptions."""

import importlib.util
import os
import re
import sys
from typing import Any

_LIBRARY = "libblasgpu.so.1"


class BlasGpuError(RuntimeError):
    """A back end is unavailable, or the device failed."""

    __module__ = "pyblasgpu"


def _find_native_folder() -> str:
    """It does without pathlib, whose import would add a fifth to this package's."""
    # After `pip install .`, a Python started in the checkout still imports the checkout's
    # package. That holds no build, so it borrows the installed one.
    own = os.path.dirname(os.path.dirname(__file__))
    for package in (own, *(os.path.join(entry, "pyblasgpu") for entry in sys.path)):
        if os.path.isfile(f"{package}/_native/lib/{_LIBRARY}"):
            return os.path.realpath(f"{package}/_native")
    raise ImportError(
        f"{_LIBRARY} has not been built: run `pip install .` or `make` in the checkout",
        name="pyblasgpu",
    )


def load_generated(name: str) -> Any:
    """Loads a module that the build has written. It may be another copy of this package's."""
    path = f"{NATIVE_FOLDER}/share/blasgpu/python/{name}.py"
    spec: Any = importlib.util.spec_from_file_location(f"pyblasgpu._native.{name}", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


class _Library:
    """The core's names, as ordinary attributes from their first use on."""

    def __init__(self, path: str) -> None:
        # Never unloaded: the destructors of its per-thread contexts may run after Python has ended.
        self._opened = ffi.dlopen(path, os.RTLD_NOW | os.RTLD_LOCAL | os.RTLD_NODELETE)

    def __getattr__(self, name: str) -> Any:
        return vars(self).setdefault(name, getattr(self._opened, name))


NATIVE_FOLDER = _find_native_folder()

ffi: Any = load_generated("declarations").ffi
lib: Any = _Library(f"{NATIVE_FOLDER}/lib/{_LIBRARY}")

DEFAULT_CONTEXT = ffi.NULL

_OUTPUT = re.compile(r"\b(c|d|out(?! of))\b")  # the core's names for one
_EXCEPTIONS: dict[int, type[Exception]] = {
    lib.BLASGPU_ERROR_INVALID_ARGUMENT: ValueError,
    lib.BLASGPU_ERROR_OUT_OF_MEMORY: MemoryError,
}


def text(pointer: Any) -> str:
    """Reads a C string."""
    raw: bytes = ffi.string(pointer)
    return raw.decode(errors="replace")


def check(status: int) -> None:
    """Raises the exception that stands for a failed status, without the C function's name."""
    if status:
        message = re.sub(r"^blasgpu_\w+: ", "", text(lib.blasgpu_last_error()))
        raise _EXCEPTIONS.get(status, BlasGpuError)(message)


def check_as(status: int, routine: str, output: str | None) -> None:
    """Like `check`, but in the names that the Python caller knows."""
    if status:
        message = _OUTPUT.sub(output or "the result", text(lib.blasgpu_last_error()))
        message = message.replace("inputs[0]", "a").replace("inputs[1]", "b")
        raise _EXCEPTIONS.get(status, BlasGpuError)(re.sub(r"^blasgpu_\w+", routine, message))


def query(function: Any, ctype: str, *arguments: Any) -> Any:
    """Calls a core function whose last argument points to its result, and returns that result."""
    result = ffi.new(ctype + " *")
    if status := function(*arguments, result):
        check(status)
    return result[0]


def ask(function: Any, *arguments: Any) -> Any:
    """Like `query`, for a struct that starts with its size."""
    pointer = ffi.typeof(function).args[-1]
    answer = ffi.new(pointer, {"size": ffi.sizeof(pointer.item)})
    check(function(*arguments, answer))
    return answer
