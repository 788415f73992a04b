"""Writes the short way that a routine takes for whole Arrays of its own type.

A small call on the GPU takes under 5 us, so level 1 cannot afford even one more Python function.
"""

from collections.abc import Iterator

from routines.model import Family, Scalar, Size, Vector
from routines.scipy_signatures import Argument, is_written

_LEVEL_1 = ("swap", "scal", "copy", "axpy", "axpby", "dot", "dotu", "dotc", "nrm2", "asum")


def constants(family: Family, arguments: list[Argument]) -> list[str]:
    """Statements for the maker, whose variables are quicker to read than attributes."""
    if not _is_level_1(family, arguments):
        return []
    lines = ["dtype = host.dtype"]
    return lines + ["by_value = host.by_value"] * bool(_scalars(arguments))


def shortcut(family: Family, arguments: list[Argument]) -> Iterator[str]:
    if family.name == "gemv":
        yield f"if type(a) is Array and {' and '.join(_from_the_start('xy'))}:"
        yield "    product = plain_gemv(host, alpha, a, x, beta, y, trans, overwrite_y)"
        yield "    if product is not None:"
        yield "        return product"
    elif _is_level_1(family, arguments):
        vectors = [p for p in family.parameters if isinstance(p, Vector)]
        first, *others = _conditions(vectors)
        yield f"if ({first}"
        yield from (f"        and {line}{'):' * (line is others[-1])}" for line in others)
        yield from ("    " + line for line in _calls(family, _scalars(arguments), vectors))


def _is_level_1(family: Family, arguments: list[Argument]) -> bool:
    return family.name in _LEVEL_1 and all(a.role != "overwrite_" for a in arguments)


def _scalars(arguments: list[Argument]) -> dict[str, str]:
    """Python's name for each, by that in the table."""
    return {a.parameter.name: a.name for a in arguments if isinstance(a.parameter, Scalar)}


def _from_the_start(names: str) -> list[str]:
    roles = ("off", "_ZERO"), ("inc", "_ONE")
    return [" is ".join([*(role + name for name in names), usual]) for role, usual in roles]


def _conditions(vectors: list[Vector]) -> list[str]:
    names = "".join(p.name for p in vectors)
    writable = [f"{p.name}._form.writable" for p in vectors if is_written(p)]
    lines = [
        [f"type({name}) is Array" for name in names],
        ["n is None", *_from_the_start(names)],
        ["(form := x._form).is_plain_vector", "form.dtype is dtype", "not recordings"],
        ["(y._form is form or is_plain_vector(y, form.shape, dtype))"] * ("y" in names),
        writable,
    ]
    return [" and ".join(line) for line in lines if line]


def _calls(family: Family, scalars: dict[str, str], vectors: list[Vector]) -> Iterator[str]:
    def passed(prefix: str) -> str:
        forms = {Size: "form.shape[0]", Vector: "{}._pointer, 1", Scalar: prefix + "{}"}
        kept = (p for p in family.parameters if p is not family.result)
        return ", ".join(forms[type(p)].format(scalars.get(p.name, p.name)) for p in kept)

    returned = ", ".join(p.name for p in vectors if is_written(p)) or "result"
    if family.result:
        yield "result = new_beside(x, (), host.result_dtype)"
    direct = [
        "function = host.function",  # Python would first look for a method
        f"status = function(DEFAULT_CONTEXT, {passed('')}"
        f"{', result._pointer' * bool(family.result)})",
        "if status:",
        "    check_as(status, host.name, None)",
        f"return {returned}",
    ]
    if not scalars:
        yield from direct
        return
    yield f"if {' and '.join(f'type({name}) in by_value' for name in scalars.values())}:"
    yield "    try:"
    yield from ("        " + line for line in direct)
    yield "    except OverflowError:  # of an integer scalar, which the long way names"
    yield "        pass"
    yield from (f"at_{name} = host.point_at({name})" for name in scalars.values())
    yield f"if {' and '.join(f'at_{name}' for name in scalars.values())}:"
    yield f"    host.call_with_pointers({passed('at_')})"
    yield f"    return {returned}"
