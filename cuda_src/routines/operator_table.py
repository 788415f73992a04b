"""Writes the table of operators for the core: a struct for each row, and a switch among them."""

from routines.operators import OPERATORS, Gives, Group, Operator, Takes

_FUNCTORS = ("arithmetic", "complex_elementary", "elementary", "logic", "rounding")


def _facts(op: Operator) -> str:
    flags = [kind in op.takes for kind in (Takes.INTEGER, Takes.REAL, Takes.COMPLEX)]
    flags.append(op.gives is not Gives.SAME)
    listed = ", ".join(str(flag).lower() for flag in flags)
    return f'    {{"{op.constant}", {op.inputs}, {listed}, Group::k{op.group.name.title()}}},'


def _row(op: Operator) -> str:
    names = "xyz"[: op.inputs]
    parameters = ", ".join([*(f"T {name}" for name in names), *["T"] * (3 - op.inputs)])
    return f"""struct {op.name} {{
    static constexpr blasgpu_operator kOperator = {op.constant};
    template <class T>
    static constexpr auto apply({parameters}) {{ return functors::{op.name}({", ".join(names)}); }}
}};"""


def files() -> dict[str, str]:
    lines = [
        "// Generated from cuda_src/routines/operators.py. Do not edit.",
        "#pragma once",
        *(f'#include "array/functors/{name}.hpp"' for name in _FUNCTORS),
        "namespace blasgpu {",
        f"enum class Group {{ {', '.join(f'k{group.name.title()}' for group in Group)} }};",
        "struct OperatorFacts {",
        "    const char *name;",
        "    int inputs;",
        "    bool takes_integers, takes_reals, takes_complex, gives_real;",
        "    Group group;",
        "};",
        "constexpr OperatorFacts kOperators[] = {",
        *map(_facts, OPERATORS),
        "};",
        "namespace operator_rows {",
        *map(_row, OPERATORS),
        "}",
        "template <class Body>",
        "constexpr void with_operator(blasgpu_operator op, Body body) {",
        "    switch (op) {",
        *(
            f"    case {op.constant}: return body(operator_rows::{op.name}{{}});"
            for op in OPERATORS
        ),
        "    }",
        "}",
        "}",
    ]
    return {"operator_table.hpp": "\n".join(lines) + "\n"}
