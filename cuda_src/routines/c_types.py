"""How the table's parameters are declared in C."""

import textwrap

from routines.model import Flag, Parameter, Routine, Scalar, Size

NOTICE = "Generated from cuda_src/routines/table.py. Do not edit."
ELEMENT = {"s": "float", "d": "double", "c": "void", "z": "void", "i": "int64_t"}
_TYPES = {"s": "F32", "d": "F64", "c": "COMPLEX_F32", "z": "COMPLEX_F64", "i": "I64"}
TYPE_CONSTANT = {letter: f"BLASGPU_TYPE_{name}" for letter, name in _TYPES.items()}


def declarations(parameter: Parameter, integer: str = "int64_t") -> list[str]:
    """Returns its C parameter, and its increment or leading dimension if it has one."""
    name = parameter.name
    if isinstance(parameter, Flag):
        kind = "transpose" if parameter.kind.startswith("trans") else parameter.kind
        return [f"blasgpu_{kind} {name}"]
    if isinstance(parameter, Size):
        return [f"{integer} {name}"]
    element = ELEMENT[parameter.type]
    if isinstance(parameter, Scalar):
        by_pointer = parameter.by_pointer or element == "void"
        return [f"const {element} *{name}" if by_pointer else f"{element} {name}"]
    pointer = f"{'const ' if parameter.access == 'in' else ''}{element} *{name}"
    return [pointer, f"{integer} {parameter.stride}"] if parameter.stride else [pointer]


def function_head(name: str, parameters: list[str], prefix: str = "") -> str:
    """Returns the head of a function of the C interface, wrapped to 100 columns."""
    unbroken = ", ".join(p.replace(" ", "~") for p in ["blasgpu_context *ctx", *parameters])
    head = f"{prefix}blasgpu_status blasgpu_{name}({unbroken})"
    return textwrap.fill(head, 98, subsequent_indent="    ").replace("~", " ")


def prototype(routine: Routine, prefix: str = "") -> str:
    parameters = [d for p in routine.parameters for d in declarations(p)]
    return function_head(routine.name, parameters, prefix)
