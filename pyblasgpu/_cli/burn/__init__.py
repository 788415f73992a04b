"""The `burn` command: a sustained load in which every result is checked."""

from pyblasgpu._cli.burn.command import add_arguments, run

__all__ = ["add_arguments", "run"]
