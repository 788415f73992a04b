"""The arguments that each family takes in Python. Those after "|" are optional.

The rows are SciPy's, whose order follows no rule. A family with no row gets one in the same style.
"""

from dataclasses import dataclass

from routines.model import Family, Flag, Matrix, Parameter, Scalar, Size, Vector

_X, _XY = "offx incx", "offx incx offy incy"
_INTO_Y = "incx offx beta y incy offy"
_TRIANGULAR = "lower trans diag overwrite_x"

_ROWS = {
    "rotg": "a b |",
    "rotmg": "d1 d2 x1 y1 |",
    "rot": f"x y c s | n {_XY} overwrite_x overwrite_y",
    "rotm": f"x y param | n {_XY} overwrite_x overwrite_y",
    "swap copy dot dotu dotc": f"x y | n {_XY}",
    "scal": f"a x | n {_X}",
    "csscal": f"a x | n {_X} overwrite_x",
    "axpy": f"x y | n a {_XY}",
    "axpby": f"x y | n a b {_XY}",  # not in SciPy, but it should follow axpy
    "nrm2 asum iamax": f"x | n {_X}",
    "gemv": f"alpha a x | beta y {_XY} trans overwrite_y",
    "gbmv": f"m n kl ku alpha a x | {_INTO_Y} trans overwrite_y",
    "symv hemv": f"alpha a x | beta y {_XY} lower overwrite_y",
    "sbmv hbmv": f"k alpha a x | {_INTO_Y} lower overwrite_y",
    "spmv hpmv": f"n alpha ap x | {_INTO_Y} lower overwrite_y",
    "trmv": f"a x | offx incx {_TRIANGULAR}",
    "trsv": f"a x | incx offx {_TRIANGULAR}",
    "tbmv tbsv": f"k a x | incx offx {_TRIANGULAR}",
    "tpmv tpsv": f"n ap x | incx offx {_TRIANGULAR}",
    "ger geru gerc": "alpha x y | incx incy a overwrite_x overwrite_y overwrite_a",
    "syr her": "alpha x | lower incx offx n a overwrite_a",
    "syr2 her2": "alpha x y | lower incx offx incy offy n a overwrite_a",
    "spr hpr": "n alpha x ap | incx offx lower overwrite_ap",
    "spr2 hpr2": "n alpha x y ap | incx offx incy offy lower overwrite_ap",
    "gemm": "alpha a b | beta c trans_a trans_b overwrite_c",
    "symm hemm": "alpha a b | beta c side lower overwrite_c",
    "syrk herk": "alpha a | beta c trans lower overwrite_c",
    "syr2k her2k": "alpha a b | beta c trans lower overwrite_c",
    "trmm trsm": "alpha a b | side lower trans_a diag overwrite_b",
}
_ROW_OF = {name: row for names, row in _ROWS.items() for name in names.split()}
_FLAG_NAMES = {"uplo": "lower", "transa": "trans_a", "transb": "trans_b"}


@dataclass(frozen=True)
class Argument:
    name: str
    parameter: Parameter  # the one that it is, or whose offset, increment or overwrite_ it is
    role: str  # "" if it is the parameter itself, else "off", "inc" or "overwrite_"
    default: str | None

    def declaration(self) -> str:
        is_integer = self.role or isinstance(self.parameter, Flag | Size)
        annotation = "int" if is_integer else "ArrayLike"
        if self.default is None:
            return f"{self.name}: {annotation}"
        return f"{self.name}: {annotation}{' | None' * (self.default == 'None')} = {self.default}"


def signature(family: Family) -> list[Argument]:
    first = next(family.routines()).name
    row = _ROW_OF.get(first) or _ROW_OF.get(family.name) or _derived_row(family)
    required, optional = (part.split() for part in row.split("|"))
    parameters = {_FLAG_NAMES.get(p.name, p.name): p for p in family.parameters}
    if family.level == 1:  # where alpha and beta are a and b
        parameters |= {p.name[0]: p for p in family.parameters if p.name in ("alpha", "beta")}

    def argument(name: str) -> Argument:
        role = next((r for r in ("off", "inc", "overwrite_") if name.startswith(r)), "")
        parameter = parameters[name.removeprefix(role)]
        default = None if name in required else _default(name, role, parameter)
        return Argument(name, parameter, role, default)

    return [argument(name) for name in required + optional]


def _default(name: str, role: str, parameter: Parameter) -> str:
    if role == "inc" or (role == "overwrite_" and not is_written(parameter)):
        return "1"
    if role or isinstance(parameter, Flag):
        return "0"
    if isinstance(parameter, Scalar):
        return "0.0" if name == "beta" else "1.0"
    return "None"


def is_written(parameter: Parameter) -> bool:
    return isinstance(parameter, Vector | Matrix) and parameter.access != "in"


def _derived_row(family: Family) -> str:
    def named(kind: type[Parameter]) -> list[str]:
        names = (p.name for p in family.parameters if isinstance(p, kind) and p.name != "layout")
        return [_FLAG_NAMES.get(name, name) for name in names]

    arrays = [p for p in family.parameters if isinstance(p, Vector | Matrix)]
    beta = [name for name in named(Scalar) if name == "beta"]
    # An output whose old values do not matter, or need not, may be left out.
    spare = [p.name for p in arrays if p.access == "out" or (beta and is_written(p))]
    is_dense = all(p.storage == "dense" for p in arrays if isinstance(p, Matrix))
    given = [*named(Scalar), *(p.name for p in arrays)]
    required = [] if is_dense else named(Size)
    required += [name for name in given if name not in beta + spare]
    optional = beta + spare + (named(Size) if family.level == 1 else [])
    optional += [role + name for name in named(Vector) for role in ("off", "inc")]
    optional += named(Flag) + ["overwrite_" + p.name for p in arrays if is_written(p)]
    return " ".join([*required, "|", *optional])
