"""The `tune` command: measures this GPU and host, and stores the choices that beat the defaults."""

from pyblasgpu._cli.tune.command import add_arguments, run

__all__ = ["add_arguments", "run"]
