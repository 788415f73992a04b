"""Writes the public declarations of the routines."""

from routines.c_types import NOTICE, prototype
from routines.fused import FUSED
from routines.operators import OPERATORS, Types
from routines.table import FAMILIES


def files() -> dict[str, str]:
    lines = [
        "/* The routines and operators of blasgpu. Include blasgpu.h, which has their rules.",
        f" * {NOTICE}",
        " *",
        " * SPDX-License-Identifier: Apache-2.0",
        " */",
        "/* clang-format off */",
    ]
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
    lines += ["", "/* ---- Operators of blasgpu_map, on x or on x and y ---- */", ""]
    lines += ["typedef enum blasgpu_operator {"]
    for value, op in enumerate(OPERATORS):
        constant = f"{op.constant} = {value}{',' * (value + 1 < len(OPERATORS))}"
        note = ". For real types" if op.types is Types.REAL else ""
        lines += [f"    {constant:<28}/* {op.summary}{note} */"]
    lines += ["} blasgpu_operator;"]
    return {"cuda_src/include/blasgpu_routines.h": "\n".join(lines) + "\n"}
