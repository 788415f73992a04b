"""Other people's libraries and programs. Nothing outside the benchmark loads cuBLAS."""

import ctypes
import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import cffi

from pyblasgpu import BlasGpuError

ffi: Any = cffi.FFI()

_MAJOR_VERSIONS = "13", "12", "11", "11.0"
_POINTER_MODE_DEVICE = 1
_ARCH_MISMATCH, _NOT_SUPPORTED = 8, 15
_LINES_OF_COMPLAINT = 5

Loaded = TypeVar("Loaded")


class UnavailableError(Exception):
    """Something that a suite or a case needs is missing, so it is left out."""


class Library:
    """A C library. A Python int is passed as an int, so `ffi.cast` any other kind of number."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._symbols = ctypes.CDLL(path, os.RTLD_NOW | os.RTLD_LOCAL | os.RTLD_NODELETE)

    def prepare(self, name: str, *arguments: Any, returns: str = "int") -> Callable[[], Any]:
        address = ctypes.cast(self._symbols[name], ctypes.c_void_p).value
        function = ffi.cast(f"{returns}(*)({', '.join(map(_c_type, arguments))})", address)
        return partial(function, *arguments)

    def bind(self, name: str, *arguments: Any) -> Callable[[], None]:
        """For a function that returns a status. The call raises unless that is 0."""
        call, check = self.prepare(name, *arguments), self.check
        return lambda: check(name, call())

    def call(self, name: str, *arguments: Any) -> None:
        self.bind(name, *arguments)()

    def create(self, name: str, *arguments: Any) -> Any:
        """Calls a function whose first argument receives a pointer, and returns that pointer."""
        pointer = ffi.new("void **")
        self.call(name, pointer, *arguments)
        return pointer[0]

    def check(self, name: str, status: int) -> None:
        if status:
            raise BlasGpuError(f"{name} failed with status {status}")


def _c_type(argument: Any) -> str:
    if isinstance(argument, int):
        return "int"
    ctype = ffi.typeof(argument)
    return str(ctype.cname) if ctype.kind == "primitive" else "void *"


def size_t(value: int) -> Any:
    return ffi.cast("size_t", value)


class CuBlas(Library):
    """cuBLAS in its default mode, which uses TF32 only where a call asks for it.

    A new handle works on CUDA's default stream, as our default context does. So one wait serves
    both, and no CUDA runtime has to be found.
    """

    def __init__(self, path: str) -> None:
        # Its companion lies in the same folder, which the loader may not search.
        folder, filename = os.path.split(path)
        companion = Path(folder, filename.replace("libcublas", "libcublasLt"))
        if folder and companion.is_file():
            Library(str(companion))
        super().__init__(path)
        self.handle, self.device_mode_handle = (self.create("cublasCreate_v2") for _ in range(2))
        self.call("cublasSetPointerMode_v2", self.device_mode_handle, _POINTER_MODE_DEVICE)
        version = ffi.new("int *")
        self.call("cublasGetVersion_v2", self.handle, version)
        self.version = f"{version[0] // 10000}.{version[0] // 100 % 100}.{version[0] % 100}"

    def check(self, name: str, status: int) -> None:
        if status in (_ARCH_MISMATCH, _NOT_SUPPORTED):
            raise UnavailableError(f"{name} does not support this on this GPU")
        super().check(name, status)


def load_cublas() -> CuBlas:
    return first_that_starts("cublas", "nvidia-cublas", CuBlas)


def find_cuda_runtime() -> str:
    def start(path: str) -> str:
        Library(path).call("cudaDeviceSynchronize")  # fails if the driver is too old for it
        return path

    return first_that_starts("cudart", "nvidia-cuda-runtime", start)


def first_that_starts(library: str, package: str, start: Callable[[str], Loaded]) -> Loaded:
    problems = []
    for path in _candidates(library):
        try:
            return start(path)
        except (OSError, BlasGpuError, UnavailableError) as error:
            if os.path.dirname(path) or not isinstance(error, OSError):
                problems.append(f"{path} does not start: {error}")
    problems.append(f"lib{library} was not found (`pip install {package}` has it)")
    raise UnavailableError(problems[0])


def _candidates(library: str) -> Iterator[str]:
    """Lists where a library may be: pip's packages, then the toolkit, then the loader's path."""
    names = [f"lib{library}.so.{major}" for major in _MAJOR_VERSIONS]
    folders = [folder for entry in sys.path for folder in sorted(Path(entry).glob("nvidia/*/lib"))]
    for root in filter(None, (os.environ.get("CUDA_HOME"), os.environ.get("CUDA_PATH"))):
        folders += [Path(root, "lib64"), Path(root, "lib")]
    folders.append(Path("/usr/local/cuda/lib64"))
    paths = (folder / name for folder in folders for name in names)
    yield from (os.path.abspath(path) for path in paths if os.path.isfile(path))
    yield from names


def output_of(
    command: Sequence[str], variables: Mapping[str, str], folder: Path | None = None
) -> str:
    process = subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, **variables},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
    )
    if status := process.returncode:
        raise RuntimeError(f"{command[0]} failed with status {status}: {ending(process.stderr)}")
    return process.stdout


def ending(log: str) -> str:
    return "; ".join(log.strip().splitlines()[-_LINES_OF_COMPLAINT:])


def library_path(*folders: Path | str) -> dict[str, str]:
    """Returns the variable under which a program's loader searches these folders first."""
    entries = [*map(str, folders), os.environ.get("LD_LIBRARY_PATH")]
    return {"LD_LIBRARY_PATH": os.pathsep.join(filter(None, entries))}
