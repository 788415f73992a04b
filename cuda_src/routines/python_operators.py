"""Writes the functions of pyblasgpu that come from the operator table, and their type stubs."""

import textwrap

from routines.c_types import NOTICE
from routines.operators import OPERATORS, Operator, Takes

_OPERATORS = [operator for operator in OPERATORS if operator.python]

_FUNCTIONS_HEAD = f'''"""Forwards each operator's arguments to the core.

{NOTICE}
"""

from typing import Any

from pyblasgpu._array.applying import apply
from pyblasgpu._array.array import Array
'''
_ROWS_HEAD = f'''"""Each function's operator, the kinds of value that it takes, and what it gives.

{NOTICE}
"""

from pyblasgpu._core.library import lib
'''
_KINDS = {Takes.INTEGER: "biu", Takes.REAL: "f", Takes.COMPLEX: "c"}  # in NumPy's letters
_STUBS_HEAD = f"""# {NOTICE}

from typing import Any, TypeVar, overload

from pyblasgpu._array.array import Array

_Out = TypeVar("_Out")

# fmt: off
"""
_DOCSTRING = '''"""{summary}

Args:
    x: A NumPy array, an Array, or a device array of another library.{real}{y}
    out: An array of the result's shape to write into. It may overlap an input.

Returns:
    `out` if it is given, else an Array if an input is a device array, else an ndarray or
    a NumPy scalar. It has the type that NumPy would give.
"""'''


def rows() -> str:
    lines = [_ROWS_HEAD, "ROWS = {"]
    for operator in _OPERATORS:
        kinds = "".join(letters for kind, letters in _KINDS.items() if kind in operator.takes)
        gives = operator.gives.name.lower()
        lines.append(f'    "{operator.python}": (lib.{operator.constant}, "{kinds}", "{gives}"),')
    return "\n".join([*lines, "}\n"])


def functions() -> str:
    lines = [_FUNCTIONS_HEAD]
    for operator in _OPERATORS:
        name, inputs = operator.python, "xy"[: operator.inputs]
        docstring = _DOCSTRING.format(
            summary=_summary(operator),
            real=_restriction(operator.takes),
            y="\n    y: Likewise. The two broadcast and promote as in NumPy." * ("y" in inputs),
        )
        lines += [
            f"\n\ndef {name}({''.join(f'{x}: Any, ' for x in inputs)}out: Any = None) -> Any:",
            textwrap.indent(docstring, "    "),
            f'    return apply(Array, "{name}", out, {", ".join(inputs)})',
            f'\n\n{name}.__module__ = "pyblasgpu"',
        ]
    entries = ", ".join(f'"{operator.python}": {operator.python}' for operator in _OPERATORS)
    return "\n".join([*lines, f"FUNCTIONS = {{{entries}}}\n"])


def stubs() -> str:
    names = sorted(f'    "{operator.python}",' for operator in _OPERATORS)
    lines = [
        _STUBS_HEAD,
        "__all__ = [  # noqa: RUF022 (which would put log2 before log10)",
        *names,
        "]\n",
    ]
    for operator in _OPERATORS:
        name, y = operator.python, ", y: object" * (operator.inputs - 1)
        lines += [
            f"@overload\ndef {name}(x: Array{y}, out: None = None) -> Array: ...",
            f"@overload\ndef {name}(x: object{y}, out: None = None) -> Any: ...",
            f"@overload\ndef {name}(x: object{y}, out: _Out) -> _Out:",
            f'    """{_summary(operator)}"""',
        ]
    return "\n".join(lines) + "\n"


def _restriction(takes: Takes) -> str:
    if takes == Takes.INTEGER:
        return " It must hold integers."
    return "" if Takes.COMPLEX in takes else " It must be real."


def _summary(operator: Operator) -> str:
    return f"Returns, for each element, {operator.summary}."
