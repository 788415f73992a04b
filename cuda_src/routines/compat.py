"""Writes the Fortran and CBLAS functions of libblasgpu_compat.so, which forward to the core."""

from collections.abc import Iterator

from routines.c_types import ELEMENT, NOTICE, declarations
from routines.model import Flag, Parameter, Routine, Scalar, Size
from routines.table import ROUTINES

# The type of a result, and its value if the call fails. An index stays within the vector.
RESULTS = {
    "s": ("float", "NAN"),
    "d": ("double", "NAN"),
    "c": ("float _Complex", "CMPLXF(NAN, NAN)"),
    "z": ("double _Complex", "CMPLX(NAN, NAN)"),
    "i": ("int64_t", "0"),
}


def function(
    routine: Routine, head: str, arguments: list[str], report: str, ending: str = ""
) -> str:
    """Returns a function that calls the core. `ending` hands on a result, which is in `value`."""
    result = routine.result
    call = ", ".join(["NULL", *arguments, *(["&value"] if result else [])])
    body = [f"if (blasgpu_{routine.name}({call}) != BLASGPU_SUCCESS) {report};"]
    if result:
        body = ["{} value = {};".format(*RESULTS[result.type]), *body, f"{ending};"]
    return "\n    ".join([f"BLASGPU_API {head} {{", *body]) + "\n}\n"


def inputs_of(routine: Routine) -> list[Parameter]:
    return [parameter for parameter in routine.parameters if parameter != routine.result]


def by_reference(parameter: Parameter) -> list[tuple[str, str]]:
    """Returns its Fortran parameters in C, each with the argument that the core gets for it."""
    name = parameter.name
    if isinstance(parameter, Flag):
        return [(f"const char *{name}", f"to_{parameter.kind}(*{name})")]
    if isinstance(parameter, Size):
        return [(f"const int *{name}", f"*{name}")]
    if isinstance(parameter, Scalar):
        element = ELEMENT[parameter.type]
        return [(f"const {element} *{name}", name if element == "void" else f"*{name}")]
    stride = by_reference(Size(parameter.stride)) if parameter.stride else []
    return [(declarations(parameter)[0], name), *stride]


def fortran_functions(routine: Routine, name: str) -> Iterator[str]:
    inputs = inputs_of(routine)
    # Fortran is column-major. omatcopy alone takes a layout, as it does in OpenBLAS.
    layout = ["BLASGPU_COL_MAJOR"] if routine.family.level > 1 and "omatcopy" not in name else []
    inputs = inputs[len(layout) :]
    pairs = [pair for parameter in inputs for pair in by_reference(parameter)]
    declared = ", ".join(declaration for declaration, _ in pairs)
    arguments = [*layout, *(argument for _, argument in pairs)]
    letters = sum(isinstance(parameter, Flag) for parameter in inputs)
    # The caller's xerbla may declare the name as CHARACTER*6.
    report = f'report_to_fortran("{name.upper():6}", {1 + len(layout)}, {letters})'

    result = routine.result
    if not result:
        yield function(routine, f"void {name}_({declared})", arguments, report)
        return
    kind, value = RESULTS[result.type][0], "value"
    if result.type == "i":
        kind, value = "int", "to_fortran_index(value, *n, *incx)"
    yield function(routine, f"{kind} {name}_({declared})", arguments, report, f"return {value}")
    subroutine = f"void {name}sub_({declared}, {kind} *result)"
    yield function(routine, subroutine, arguments, report, f"*result = {value}")


def cblas_function(routine: Routine, name: str) -> str:
    declared = ", ".join(d for p in inputs_of(routine) for d in declarations(p, "int"))
    arguments = [argument for argument in routine.argument_names() if argument != "result"]
    result = routine.result
    kind, ending = "void", ""
    if result and result.type in "cz":
        name, declared = f"{name}_sub", f"{declared}, void *result"
        ending = "memcpy(result, &value, sizeof value)"
    elif result:
        kind, ending = "size_t" if result.type == "i" else ELEMENT[result.type], "return value"
    report = f'report_to_cblas("cblas_{name}")'
    return function(routine, f"{kind} cblas_{name}({declared})", arguments, report, ending)


def files() -> dict[str, str]:
    parts = [
        f"/* {NOTICE} */",
        *(f"#include <{header}.h>" for header in ("complex", "math", "string")),
        '#include "compat/failures.h"',
        '#include "compat/fortran.h"\n',
    ]
    for routine in ROUTINES:
        # OpenBLAS and MKL had gemmtr first, as gemmt.
        older = [routine.name.removesuffix("r")] if routine.family.name == "gemmtr" else []
        for name in (routine.name, *older):
            parts += [*fortran_functions(routine, name), cblas_function(routine, name)]
    return {"compat/routines.c": "\n".join(parts)}
