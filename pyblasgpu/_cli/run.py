"""The `run` command: replaces this process by a program, with the drop-in library preloaded."""

import argparse
import contextlib
import os
import re
import shutil
import signal
import sys
from pathlib import Path

from pyblasgpu._core.info import backend_in_use, info, why_no_backend
from pyblasgpu._core.installation import COMPAT_LIBRARY, PRELOAD_SEPARATORS, loadable_path
from pyblasgpu._core.library import BlasGpuError, lib, text
from pyblasgpu._core.settings import get_setting

# As in a shell.
_CANNOT_EXECUTE = 126
_NOT_FOUND = 127


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("program", nargs=argparse.REMAINDER, help="a program and its arguments")
    parser.usage = "%(prog)s [-h] -- PROGRAM [ARGUMENT ...]"
    parser.epilog = (
        "Large level 3 calls go to blasgpu, and the rest to the program's own BLAS or cuBLAS. "
        "BLASGPU_LOG=1 shows which. Example: pyblasgpu run -- octave script.m"
    )


def run(args: argparse.Namespace) -> int:
    command = args.program[1:] if args.program[:1] == ["--"] else args.program
    if not command or not command[0]:
        raise ValueError("name a program, as in: pyblasgpu run -- octave script.m")
    backend = _checked_backend()
    environment = {**os.environ, "LD_PRELOAD": preload_list(os.environ.get("LD_PRELOAD", ""))}
    if backend == "auto" and shutil.which(command[0]):
        _say_if_no_gpu(environment)
    _undo_locale_coercion(environment)
    _restore_signals()
    try:
        os.execvpe(command[0], command, environment)
    except OSError as error:
        print(f"pyblasgpu run: cannot run {command[0]}: {error.strerror}", file=sys.stderr)
        return _NOT_FOUND if isinstance(error, FileNotFoundError) else _CANNOT_EXECUTE


def preload_list(existing: str) -> str:
    """Ours comes first, or else in the place of a copy that is there already."""
    ours = str(loadable_path(COMPAT_LIBRARY))
    entries = [
        ours if os.path.basename(entry) == COMPAT_LIBRARY.name else entry
        for entry in filter(None, PRELOAD_SEPARATORS.split(existing))
    ]
    return ":".join(entries if ours in entries else [ours, *entries])


def _checked_backend() -> str:
    """The library would end the program too, but perhaps only after hours."""
    try:
        backend = get_setting("backend")
    except ValueError as error:
        raise ValueError(str(error).removeprefix("blasgpu_get_option: ")) from None
    if backend != "auto" and backend_in_use() == "none":
        cause = why_no_backend(info())
        raise BlasGpuError(f"BLASGPU_BACKEND is {backend}, but that back end cannot run: {cause}")
    return backend


def _say_if_no_gpu(environment: dict[str, str]) -> None:
    serving = backend_in_use()
    if warning := lib.blasgpu_take_warning():
        # The library does not repeat this one.
        line = environment["PYBLASGPU_RUN_WARNING"] = text(warning)
    elif serving in ("cuda", "opencl"):
        return
    elif problem := (facts := info())["gpu_problem"]:
        line = f"there is no usable GPU, so the program runs on the CPU: {problem}"
    else:
        raise BlasGpuError(f"BLASGPU_DEVICE cannot be followed: {why_no_backend(facts)}")
    print(f"pyblasgpu run: {line}", file=sys.stderr, flush=True)


def _restore_signals() -> None:
    # An OpenCL driver may have put its handlers on those that the caller ignores.
    for number in signal.valid_signals():
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, signal.SIG_IGN)
    # Python ignores these two, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)


def _undo_locale_coercion(environment: dict[str, str]) -> None:
    """In the C locale, Python sets LC_CTYPE as it starts. The kernel still has the original."""
    with contextlib.suppress(OSError):
        original = re.search(rb"(?:^|\0)LC_CTYPE=([^\0]*)", Path("/proc/self/environ").read_bytes())
        environment.pop("LC_CTYPE", None)
        if original:
            environment["LC_CTYPE"] = os.fsdecode(original[1])
