"""cuBLAS's routines: those that are rows of the table, and those that cublas/composed.h serves."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from routines.c_types import TYPE_CONSTANT
from routines.model import REAL_PART, Flag, Parameter, Routine, Scalar, Size, Values
from routines.table import LAYOUT, ROUTINES

# "INT" stands for int, or for int64_t in a `_64` form.
ELEMENT = {"s": "float", "d": "double", "c": "cuComplex", "z": "cuDoubleComplex", "i": "INT"}
FLAG_TYPES = {
    "trans": "cublasOperation_t",
    "uplo": "cublasFillMode_t",
    "diag": "cublasDiagType_t",
    "side": "cublasSideMode_t",
}
_NOT_IN_CUBLAS = "axpby", "sdsdot", "dsdot", "gemmtr", "omatcopy", "cspmv", "zspmv", "cspr", "zspr"
_WITHOUT_LEGACY_FORM = "csyr", "zsyr"
# Of each type: its name in cudaDataType, and that of its sums.
_PRODUCTS = {
    "s": ("R_32F", "32F"),
    "d": ("R_64F", "64F"),
    "c": ("C_32F", "32F"),
    "z": ("C_64F", "64F"),
    "h": ("R_16F", "16F"),
}


@dataclass(frozen=True)
class Argument:
    declared: str  # its C type, ending in a space or a star
    name: str
    is_scalar: bool = False  # which the legacy form takes by value


@dataclass(frozen=True)
class CoreCall:
    name: str
    level: int
    passed: tuple[str, ...]  # after the context
    scalars: tuple[str, ...]  # those of them that the pointer mode governs
    values: tuple[str, ...]  # the other such, which are results or parameters


@dataclass(frozen=True)
class Function:
    """It is a product, or has a helper in composed.h, or else is its `direct` call."""

    name: str  # after "cublas"
    arguments: tuple[Argument, ...]  # after the handle
    direct: CoreCall | None = None
    helper: str = ""  # its call
    product: str = ""  # the fields of that struct
    is_v2: bool = True  # whether its symbol has that suffix
    has_legacy_form: bool = True


def _arguments(parameter: Parameter) -> list[Argument]:
    name = parameter.name
    if isinstance(parameter, Flag):
        return [Argument(FLAG_TYPES[parameter.kind] + " ", name)]
    if isinstance(parameter, Size):
        return [Argument("INT ", name)]
    element = ELEMENT[parameter.type]
    if isinstance(parameter, Scalar):
        return [Argument(f"const {element} *", name, name != "y1")]
    if name == "b" and not parameter.stride and parameter.access == "in":  # of a complex rotg
        return [Argument(f"{element} *", name, True)]
    pointer = Argument(f"{'const ' * (parameter.access == 'in')}{element} *", name)
    return [pointer, Argument("INT ", parameter.stride)] if parameter.stride else [pointer]


def _passed(routine: Routine) -> Iterator[str]:
    for parameter in routine.parameters:
        if isinstance(parameter, Flag):
            kind, name = parameter.kind, parameter.name
            yield "BLASGPU_COL_MAJOR" if parameter == LAYOUT else f"{kind}_of({name})"
        elif routine.family.name == "nrm2" and parameter.name == "n":
            yield "incx > 0 ? n : 0"
        else:
            yield from (argument.name for argument in _arguments(parameter))


def _direct(routine: Routine) -> Function:
    own = [parameter for parameter in routine.parameters if parameter != LAYOUT]
    scalars = [parameter for parameter in own if isinstance(parameter, Scalar)]
    call = CoreCall(
        f"blasgpu_{routine.name}{'_ex' * any(x.type in 'sd' for x in scalars)}",
        routine.family.level,
        tuple(_passed(routine)),
        tuple(x.name for x in scalars),
        tuple(parameter.name for parameter in own if isinstance(parameter, Values)),
    )
    return Function(
        routine.name.capitalize(),
        tuple(argument for parameter in own for argument in _arguments(parameter)),
        call,
        has_legacy_form=routine.name not in _WITHOUT_LEGACY_FORM,
    )


def _composed(name: str, helper: str, letter: str, arguments: tuple[Argument, ...]) -> Function:
    passed = [TYPE_CONSTANT[letter], *(argument.name for argument in arguments)]
    passed += ["INDEX_TYPE"] * (helper in ("amax", "amin"))
    return Function(name, arguments, helper=f"{helper}(handle, {', '.join(passed)})")


def _parsed(text: str, letter: str) -> tuple[Argument, ...]:
    """Takes C's declarations, in which T is the routine's type and R its real part."""
    names = {
        "T": ELEMENT.get(letter, "struct __half"),
        "R": ELEMENT["d" if letter in "dz" else "s"],
    }
    found = []
    for declaration in text.split(", "):
        *words, name = declaration.replace("*", "* ").split()
        declared = " ".join(names.get(word, word) for word in words) + " "
        found.append(Argument(declared.replace("* ", "*"), name, name in ("alpha", "beta", "s")))
    return tuple(found)


def _products(letter: str | None) -> Iterator[Function]:
    """Without a letter, the forms that name their types."""
    data_type, sums = _PRODUCTS[letter] if letter else ("", "")
    for form in "", "StridedBatched", "Batched":
        is_strided, pointer = form == "StridedBatched", "*const *" if form == "Batched" else "*"
        element = "T" if letter else "void"
        declared, given = {}, {}
        for x in "abc":
            words = [f"{'const ' * (x != 'c')}{element} {pointer}{x}"]
            words += [f"cudaDataType {x}_type"] * (not letter) + [f"INT ld{x}"]
            declared[x] = ", ".join(words + [f"long long stride{x}"] * is_strided)
            own_type = f"CUDA_{data_type}" if letter else f"{x}_type"
            given[x] = f"{{{x}, {own_type}, ld{x}, {f'stride{x}' if is_strided else 0}}}"
        text = (
            "cublasOperation_t transa, cublasOperation_t transb, INT m, INT n, INT k, "
            f"const {element} *alpha, {declared['a']}, {declared['b']}, const {element} *beta, "
            + declared["c"]
            + ", INT count" * bool(form)
            + ", cublasComputeType_t compute_type, cublasGemmAlgo_t algorithm" * (not letter)
        )
        fields = (
            f"transa, transb, m, n, k, alpha, {given['a']}, {given['b']}, beta, {given['c']}, "
            f"{'count' if form else 1}, {int(form == 'Batched')}, "
            + (
                f"CUBLAS_COMPUTE_{sums}, CUBLAS_GEMM_DEFAULT"
                if letter
                else "compute_type_for(compute_type), algorithm"
            )
        )
        is_blas = not form and letter in REAL_PART
        yield Function(
            f"{letter.upper()}gemm{form}" if letter else f"Gemm{form}Ex",
            _parsed(text, letter or "s"),
            product=fields,
            is_v2=is_blas,
            has_legacy_form=is_blas,
        )


def _of_routine(routine: Routine) -> Iterator[Function]:
    family, letter, direct = routine.family.name, routine.type, _direct(routine)
    if family == "gemm":
        yield from _products(letter)
    elif family == "iamax":
        for helper in "amax", "amin":
            yield _composed(direct.name[:2] + helper, helper, letter, direct.arguments)
    elif family == "trmm":
        *first, b, ldb = direct.arguments
        last = replace(b, declared="const " + b.declared), ldb, *_parsed("T *c, INT ldc", letter)
        composed = _composed(direct.name, "trmm", letter, (*first, *last))
        yield replace(composed, direct=direct.direct)  # which serves it in place
    else:
        yield direct


def functions() -> Iterator[Function]:
    for routine in ROUTINES:
        if routine.family.name not in _NOT_IN_CUBLAS and routine.name not in _NOT_IN_CUBLAS:
            yield from _of_routine(routine)
    yield from _products("h")
    yield from _products(None)
    for letter in REAL_PART:
        geam = (
            "cublasOperation_t transa, cublasOperation_t transb, INT m, INT n, const T *alpha, "
            "const T *a, INT lda, const T *beta, const T *b, INT ldb, T *c, INT ldc"
        )
        function = _composed(letter.upper() + "geam", "geam", letter, _parsed(geam, letter))
        yield replace(function, is_v2=False, has_legacy_form=False)
    for letter in "c", "z":
        *vectors, c, s = _parsed(
            "INT n, T *x, INT incx, T *y, INT incy, const R *c, const T *s", letter
        )
        rotation = *vectors, replace(c, is_scalar=True), s
        yield _composed(letter.upper() + "rot", "rot", letter, rotation)
        for stem, hermitian in ("symv", "hemv"), ("syr2", "her2"):
            (twin,) = (x for x in ROUTINES if x.name == letter + hermitian)
            function = _composed(letter.upper() + stem, stem, letter, _direct(twin).arguments)
            yield replace(function, has_legacy_form=False)
