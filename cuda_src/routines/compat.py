"""Writes the drop-in library's Fortran and CBLAS functions that only pass a call to the core.

Those are all but the products, which compat_choices.py writes.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from routines.c_types import ELEMENT, NOTICE, declarations
from routines.model import Flag, Parameter, Routine, Scalar, Size
from routines.table import ROUTINES

RESULTS = {
    "s": "float",
    "d": "double",
    "c": "float _Complex",
    "z": "double _Complex",
    "i": "int64_t",
}


class Function(NamedTuple):
    """`ending` hands on a result, which is in `value`."""

    routine: Routine
    name: str
    returned: str
    declared: str
    arguments: list[str]
    signature: str
    ending: str = ""
    letters: int = 0

    def text(self) -> str:
        result = self.routine.result
        call = ", ".join(["attempt.context", *self.arguments, *(["&value"] if result else [])])
        core = f"CORE(blasgpu_{self.routine.name})({call})"
        other = forwarded("attempt.other", self.returned, self.declared, self.letters)
        body = [
            self.signature,
            f'Attempt attempt = {{.name = "{self.name}", .signature = &signature}};',
            f"while (must_try_again(&attempt, {core}, true)) continue;",
            f"if (attempt.other) return {other};",
        ]
        if result:
            body = [f"{RESULTS[result.type]} value = 0;", *body, f"{self.ending};"]
        head = f"static {self.returned} serve_{self.name}({self.declared})"
        return definition(head, body) + f"SERVED_BY({self.name}, SIMPLE, serve_{self.name});\n"


def forwarded(function: str, returned: str, declared: str, letters: int) -> str:
    """The same call of another library's function. Fortran also gets the length of each letter."""
    passed = ", ".join(re.findall(r"(\w+)(?:,|$)", declared))
    return (
        f"(({returned} (*)({declared}{', size_t' * letters})){function})({passed}{', 1' * letters})"
    )


def definition(head: str, body: list[str]) -> str:
    return "\n    ".join([f"{head} {{", *body]) + "\n}\n"


def source(system_headers: list[str], headers: list[str], parts: Iterable[str]) -> str:
    includes = [f"#include <{name}.h>" for name in system_headers]
    includes += [f'#include "compat/{name}.h"' for name in headers]
    return "\n".join([f"/* {NOTICE} */", *includes, "", *parts])


def is_product(routine: Routine) -> bool:
    return routine.family.level == 3 and routine.family.name != "omatcopy"


def signature_of(routine: Routine, name: str, inputs: list[Parameter], skipped: int) -> str:
    """Defines the Signature of compat/failures.h."""
    is_fortran = not name.startswith("cblas_")

    def kinds(parameter: Parameter) -> str:
        if isinstance(parameter, Flag | Size):
            return "L" if is_fortran and isinstance(parameter, Flag) else "I"
        return "-" if isinstance(parameter, Scalar) or not parameter.stride else "-I"

    # The caller's xerbla may declare the name as CHARACTER*6.
    label = f"{name.upper():6}" if is_fortran else name
    fields = f'"{label}", {skipped}, "{"".join(map(kinds, inputs))}", {int(is_product(routine))}'
    return f"static const Signature signature = {{{fields}}};"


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


def fortran_functions(routine: Routine, name: str) -> Iterator[Function]:
    inputs = inputs_of(routine)
    # Fortran is column-major. omatcopy alone takes a layout, as it does in OpenBLAS.
    layout = ["BLASGPU_COL_MAJOR"] if routine.family.level > 1 and "omatcopy" not in name else []
    inputs = inputs[len(layout) :]
    pairs = [pair for parameter in inputs for pair in by_reference(parameter)]
    declared = ", ".join(declaration for declaration, _ in pairs)
    arguments = [*layout, *(argument for _, argument in pairs)]
    signature = signature_of(routine, name, inputs, 1 + len(layout))
    letters = sum(isinstance(parameter, Flag) for parameter in inputs)

    result = routine.result
    if not result:
        yield Function(routine, f"{name}_", "void", declared, arguments, signature, letters=letters)
        return
    kind, value = RESULTS[result.type], "value"
    if result.type == "i":
        kind, value = "int", "to_fortran_index(value, *n, *incx)"
    yield Function(routine, f"{name}_", kind, declared, arguments, signature, f"return {value}")
    declared += f", {kind} *result"
    yield Function(
        routine, f"{name}sub_", "void", declared, arguments, signature, f"*result = {value}"
    )


def cblas_function(routine: Routine, name: str) -> Function:
    declared = ", ".join(d for p in inputs_of(routine) for d in declarations(p, "int"))
    arguments = [argument for argument in routine.argument_names() if argument != "result"]
    result = routine.result
    kind, ending = "void", ""
    if result and result.type in "cz":
        name, declared = f"{name}_sub", f"{declared}, void *result"
        ending = "memcpy(result, &value, sizeof value)"
    elif result:
        kind, ending = "size_t" if result.type == "i" else ELEMENT[result.type], "return value"
    signature = signature_of(routine, f"cblas_{name}", inputs_of(routine), skipped=1)
    return Function(routine, f"cblas_{name}", kind, declared, arguments, signature, ending)


def functions() -> Iterator[Function]:
    for routine in ROUTINES:
        if not is_product(routine):
            yield from fortran_functions(routine, routine.name)
            yield cblas_function(routine, routine.name)


def files() -> dict[str, str]:
    headers = ["string"], ["attempt", "fortran", "routes"]
    return {"compat/routines.c": source(*headers, map(Function.text, functions()))}
