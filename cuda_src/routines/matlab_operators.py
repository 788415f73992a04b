"""Writes the methods of blasgpu.array that the table of operators names, and their commands.

A class must hold its methods in its own file, so mex/build_gateway.sh puts them into array.m.
"""

import re

from routines.c_types import NOTICE
from routines.operators import OPERATORS, Operator, Takes

# The host's syntax calls these, always with two arguments, so they spare the cost of varargin.
_INFIX = {"plus", "minus", "times", "rdivide", "power"}


def _parameters(op: Operator) -> str:
    return "A, B" if op.inputs == 2 else "A"


def _method(name: str, op: Operator) -> str:
    summary = re.sub(r"\b[xy]\b", lambda found: "A" if found[0] == "x" else "B", op.summary)
    declared = passed = _parameters(op)
    if op.inputs == 2 and name not in _INFIX:
        # The host's own function has other forms, such as max(A), which the gateway explains.
        declared, passed = "varargin", "varargin{:}"
    return f"""
        function C = {name}({declared})
            %{name.upper()} For each element, {summary}.
            %   C = {name}({_parameters(op)}) is a blasgpu.array.
            C = blasgpu.internal.gateway('{name}', {passed});
        end
"""


def _command(name: str, op: Operator) -> str:
    return f"""\
static void command_{name}(const mex_call *call) {{
    command_operator(call, {op.constant}, TYPES_{'ANY' if Takes.COMPLEX in op.takes else 'REAL'});
}}
"""


def _row(name: str, op: Operator) -> str:
    return f'    {{"{name}", command_{name}, {op.inputs}, {op.inputs}, 1, "{_parameters(op)}"}},'


def files() -> dict[str, str]:
    methods = [(op.matlab, op) for op in OPERATORS if op.matlab]
    table = [
        f"/* {NOTICE} */",
        '#include "array/arithmetic.h"\n',
        *(_command(*method) for method in methods),
        "PRIVATE const command operator_commands[] = {",
        *(_row(*method) for method in methods),
        "    {.name = NULL},",
        "};\n",
    ]
    return {
        "operator_table.c": "\n".join(table),
        "operator_methods.txt": "".join(_method(*method) for method in methods),
    }
