"""Writes the gateway's commands for the operators that have a name in MATLAB."""

from routines.c_types import NOTICE
from routines.operators import OPERATORS, Operator, Takes

# These also reduce, so mex/src/array/ordering.c has their commands.
_WITH_OTHER_FORMS = {"max", "min"}


def _command(op: Operator) -> str:
    takes = "TAKES_COMPLEX" if Takes.COMPLEX in op.takes else "TAKES_REAL"
    return f"""\
static void command_{op.matlab}(const mex_call *call) {{
    command_operator(call, {op.constant}, {takes}, GIVES_{op.gives.name});
}}
"""


def _row(op: Operator) -> str:
    counts = f"{op.inputs}, {op.inputs}, 1"
    return f'    {{"{op.matlab}", command_{op.matlab}, {counts}, AS_ON_THE_HOST}},'


def files() -> dict[str, str]:
    methods = [op for op in OPERATORS if op.matlab and op.matlab not in _WITH_OTHER_FORMS]
    table = [
        f"/* {NOTICE} */",
        '#include "array/arithmetic.h"\n',
        *map(_command, methods),
        "PRIVATE const command operator_commands[] = {",
        *map(_row, methods),
        "    {.name = NULL},",
        "};\n",
    ]
    return {"operator_table.c": "\n".join(table)}
