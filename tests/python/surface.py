"""Lists the public Python surface. `python tests/python/surface.py` records what is new in it."""

import argparse
import importlib
import inspect
import typing
from collections import ChainMap
from pathlib import Path

import numpy as np

import pyblasgpu
from pyblasgpu import _cli

RECORD = Path(__file__).with_name("surface.txt")
_REFUSALS = ("__init__", "__array__")  # which only raise

# Importing a subpackage makes it an attribute of the package, where `listing` finds it.
try:
    importlib.import_module("pyblasgpu.dask")
    _UNAVAILABLE = ()
except ImportError:
    _UNAVAILABLE = ("pyblasgpu.dask.",)


def listing():
    """One line for each promise, so that an addition changes no other line."""
    return {*_of_module(pyblasgpu), *_of_parser("$ pyblasgpu", _cli._parser())}


def recorded():
    """The promises, but for those that need an optional package which is missing."""
    return {line for line in RECORD.read_text().splitlines() if not line.startswith(_UNAVAILABLE)}


def _of_module(module):
    for name in {*module.__all__, *(name for name in dir(module) if not name.startswith("_"))}:
        path, value = f"{module.__name__}.{name}", getattr(module, name)
        if inspect.ismodule(value):
            yield from _of_module(value)
        elif value is getattr(np, name, None):
            yield path
        elif inspect.isclass(value) and value.__name__ != name:
            yield f"{path} is {value.__name__}"
        elif inspect.isclass(value):
            yield from _of_class(path, value)
        elif callable(value):
            yield path + _signature(value)
            yield from _of_result(f"{path}()", typing.get_type_hints(value).get("return"))
        else:
            yield path


def _of_class(path, kind):
    private = [base for base in kind.__mro__[1:] if base.__module__.startswith("pyblasgpu._")]
    yield f"{path} derives from {kind.__mro__[1 + len(private)].__name__}"
    for name, member in ChainMap(*map(vars, (kind, *private))).items():
        is_special = name.startswith("__")
        if (name.startswith("_") and not is_special) or name in _REFUSALS:
            continue
        if inspect.isfunction(member):
            # Python passes an operator's arguments by position, so their names are no promise.
            has_names = not is_special or member.__kwdefaults__
            yield f"{path}.{name}{_signature(member) if has_names else ''}"
        elif isinstance(member, property) or callable(member) or not is_special:
            yield f"{path}.{name}"


def _of_result(path, kind):
    if typing.get_origin(kind) is list:
        yield from _of_result(f"{path}[i]", *typing.get_args(kind))
    elif typing.is_typeddict(kind):
        for key, value in typing.get_type_hints(kind).items():
            yield f"{path}[{key!r}]"
            yield from _of_result(f"{path}[{key!r}]", value)
    else:
        for index, field in enumerate(getattr(kind, "_fields", ())):
            yield f"{path}.{field} is item {index}"


def _signature(function):
    signature = inspect.signature(function)
    parameters = [x.replace(annotation=x.empty) for x in signature.parameters.values()]
    return str(inspect.Signature(parameters))


def _of_parser(path, parser):
    yield path
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, command in action.choices.items():
                yield from _of_parser(f"{path} {name}", command)
        elif not isinstance(action, argparse._HelpAction):
            facts = {"nargs": action.nargs, "default": action.default, "const": action.const}
            facts["required"] = action.required if action.option_strings else None
            given = (f" {k}={v}" for k, v in facts.items() if v not in (None, argparse.SUPPRESS))
            details = "".join(given).replace(" required=False", "")
            for option in action.option_strings or [action.dest.upper()]:
                yield f"{path} {option}{details}"
                yield from (f"{path} {option} takes {choice}" for choice in action.choices or ())


if __name__ == "__main__":
    lines = {*RECORD.read_text().splitlines(), *listing()}
    RECORD.write_text("".join(f"{line}\n" for line in sorted(lines)))
