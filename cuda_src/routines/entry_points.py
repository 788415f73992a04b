"""Writes the core's copy of the table, and the C entry points, which only forward to `call`."""

from routines.c_types import ELEMENT, NOTICE, TYPE_CONSTANT, prototype
from routines.fused import FUSED, output_of
from routines.model import Array, Either, Extent, Flag, Matrix, Routine, Scalar, Size, Vector
from routines.table import ROUTINES


def _constant(scope: str, name: str) -> str:
    return f"{scope}::k{name.title().replace('_', '')}"


def _array_fields(array: Array, operand: str, names: list[str]) -> list[object]:
    """The fields of a Parameter of base/problems/request.hpp, from `operand` on."""

    def index(name: str | None) -> int:
        return names.index(name) if name in names else -1

    def dimension(extent: Extent | None) -> str:
        if isinstance(extent, Either):
            return f"{{{index(extent.usual)}, {index(extent.other)}, {index(extent.flag)}}}"
        return f"{{{index(extent)}}}"

    fields: list[object] = [f"&Operation::{operand}", array.access != "out", array.access != "in"]
    if isinstance(array, Matrix):
        structure = "triangular" if array.structure == "triangle" else array.structure
        widths = ("kl", "ku") if array.structure == "general" else ("k", "k")
        fields += [dimension(array.rows), dimension(array.cols)]
        fields += [_constant("Storage", array.storage), _constant("Structure", structure)]
        return [*fields, index(array.op), *map(index, widths)]
    fields += [
        dimension(array.length if isinstance(array, Vector) else None),
        *["{}"] * 3,
        -1,
        -1,
        -1,
    ]
    if isinstance(array, Vector):
        return [*fields, array.conjugated, array.forward_only]
    return [*fields, False, False, array.count]


def _parameters(routine: Routine) -> list[str]:
    # The last array that is written is the operation's c, and the others are a, b and d.
    arrays = [p for p in routine.parameters if isinstance(p, Array)]
    output = [array for array in arrays if array.access != "in"][-1]
    operands, scalars = iter("abd"), iter(("alpha", "beta"))
    rows: list[list[object]] = []
    for p in routine.parameters:
        if isinstance(p, Flag | Size):
            rows.append([_constant("Role", p.kind if isinstance(p, Flag) else "size")])
        elif isinstance(p, Scalar):
            rows.append([_constant("Role", next(scalars)), TYPE_CONSTANT[p.type]])
        else:
            operand = "c" if p is output else next(operands)
            fields = _array_fields(p, operand, routine.argument_names())
            role = _constant("Role", type(p).__name__)
            rows.append([role, TYPE_CONSTANT[p.type], *fields])
            if p.stride:
                rows.append(["Role::kStride"])
    texts = (", ".join(str(f).lower() if isinstance(f, bool) else str(f) for f in r) for r in rows)
    names = routine.argument_names()
    return [f'    {{"{name}", {text}}},' for name, text in zip(names, texts, strict=True)]


def _cblas(routine: Routine) -> tuple[str, list[str]]:
    """CBLAS's name, and its result and parameter types, with "Int" for its integer."""
    passed = []
    for p in routine.parameters:
        if isinstance(p, Flag | Size):
            passed.append("int" if isinstance(p, Flag) else "Int")
        elif isinstance(p, Scalar):
            passed.append("void *" if p.type in "cz" else ELEMENT[p.type])
        else:
            passed += ["void *", "Int"] if p.stride else ["void *"]
    name, result = f"cblas_{routine.name}", routine.result
    if not result:
        return name, ["void", *passed]
    if result.type in "cz":
        return name + "_sub", ["void", *passed]
    return name, [ELEMENT[result.type], *passed[:-1]]


def _row(variable: str, step: Routine, whole: Routine) -> list[str]:
    """Defines the core's Routine for one step of an entry point."""
    index = [routine.name for routine in ROUTINES].index(step.name)
    cblas_name, signature = _cblas(step)
    forward = f"cpu::Forward<{', '.join(signature)}>::call"
    by_pointer = any(isinstance(p, Scalar) and p.by_pointer for p in step.parameters)
    return [
        f"  static constexpr Parameter {variable}_parameters[] = {{",
        *_parameters(step),
        "  };",
        f'  static constexpr Routine {variable}{{{index}, "{whole.name}",',
        f'    "ctx {" ".join(whole.argument_names())}",',
        f"    {step.family.level}, Kind::k{step.family.kind}, {TYPE_CONSTANT[step.type]},",
        f'    {variable}_parameters, {len(step.argument_names())}, "{cblas_name}",',
        f"    {{{forward.replace('Int', 'int32_t')}, {forward.replace('Int', 'int64_t')}}},",
        f"    {str(by_pointer).lower()}}};",
    ]


def _length_of_output(routine: Routine) -> str:
    if isinstance(length := output_of(routine).length, Either):
        return f"{length.flag} == BLASGPU_NO_TRANS ? {length.usual} : {length.other}"
    return length


def _entry_point(whole: Routine, steps: list[Routine]) -> list[str]:
    variables = ["first", "second"][: len(steps)]
    arguments = [step.argument_names() for step in steps]
    for of_reduction in arguments[1:]:
        of_reduction[0] = _length_of_output(steps[0])
    passed = [*variables, "ctx", *(f"{{{', '.join(names)}}}" for names in arguments)]
    return [
        "",
        prototype(whole) + " {",
        *(line for row in zip(variables, steps, strict=True) for line in _row(*row, whole)),
        f"  return call(__func__, {', '.join(passed)});",
        "}",
    ]


def files() -> dict[str, str]:
    lines = [
        f"// {NOTICE}",
        '#include "api/table_calls.hpp"',
        '#include "cpu/forward.hpp"',
        "using namespace blasgpu;",
        f"static_assert({len(ROUTINES)} <= kMostRoutines);",
    ]
    entries = [(routine, [routine]) for routine in ROUTINES if routine.family.kind]
    for whole, steps in (*entries, *(entry for fused in FUSED for entry in fused.routines())):
        lines += _entry_point(whole, steps)
    return {"entry_points.cpp": "\n".join(lines) + "\n"}
