"""Builds the library's host code, the simulated GPU and the cases into one program."""

import os
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

from c.installation import ROOT, execute

from pyblasgpu._core.installation import NATIVE_DIR

HERE = Path(__file__).resolve().parent
CORE = ROOT / "cuda_src"
MOCK_CUDA = HERE / "mock_cuda"
INCLUDES = [f"-I{CORE}", f"-I{CORE}/include", f"-I{HERE}"]
CXX = shlex.split(os.environ.get("CXX") or "c++")
WARNINGS = ["-std=c++17", "-Wall", "-Wextra", "-Werror"]
# Parsing these once, not for every file, halves the time.
COMMON_HEADERS = (
    "algorithm chrono cmath complex deque functional map memory mutex optional sstream vector"
)


def library_sources():
    """All that needs no CUDA header. gpu/ stands in for the rest."""
    folders = ("api", "array", "base", "cpu", "dispatch", "opencl", "os", "pipeline")
    folders += ("cuda/families", "cuda/ops", "cuda/plan")
    return [s for folder in folders for s in sorted((CORE / folder).rglob("*.cpp"))]


def sources_over_cuda():
    """The rest of the back end's host code. mock_cuda/ stands in for CUDA and the kernels."""
    found = {s for s in (CORE / "cuda").rglob("*.cpp") if s.parent.name != "sm90"}
    return sorted(found - {CORE / "cuda/runtime/driver.cpp", *library_sources()})


def cuda_headers():
    """Their folder among the build's tools, or None."""
    for package in metadata.distributions(name="nvidia-cuda-runtime"):
        return next(f.locate().parent for f in package.files if f.name == "cuda_runtime.h")
    return None


def compile_all(sources, flags, folder):
    folder.mkdir(exist_ok=True)
    command = [*CXX, *WARNINGS, *flags]
    header = folder / "common.hpp"
    header.write_text("".join(f"#include <{name}>\n" for name in COMMON_HEADERS.split()))
    execute(*command, "-x", "c++-header", header, "-o", f"{header}.gch")

    def compile_one(source):
        output = folder / f"{source.parent.name}_{source.stem}.o"
        execute(*command, "-include", header, "-c", source, "-o", output)
        return output

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(compile_one, sources))


class Build:
    """Only the library is instrumented, so the rest is compiled once for every sanitizer."""

    def __init__(self, folder):
        self._folder = folder
        self._libraries = {}
        # The sanitizers intercept calls to memcpy, and so see the simulated GPU's copies.
        flags = [*INCLUDES, f"-I{folder}", "-O1", "-fno-builtin-memcpy", "-fno-builtin-memcmp"]
        flags.append("-fcx-limited-range")  # complex products by the plain formula
        python = [sys.executable, "-B"]
        execute(*python, "-m", "routines", folder, "entry_points", "solvers", PYTHONPATH=CORE)
        execute(*python, "-m", "routines", folder / "generated", "operator_table", PYTHONPATH=CORE)
        listed = folder / "routines.cpp"
        listed.write_text(execute(*python, HERE / "list_routines.py", PYTHONPATH=CORE).stdout)
        sources = sorted(set(HERE.glob("*/*.cpp")) - set(MOCK_CUDA.glob("*.cpp")))
        self._tests = compile_all([*sources, listed], flags, folder / "tests")
        self._flags = flags

    def program(self, sanitizer):
        return self._link("run", sanitizer, self._tests)

    def program_on_mock_cuda(self, sanitizer):
        flags = [
            *self._flags,
            "-O0",
            "-isystem",
            cuda_headers(),
            "-DBLASGPU_OLDEST_ARCHITECTURE=75",
        ]
        sources = [*sources_over_cuda(), *sorted(MOCK_CUDA.glob("*.cpp"))]
        objects = compile_all(sources, flags, self._folder / "mock_cuda")
        replaced = ("cases_", "fuzz_", "gpu_backend", "gpu_devices", "gpu_launchers", "gpu_queue")
        objects += [o for o in self._tests if not o.name.startswith(replaced)]
        # The mock has only what its cases reach.
        return self._link(
            "run_on_mock", sanitizer, [*objects, "-Wl,--unresolved-symbols=ignore-all"]
        )

    def _library(self, sanitize, folder):
        if folder not in self._libraries:
            openblas = next((NATIVE_DIR / "lib" / "openblas").glob("lib*openblas*.so"))
            macros = ['-DBLASGPU_VERSION_TEXT="0"', f'-DBLASGPU_OPENBLAS_PATH="{openblas}"']
            flags = [*INCLUDES, f"-I{self._folder}", *sanitize, *macros, "-g1"]
            sources = [*sorted(self._folder.glob("*entry_points.cpp")), *library_sources()]
            self._libraries[folder] = compile_all(sources, flags, folder)
        return self._libraries[folder]

    def _link(self, name, sanitizer, rest):
        # In C an enum holds any int, and without -fstrict-enums it does in C++ too.
        sanitize = [f"-fsanitize={sanitizer}", "-fno-sanitize=enum", "-fno-sanitize-recover=all"]
        folder = self._folder / sanitizer.partition(",")[0]
        simulated = ["sched_getaffinity", "pthread_setaffinity_np", "madvise", "fopen"]
        wrap = "-Wl," + ",".join(f"--wrap={name}" for name in simulated)  # for gpu/system.cpp
        # The library comes first, so that the linker keeps its instrumented inline functions.
        objects = [*self._library(sanitize, folder), *rest]
        execute(*CXX, *sanitize, "-no-pie", *objects, wrap, "-pthread", "-ldl", "-o", folder / name)
        return folder / name
