"""Loads the core library, and turns its status codes into exceptions.

`ffi` must parse no text after the import, since Ctrl+C can leave its parser locked for good. So
name its types at the top of a module, with `ffi.typeof`.
"""

import ctypes
import functools
import os
import re
import sys
from pathlib import Path
from typing import Any

import _cffi_backend
import cffi

_HEADERS = [Path("include", f"blasgpu{part}.h") for part in ("", "_products", "_arrays")]
_ROUTINES = Path("include", "blasgpu_routines.h")
_SOLVERS = Path("include", "blasgpu_solvers.h")
_LIBRARY = Path("lib", "libblasgpu.so.1")


class BlasGpuError(RuntimeError):
    """A back end is unavailable, or the device failed."""

    __module__ = "pyblasgpu"


def _find_native_dir() -> Path:
    # After `pip install .`, a Python started in the checkout still imports the checkout's
    # package. That holds no build, so it borrows the installed one.
    packages = [Path(__file__).parents[1], *(Path(entry, "pyblasgpu") for entry in sys.path)]
    for package in packages:
        if os.path.isfile(package / "_native" / _LIBRARY):
            return (package / "_native").resolve()
    raise ImportError(
        f"{_LIBRARY.name} has not been built: run `pip install .` or `make` in the checkout",
        name="pyblasgpu",
    )


@functools.cache
def _declarations(path: Path) -> str:
    """Reduces a header to what cffi can parse, for cffi has no preprocessor."""
    header = (NATIVE_DIR / path).read_text(encoding="utf-8")
    header = re.sub(r"/\*.*?\*/", "", header, flags=re.DOTALL)
    header = re.sub(r"#ifdef __cplusplus.*?#endif", "", header, flags=re.DOTALL)
    header = re.sub(r"^\s*#.*$", "", header, flags=re.MULTILINE)
    return header.replace("BLASGPU_API", "")


class _Library:
    """The core's names. A routine is declared on first use: parsing all would double the import."""

    def __init__(self, path: Path) -> None:
        # Never unloaded: the destructors of its per-thread contexts may run after Python has ended.
        mode = os.RTLD_NOW | os.RTLD_LOCAL | os.RTLD_NODELETE
        declared, self._symbols = ffi.dlopen(str(path), mode), ctypes.CDLL(str(path), mode)
        vars(self).update({name: getattr(declared, name) for name in dir(declared)})

    def __getattr__(self, name: str) -> Any:
        for header in (_ROUTINES, _SOLVERS):
            prototype = re.search(rf"blasgpu_status {name}(\(.*?\));", _declarations(header), re.S)
            if prototype:
                break
        else:
            raise AttributeError(name)
        # The parser of `quick_ffi` knows only C's own types. A routine's others are all enums.
        parameters = re.sub(r"blasgpu_\w+", "int", prototype[1].replace("blasgpu_context", "void"))
        address = ctypes.cast(self._symbols[name], ctypes.c_void_p).value
        found = vars(self)[name] = quick_ffi.cast(f"int(*){parameters}", address)
        return found


NATIVE_DIR = _find_native_dir()

ffi: Any = cffi.FFI()
ffi.cdef("".join(re.findall(r"typedef enum.*?;", _declarations(_ROUTINES), re.S)))
ffi.cdef("".join(map(_declarations, _HEADERS)))
lib: Any = _Library(NATIVE_DIR / _LIBRARY)

# The same functions as `ffi` has, without its wrappers in Python. They take types from `typeof`.
quick_ffi: Any = _cffi_backend.FFI()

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
    result = quick_ffi.new(ctype + " *")
    if status := function(*arguments, result):
        check(status)
    return result[0]


def ask(function: Any, *arguments: Any) -> Any:
    """Like `query`, for a struct that starts with its size."""
    pointer = ffi.typeof(function).args[-1]
    answer = ffi.new(pointer, {"size": ffi.sizeof(pointer.item)})
    check(function(*arguments, answer))
    return answer
