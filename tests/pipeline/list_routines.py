"""Prints the routines, the solvers and the public functions as C++. Needs cuda_src on the path."""

import re
from pathlib import Path

from routines.fused import FUSED
from routines.model import Either, Flag, Matrix, Scalar, Size, Values
from routines.solvers import SOLVERS
from routines.table import ROUTINES

TYPES = {"s": "F32", "d": "F64", "c": "COMPLEX_F32", "z": "COMPLEX_F64", "i": "I64"}


def extent(given):
    if isinstance(given, Either):
        return f'{{"{given.usual}", "{given.other}", "{given.flag}"}}'
    return f'{{"{given}"}}'


def fields(p):
    if isinstance(p, Flag | Size):
        return [f'"{p.kind}"' if isinstance(p, Flag) else '"size"']
    start = [f'"{type(p).__name__.lower()}"', f"BLASGPU_TYPE_{TYPES[p.type]}"]
    if isinstance(p, Scalar):
        return [*start, '""', str(int(p.by_pointer or p.type in "cz"))]
    start.append(f'"{p.access}"')
    if isinstance(p, Values):
        return [*start, str(p.count)]
    if isinstance(p, Matrix):
        return [*start, "0", extent(p.rows), extent(p.cols), f'"{p.structure}"', f'"{p.storage}"']
    return [*start, "0", extent(p.length)]


def parameters(routine):
    listed = ", ".join(f'{{"{p.name}", {", ".join(fields(p))}}}' for p in routine.parameters)
    return f"constexpr Parameter {routine.name}[] = {{{listed}}};"


def row(routine):
    name, family = routine.name, routine.family
    arguments = ", ".join(f"x[{i}]" for i in range(len(routine.argument_names())))
    return (
        f'{{"{name}", {family.level}, "{family.kind}", BLASGPU_TYPE_{TYPES[routine.type]}, {name}, '
        f"std::size({name}), [](blasgpu_context *ctx, const Argument *x) "
        f"{{ return blasgpu_{name}(ctx, {arguments}); }}}},"
    )


def solver_row(routine):
    name = routine.lapack_name + routine.ending
    arguments = [{"c": "b", "ldc": "ldb"}.get(given, given) for given in routine.arguments]
    passed = ", ".join(f'x.at("{argument}")' for argument in arguments)
    return (
        f'{{"{name}", "{routine.solver.name}", BLASGPU_TYPE_{TYPES[routine.type]}, '
        f'" {" ".join(arguments)} ", " {routine.solver.inputs} ", '
        f"[](blasgpu_context *ctx, const NamedArguments &x) "
        f"{{ return blasgpu_{name}(ctx, {passed}); }}}},"
    )


routines = [routine for routine in ROUTINES if routine.family.kind]
routines += [whole for fused in FUSED for whole, _ in fused.routines()]
print('#include "support/solvers.hpp"', *map(parameters, routines), sep="\n")
print("const std::initializer_list<Routine> kRoutines = {", *map(row, routines), "};", sep="\n")
solvers = [solver_row(routine) for solver in SOLVERS for routine in solver.routines()]
print("const std::initializer_list<Solver> kSolvers = {", *solvers, "};", sep="\n")

headers = (Path(__file__).parents[2] / "cuda_src" / "include").glob("*.h")
declared = re.findall(r"\nBLASGPU_API [^(]*?(\w+)\(", "".join(h.read_text() for h in headers))
names = ", ".join(f'"{name}"' for name in sorted(declared))
print(f"extern const std::initializer_list<const char *> kPublicFunctions = {{{names}}};")
