"""Writes the drop-in library's functions that choose, call by call, between the core and the
program's own library: the products of level 3, and LAPACK's solvers.

Each has one `choose_` function, and a way into that for each decoration of its name.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from routines.c_types import ELEMENT, declarations
from routines.compat import definition, forwarded, is_product, signature_of, source
from routines.model import REAL_PART, Either, Extent, Flag, Matrix, Parameter, Routine, Scalar, Size
from routines.table import ROUTINES

# By the names in compat/routes.h. PyPI's NumPy is SCIPY_WIDE, and its SciPy is SCIPY.
DECORATIONS = {
    "PLAIN": ("", ""),
    "WIDE": ("", "64_"),
    "SCIPY": ("scipy_", ""),
    "SCIPY_WIDE": ("scipy_", "64_"),
}
WORK_IN_FLOATS = {"s": 1, "d": 2, "c": 4, "z": 8}  # of one multiply-add
BYTES = {"s": 4, "d": 8, "c": 8, "z": 16}


class Solver(NamedTuple):
    parameters: str
    work: str  # about how many multiply-adds, in C. {m} stands for the value of m
    pivots: str = ""  # how many it writes. Any other routine with `ipiv` reads n


SOLVE = "1.0 * {n} * {n} * {nrhs}"
LAPACK = {
    "getrf": Solver(
        "m n a lda ipiv info", "0.5 * {m} * {n} * lesser({m}, {n})", "lesser({m}, {n})"
    ),
    "getrs": Solver("trans n nrhs a lda ipiv b ldb info", SOLVE),
    "gesv": Solver("n nrhs a lda ipiv b ldb info", "({n} / 3.0 + {nrhs}) * {n} * {n}", "{n}"),
    "getri": Solver("n a lda ipiv work lwork info", "2.0 / 3 * {n} * {n} * {n}"),
    "potrf": Solver("uplo n a lda info", "1.0 / 6 * {n} * {n} * {n}"),
    "potrs": Solver("uplo n nrhs a lda b ldb info", SOLVE),
    "posv": Solver("uplo n nrhs a lda b ldb info", "({n} / 6.0 + {nrhs}) * {n} * {n}"),
    "trtrs": Solver("uplo trans diag n nrhs a lda b ldb info", f"0.5 * {SOLVE}"),
    "geqrf": Solver("m n a lda tau work lwork info", "1.0 * {m} * {n} * lesser({m}, {n})"),
    "orgqr": Solver("m n k a lda tau work lwork info", "1.0 * {m} * {n} * {k}"),
}
LAPACK_KINDS = (
    dict.fromkeys(("trans", "uplo", "diag"), "letter")
    | dict.fromkeys(("m", "n", "k", "nrhs"), "size")
    | dict.fromkeys(("lda", "ldb"), "stride")
    | {"lwork": "workspace"}
)


class Argument(NamedTuple):
    name: str
    declaration: str
    value: str  # what the core gets for it
    kind: str = ""  # "letter", "size", "stride" or "workspace"


def integer_argument(name: str, is_fortran: bool, kind: str) -> Argument:
    if is_fortran:
        return Argument(name, f"const void *{name}", f"integer_at(route, {name})", kind)
    return Argument(name, f"int64_t {name}", f"integer(route, {name})", kind)


def arguments_of(parameter: Parameter, is_fortran: bool) -> Iterator[Argument]:
    """Fortran's pointers have no type, so that one signature serves every precision."""
    name = parameter.name
    if isinstance(parameter, Size):
        yield integer_argument(name, is_fortran, "size")
    elif not is_fortran:
        yield Argument(name, declarations(parameter)[0], name)
    elif isinstance(parameter, Flag):
        yield Argument(name, f"const char *{name}", f"to_{parameter.kind}(*{name})", "letter")
    elif isinstance(parameter, Scalar):
        value = f"*(const {ELEMENT[parameter.type]} *){name}" if parameter.type in "sd" else name
        yield Argument(name, f"const void *{name}", value)
    else:
        yield Argument(name, f"{'const ' * (parameter.access == 'in')}void *{name}", name)
    if isinstance(parameter, Matrix):
        yield integer_argument(f"ld{name}", is_fortran, "stride")


def lapack_argument(name: str) -> Argument:
    kind = LAPACK_KINDS.get(name)
    if kind == "letter":
        return Argument(name, f"const char *{name}", f"to_{name}(*{name})", kind)
    if kind:
        return integer_argument(name, is_fortran=True, kind=kind)
    value = {"ipiv": "call.ipiv", "info": "&call.info"}.get(name, name)
    return Argument(name, f"void *{name}", value)


class Choice(NamedTuple):
    name: str  # undecorated
    role: str
    arguments: list[Argument]
    attempt: list[str]  # statements that return if they have dealt with the call, or set `target`

    def decorated_names(self) -> dict[str, str]:
        return {key: prefix + self.name + suffix for key, (prefix, suffix) in DECORATIONS.items()}

    def definitions(self) -> Iterator[str]:
        declared = ", ".join(argument.declaration for argument in self.arguments)
        passed = ", ".join(argument.name for argument in self.arguments)
        forward = [log(self.arguments), forwarding(self.arguments)]
        head = f"__attribute__((noinline)) void choose_{self.name}(const Route *route, {declared})"
        yield definition(head, ["void *target = route->target;", *self.attempt, *forward])

        for decoration, name in self.decorated_names().items():
            fields = f'NULL, "{name}", {self.role}, {decoration}, NULL, NULL'
            yield f"Symbol {name}_symbol = {{{fields}}};"
            route = f"route_of(&{name}_symbol, __builtin_return_address(0))"
            call = f"choose_{self.name}({route}, {passed});"
            yield definition(f"void {name}_checked({declared})", [call])


def log(arguments: list[Argument]) -> str:
    sizes = [argument for argument in arguments if argument.kind in ("size", "workspace")]
    names, values = " ".join(f"{s.name}=%ld" for s in sizes), ", ".join(s.value for s in sizes)
    return f'if (calls_are_logged()) log_forwarding(route, target, "{names}", {values});'


def forwarding(arguments: list[Argument], function: str = "target") -> str:
    declared = ", ".join(argument.declaration for argument in arguments)
    letters = sum(argument.kind == "letter" for argument in arguments)
    return f"{forwarded(function, 'void', declared, letters)};"


def product(routine: Routine, name: str, is_fortran: bool) -> Choice:
    inputs = list(routine.parameters[is_fortran:])  # Fortran has no layout
    arguments = [a for parameter in inputs for a in arguments_of(parameter, is_fortran)]
    value = {argument.name: argument.value for argument in arguments}

    m, n = value.get("m", value["n"]), value["n"]
    k = value.get("k") or f"({value['side']} == BLASGPU_LEFT ? {m} : {n})"
    work = f"{WORK_IN_FLOATS[routine.type]}.0 * {m} * {n} * {k}"
    layout = ["BLASGPU_COL_MAJOR"] if is_fortran else []
    symbol = f"{name}_" if is_fortran else f"cblas_{name}"
    call = ", ".join(["offer.attempt.context", *layout, *value.values()])
    attempt = [
        signature_of(routine, name if is_fortran else symbol, inputs, skipped=1 + is_fortran),
        "Offer offer;",
        f"if (begin_offer(&offer, route, &signature, {work})) {{",
        "    blasgpu_status status;",
        f"    do status = CORE(blasgpu_{routine.name})({call});",
        f"    while (must_offer_again(&offer, status, status && ({needs_output(inputs, value)})));",
        "    if (!(target = offer.attempt.other)) return;",
        "}",
    ]
    return Choice(symbol, "PRODUCT", arguments, attempt)


def needs_output(inputs: list[Parameter], value: dict[str, str]) -> str:
    """Whether the call reads its output's memory: through beta, or as part of an input."""
    beta = next((p for p in inputs if isinstance(p, Scalar) and p.name == "beta"), None)
    if beta is None:
        return "true"
    if beta.type in "sd":
        terms = [f"{value['beta']} != 0"]
    else:
        terms = [f"((const {ELEMENT[REAL_PART[beta.type]]} *)beta)[{i}] != 0" for i in (0, 1)]
    *factors, output = (p for p in inputs if isinstance(p, Matrix))
    for factor in factors:
        spans = f"{span(factor, value)}, {span(output, value)}"
        terms.append(f"spans_meet({spans}, {BYTES[output.type]})")
    return " || ".join(terms)


def span(matrix: Matrix, value: dict[str, str]) -> str:
    def size(extent: Extent) -> str:
        if not isinstance(extent, Either):
            return value[extent]
        usual = "BLASGPU_LEFT" if extent.flag == "side" else "BLASGPU_NO_TRANS"
        return f"({value[extent.flag]} == {usual} ? {value[extent.usual]} : {value[extent.other]})"

    runs = size(matrix.cols)
    if "layout" in value:
        runs = f"layout == BLASGPU_ROW_MAJOR ? {size(matrix.rows)} : {runs}"
    return f"(Span){{{matrix.name}, {runs}, {value[f'ld{matrix.name}']}}}"


def solver(stem: str, letter: str) -> Choice:
    entry = LAPACK[stem]
    name = letter + (stem.replace("org", "ung") if letter in "cz" else stem)
    arguments = [lapack_argument(parameter) for parameter in entry.parameters.split()]
    value = {argument.name: argument.value for argument in arguments}

    # The core checks the rest. These come first, since n pivots are read before it can.
    checks = [f"{argument.value} > 0" for argument in arguments if argument.kind == "size"]
    checks.append(f"{value['lda']} >= {value.get('m', value['n'])}")
    ending = ["return;"]
    if "lwork" in value:
        # The core needs no workspace, but a later call may be the program's own LAPACK's. So that
        # one gets a query or too small an lwork, and says what work[0] must hold in the end.
        checks.append(f"{value.pop('lwork')} >= {value['n']}")
        del value["work"]
        query = "lwork = &(const int64_t){-1}, info = &call.info;"
        ending = [query, forwarding(arguments, "route->target"), *ending]

    count, is_output = entry.pivots.format(**value) or value["n"], int(bool(entry.pivots))
    pivots = f"ipiv, {count}, {is_output}" if "ipiv" in value else "0"
    offered = f"{WORK_IN_FLOATS[letter]} * {entry.work.format(**value)}, (Pivots){{{pivots}}}"
    call = ", ".join(["call.offer.attempt.context", "BLASGPU_COL_MAJOR", *value.values()])
    attempt = [
        "LapackCall call;",
        f"if ({' && '.join(checks)} && begin_lapack_call(&call, route, {offered})) {{",
        f"    while (must_offer_again(&call.offer, CORE(blasgpu_{name})({call}), true)) continue;",
        "    if (!(target = end_lapack_call(&call, info))) {",
        *(f"        {statement}" for statement in ending),
        "    }",
        "}",
    ]
    return Choice(f"{name}_", "LAPACK", arguments, attempt)


def choices() -> Iterator[Choice]:
    for routine in filter(is_product, ROUTINES):
        # OpenBLAS and MKL had gemmtr first, as gemmt.
        older = [routine.name.removesuffix("r")] if routine.family.name == "gemmtr" else []
        for name, is_fortran in itertools.product([routine.name, *older], (True, False)):
            yield product(routine, name, is_fortran)
    yield from itertools.starmap(solver, itertools.product(LAPACK, "sdcz"))


def files() -> dict[str, str]:
    headers = ["environment", "fortran", "lapack", "offer"]
    parts = (part for choice in choices() for part in choice.definitions())
    return {"compat/choices.c": source([], headers, parts)}
