"""Starts the programs: alone, on the drop-in library, or on NVBLAS."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path

from pyblasgpu._bench.host import child
from pyblasgpu._bench.host.octave import octave_command
from pyblasgpu._bench.host.plan import Plan, UnavailableError
from pyblasgpu._bench.unchanged.program import SOURCES, Job, Program
from pyblasgpu._cli.config import COMPAT_LIBRARY
from pyblasgpu._cli.run import loadable_path

# Its tile size, and whether it pins the operands for each call.
NVBLAS_SETTINGS = [(tile, pins) for tile in (2048, 4096) for pins in (True, False)]


class Launcher:
    """Its programs end when `running` is closed."""

    def __init__(self, plan: Plan, scratch: Path, running: ExitStack) -> None:
        self._plan, self._scratch, self._running = plan, scratch, running

    def _command(self, language: str) -> list[str]:
        if language == "NumPy":
            return [sys.executable, str(SOURCES / "in_numpy.py")]
        if language == "Octave":
            return [*octave_command(self._plan), f"--path={SOURCES}", "--eval", "in_octave"]
        return [str(self._c_program)]

    def alone(self, language: str) -> Program:
        return self._start(language, [], {})

    def ours(self, language: str, logged: bool = False, timed_inside: bool = False) -> Program:
        preloaded = [self._stopwatch, COMPAT_LIBRARY] if timed_inside else [COMPAT_LIBRARY]
        return self._start(language, preloaded, {"BLASGPU_LOG": str(int(logged))})

    def nvblas(self, tile: int, pins: bool) -> Program:
        """Starts Octave, timed inside dgemm_."""
        cublas = Path(self._plan.cublas_path or "")
        library = cublas.parent / cublas.name.replace("libcublas", "libnvblas")
        if not library.is_file():
            raise UnavailableError("NVBLAS was not found beside cuBLAS")
        lines = [f"CPU_BLAS_LIB {self.octaves_blas}", "GPU_LIST 0", f"TILE_DIM {tile}"]
        lines += ["TRACE_LOG_ENABLED", *["AUTOPIN_MEM_ENABLED"] * pins]
        settings = self._scratch / f"nvblas-{tile}-{pins}.conf"
        settings.write_text("".join(f"NVBLAS_{line}\n" for line in lines))
        variables = {"NVBLAS_CONFIG_FILE": str(settings)}
        variables |= _search_path(library.parent, self.octaves_blas.parent)
        return self._start("Octave", [self._stopwatch, library], variables)

    @cached_property
    def octaves_blas(self) -> Path:
        octave = self.ours("Octave", logged=True)
        octave.do(Job("product", 2))
        octave.close()
        found = re.search(r"^dgemm_ .*: forwarded to (.*)", octave.log(), re.MULTILINE)
        if not found:
            raise UnavailableError("this Octave does not call dgemm_ in a shared library")
        return Path(found[1])

    @cached_property
    def _stopwatch(self) -> Path:
        return self._compile("stopwatch", ["-shared", "-fPIC", "-ldl"])

    @cached_property
    def _c_program(self) -> Path:
        flags = [str(self.octaves_blas), "-Wl,--allow-shlib-undefined"]
        return self._compile("in_c", flags)

    def _compile(self, name: str, flags: Sequence[str]) -> Path:
        compiler = shlex.split(os.environ.get("CC", "")) or ["cc"]
        if not shutil.which(compiler[0]):
            raise UnavailableError(f"the C compiler {compiler[0]} was not found")
        output = self._scratch / name
        source = SOURCES / f"{name}.c"
        child.output_of([*compiler, "-O2", str(source), "-o", str(output), *flags], {})
        return output

    def _start(
        self, language: str, preloaded: Sequence[Path], variables: dict[str, str]
    ) -> Program:
        command = self._command(language)
        variables["LD_PRELOAD"] = ":".join(str(loadable_path(path)) for path in preloaded)
        if self._plan.no_gpu:
            variables["CUDA_VISIBLE_DEVICES"] = ""
        if language == "C":
            variables |= _search_path(self.octaves_blas.parent)
        return self._running.enter_context(closing(Program(command, variables, self._scratch)))


def _search_path(*folders: Path) -> dict[str, str]:
    entries = [*map(str, folders), os.environ.get("LD_LIBRARY_PATH")]
    return {"LD_LIBRARY_PATH": os.pathsep.join(filter(None, entries))}
