"""Writes the public declarations of the routines."""

from routines import solvers
from routines.c_types import NOTICE, prototype
from routines.fused import FUSED
from routines.operators import OPERATORS, Takes
from routines.table import FAMILIES

_NOTES = {Takes.REAL: ". Not complex", Takes.ORDERED: ". Not complex", Takes.INTEGER: ". Integers"}


def _opening(contents: str, notice: str) -> list[str]:
    return [
        f"/* The {contents} of blasgpu. Include blasgpu.h, which has their rules.",
        f" * {notice}",
        " *",
        " * SPDX-License-Identifier: Apache-2.0",
        " */",
        "/* clang-format off */",
    ]


def _routines() -> list[str]:
    lines = _opening("routines and operators", NOTICE)
    level = 0
    for family in (family for family in FAMILIES if family.kind):
        if family.level != level:
            level = family.level
            lines += ["", f"/* ---- Level {level} ---- */"]
        lines += ["", f"/* {family.summary}. */"]
        lines += [prototype(routine, "BLASGPU_API ") + ";" for routine in family.routines()]
    lines += ["", "/* ---- With every scalar by pointer, and fused ---- */"]
    for fused in FUSED:
        lines += ["", f"/* {fused.summary}. */"]
        lines += [prototype(routine, "BLASGPU_API ") + ";" for routine, _ in fused.routines()]
    lines += ["", "/* ---- Operators of blasgpu_map, whose inputs are x, y and z ---- */", ""]
    lines += ["typedef enum blasgpu_operator {"]
    for value, op in enumerate(OPERATORS):
        constant = f"{op.constant} = {value}{',' * (value + 1 < len(OPERATORS))}"
        note = _NOTES.get(op.takes, "")
        lines += [f"    {constant:<29}/* {op.summary}{note} */"]
    lines += ["} blasgpu_operator;"]
    return lines


def _solvers() -> list[str]:
    lines = _opening("solvers", solvers.NOTICE)
    for solver in solvers.SOLVERS:
        lines += ["", f"/* {solver.summary}. */"]
        lines += [routine.prototype("BLASGPU_API ") + ";" for routine in solver.routines()]
    return lines


def files() -> dict[str, str]:
    return {
        "cuda_src/include/blasgpu_routines.h": "\n".join(_routines()) + "\n",
        "cuda_src/include/blasgpu_solvers.h": "\n".join(_solvers()) + "\n",
    }
