"""Writes the forwarding functions and the type stubs of pyblasgpu.blas."""

import textwrap

from routines.c_types import NOTICE
from routines.model import Family, Matrix, Routine, Vector
from routines.python_body import Body
from routines.python_docs import docstring
from routines.python_shortcut import constants, shortcut
from routines.scipy_signatures import Argument, is_written, signature
from routines.table import FAMILIES

# The families whose functions are written by hand, with what a routine returns for its type.
_BY_HAND = {"gemm": "{array}", "rotg": "tuple[{number}, {number}]", "rotmg": "{array}"}
_ELEMENTS = {"s": "float32", "d": "float64", "c": "complex64", "z": "complex128", "i": "int64"}
_NUMBERS = {"s": "float", "d": "float", "c": "complex", "z": "complex", "i": "int"}

_FORWARDING_HEAD = f'''"""Forwards each routine's arguments to the core.

{NOTICE}
"""

from collections.abc import Callable
from typing import Any

from numpy.typing import ArrayLike

from pyblasgpu._array.array import Array
from pyblasgpu._core.library import DEFAULT_CONTEXT, check_as
from pyblasgpu._core.recording import recordings
from pyblasgpu.blas._arguments import any_on_device
from pyblasgpu.blas._device import DeviceCall
from pyblasgpu.blas._flags import COL_MAJOR, MIRRORED, UNTURNED
from pyblasgpu.blas._gemm import make_gemm
from pyblasgpu.blas._plain import is_plain_vector, new_beside, plain_gemv
from pyblasgpu.blas._rotations import make_rotg, make_rotmg
from pyblasgpu.blas._routine import Routine, reachable, whole_steps

_ZERO, _ONE = 0, 1  # for `is`, which is the quickest test of a default and cannot raise

'''
_STUBS_HEAD = f"""# {NOTICE}

# An Array refuses to be converted by NumPy, but that makes it look like an ArrayLike.
# mypy: disable-error-code="overload-overlap"

from typing import overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyblasgpu import Array
from pyblasgpu.blas._lookup import find_best_blas_type as find_best_blas_type
from pyblasgpu.blas._lookup import get_blas_funcs as get_blas_funcs

# fmt: off
"""


def forwarding() -> str:
    makers: dict[str, str] = {}  # by their text, since families of one form share one
    rows = []
    for family in FAMILIES:
        routines = list(family.routines())
        if family.name in _BY_HAND:
            maker = "make_" + family.name
        else:
            is_taken = "make_" + family.name in makers.values()
            maker = "make_" + (routines[0].name if is_taken else family.name)
            maker = makers.setdefault(_function(family), maker)
        types = ", ".join(f'"{routine.name}": "{_types(routine)}"' for routine in routines)
        rows += [f"    ({maker}, {{{types}}},", f'     "{family.summary}"),']
    lines = [_FORWARDING_HEAD]
    for text, maker in makers.items():
        lines += [
            f"def {maker}(host: Routine) -> Callable[..., Any]:",
            text,
            "\n    return routine\n\n",
        ]
    lines += [
        "# Each family's maker, its routines with their types, and its summary.",
        "FAMILIES = (",
    ]
    return "\n".join([*lines, *rows, ")\n"])


def _function(family: Family) -> str:
    arguments = signature(family)
    body = Body(family, arguments)
    declared = ", ".join(argument.declaration() for argument in arguments)
    head = f"def routine(_: type, /, {declared}) -> Any:"
    lines = [_wrapped(line, 4) for line in (*constants(family, arguments), head)]
    lines += [
        textwrap.indent(line, " " * 8) for line in docstring(family, arguments, body.default_n)
    ]
    for line in shortcut(family, arguments):
        statement = line.lstrip()
        lines.append(_wrapped(statement, 8 + len(line) - len(statement)))
    return "\n".join(lines + [_wrapped(line, 8) for line in body.lines()])


def stubs() -> str:
    lines = [_STUBS_HEAD]
    for family in FAMILIES:
        arguments = ", ".join(argument.declaration() for argument in signature(family))
        summary = family.summary.split(". ")[0]  # the rest is about C's pointers
        on_device = _device_declarations(signature(family))
        for routine in family.routines():
            if on_device:
                returned = _form(routine).format(number="Array", array="Array")
                head = _wrapped(f"def {routine.name}({on_device}) -> {returned}: ...", 0)
                lines += ["@overload", head, "@overload"]
            lines.append(_wrapped(f"def {routine.name}({arguments}) -> {_returned(routine)}:", 0))
            lines.append(f'    """{summary}."""')
    return "\n".join(lines) + "\n"


def _device_declarations(arguments: list[Argument]) -> str:
    """With an Array for the first array, or "" if there is none."""
    first = next((a for a in arguments if isinstance(a.parameter, Vector | Matrix)), None)
    declared = (f"{a.name}: Array" if a is first else a.declaration() for a in arguments)
    return ", ".join(declared) if first else ""


def _types(routine: Routine) -> str:
    """The letter of the arrays' type, and then that of the result if it is another."""
    arrays = (p.type for p in routine.parameters if isinstance(p, Vector | Matrix))
    element, result = next(arrays, routine.type), routine.result
    return element + (result.type if result and result.type != element else "")


def _form(routine: Routine) -> str:
    forms = ["{number}", "{array}", "tuple[{array}, {array}]"]
    return _BY_HAND.get(routine.family.name) or forms[sum(map(is_written, routine.parameters))]


def _returned(routine: Routine) -> str:
    letter = _types(routine)[-1]
    return _form(routine).format(number=_NUMBERS[letter], array=f"NDArray[np.{_ELEMENTS[letter]}]")


def _wrapped(line: str, indent: int) -> str:
    """Breaks a statement between the arguments of its outermost call."""
    lines, piece = [" " * indent], ""
    for part in line.split(", "):
        piece += part + ", "
        if piece.count("(") - piece.count(")") <= (lines[0].count("(") == 0):
            if len(lines[-1] + piece) > 101:
                lines.append(" " * (indent + 8))
            lines[-1] += piece
            piece = ""
    return "\n".join(map(str.rstrip, lines)).removesuffix(",")
