"""Writes the table of operators for the core: a struct for each row, and a switch among them."""

from routines.operators import OPERATORS, Operator, Types


def _row(op: Operator) -> str:
    second, arguments = ("T y", "x, y") if op.inputs == 2 else ("T", "x")
    return f"""struct {op.name} {{
    static constexpr bool kTakesComplex = {str(op.types is not Types.REAL).lower()};
    template <class T>
    static constexpr auto apply(T x, {second}) {{ return functors::{op.name}({arguments}); }}
}};"""


def _facts(op: Operator) -> str:
    flags = (str(op.types is kind).lower() for kind in (Types.REAL, Types.GIVES_REAL))
    return f'    {{"{op.constant}", {op.inputs}, {", ".join(flags)}}},'


def files() -> dict[str, str]:
    lines = [
        "// Generated from cuda_src/routines/operators.py. Do not edit.",
        "#pragma once",
        '#include "array/functors.hpp"',
        "namespace blasgpu {",
        "struct OperatorFacts { const char *name; int inputs; bool is_real, gives_real; };",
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
