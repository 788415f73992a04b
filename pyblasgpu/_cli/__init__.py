"""The `pyblasgpu` command. Each subcommand is a module with `add_arguments` and `run`."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from pyblasgpu import _bench
from pyblasgpu._cli import burn, config, describe, mex, run, tune
from pyblasgpu._core.info import VERSION

_COMMANDS = {
    "info": (describe, "show the version, the devices and the back end in use"),
    "config": (config, "print the compiler flags for a C program"),
    "mex": (mex, "build the gateways for Octave or MATLAB"),
    "run": (run, "run an unchanged program with its large BLAS calls on the GPU"),
    "bench": (_bench, "measure speed and error beside cuBLAS or NumPy"),
    "tune": (tune, "measure this GPU and host, and store the best choices"),
    "burn": (burn, "hold the GPU at full load, and check every result"),
}
_KILLED_BY_SIGNAL = 128  # shells add the signal's number to this


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="pyblasgpu", description="BLAS on the GPU.")
    parser.add_argument("--version", action="version", version=f"pyblasgpu {VERSION}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, (module, summary) in _COMMANDS.items():
        description = f"{summary[0].upper()}{summary[1:]}."
        module.add_arguments(commands.add_parser(name, help=summary, description=description))
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(arguments)
    module, _ = _COMMANDS[args.command]
    try:
        status: int = module.run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _KILLED_BY_SIGNAL + signal.SIGINT
    except BrokenPipeError:
        # Otherwise Python would flush into the closed pipe again at exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _KILLED_BY_SIGNAL + signal.SIGPIPE
    except (MemoryError, OSError, RuntimeError, ValueError) as error:
        print(f"pyblasgpu {args.command}: {str(error) or type(error).__name__}", file=sys.stderr)
        return 1
    return status
