"""Makes the operators of Array that go element by element."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from pyblasgpu._array.applying import plan_function
from pyblasgpu._array.base import ArrayBase, Kind
from pyblasgpu._array.copying import check_update, download
from pyblasgpu._array.elementwise import Target
from pyblasgpu._array.intake import as_input, in_one_place
from pyblasgpu._array.operands import looks_like_array
from pyblasgpu._array.plans import find, keep, plans
from pyblasgpu._array.rules import common_shape, rule_for
from pyblasgpu._core.types import can_hold, name_of

_Method: TypeAlias = Callable[[Any, object], Any]


def operators(symbol: str, name: str) -> tuple[_Method, _Method, _Method]:
    """Makes the plain, reflected and in-place methods. Each spells out `find`, to save a call."""
    label, update = f"a {symbol} b", f"a {symbol}= b"
    results, updates = plans[label], plans[update]

    def plain(a: ArrayBase, b: Any) -> Any:
        try:
            plan = results[a._form][b._form if type(b) is type(a) else type(b)]
        except KeyError:
            pass
        else:
            return plan(a, b, None)
        return _binary(type(a), label, name, a, b)

    def reflected(b: ArrayBase, a: Any) -> Any:
        try:
            plan = results[type(a)][b._form]
        except KeyError:
            pass
        else:
            return plan(a, b, None)
        return _binary(type(b), label, name, a, b)

    def in_place(a: ArrayBase, b: Any) -> Any:
        try:
            plan = updates[a._form][b._form if type(b) is type(a) else type(b)]
        except KeyError:
            pass
        else:
            return plan(a, b, a)
        return _binary(type(a), update, name, a, b, is_update=True)

    return plain, reflected, in_place


def comparison(symbol: str, name: str, on_host: Callable[[Any, Any], Any]) -> _Method:
    """What is no array, such as a Fraction, is compared `on_host` with a copy."""
    plain = operators(symbol, name)[0]

    def method(a: ArrayBase, b: Any) -> Any:
        if (answer := plain(a, b)) is NotImplemented and not isinstance(b, str | None):
            return on_host(download(a)[()], b)
        return answer

    return method


def unary(label: str, name: str, a: Kind) -> Kind:
    plan = find(label, a, a)
    result: Kind = plan(a, a, None) if plan else _operate(type(a), label, name, [a])
    return result


def _binary(
    kind: type[ArrayBase], label: str, name: str, a: Any, b: Any, is_update: bool = False
) -> Any:
    other, letter = (b, "b") if isinstance(a, ArrayBase) else (a, "a")
    if not (isinstance(other, int | float | complex | range) or looks_like_array(other)):
        return NotImplemented
    if label == "a * b" and isinstance(other, np.matrix):
        raise TypeError(
            f"{label}: {letter} is a numpy.matrix, for which * is the matrix product: "
            "use @, or numpy.asarray to go element by element"
        )
    return _operate(kind, label, name, [a, b], is_update)


def _operate(
    kind: type[ArrayBase], label: str, name: str, given: list[Any], is_update: bool = False
) -> Any:
    """An operator's first call with given forms, or any call with a host array."""
    named = zip(given, "ab", strict=False)
    inputs = in_one_place([as_input(kind, x, f"{label}: {letter}") for x, letter in named])
    a, b, target = inputs[0], inputs[-1], None
    if is_update:
        check_update(f"{label}: a", given[0])
        target = Target(a, "a", is_first_input=True)
    if not (plan := find(label, a, b)):
        shape, rule = common_shape(label, inputs, "ab"), rule_for(label, name, inputs)
        if is_update and shape != a.shape:
            raise ValueError(f"{label}: a has shape {a.shape}, but the result has shape {shape}")
        if is_update and not can_hold(a.dtype, rule.result):
            held, needed = name_of(a.dtype), name_of(rule.result)
            raise TypeError(f"{label}: a is {held}, which cannot hold a {needed} result")
        plan = keep(plan_function(kind, label, name, rule, inputs, shape, target), label, a, b)
    return plan(a, b, a if is_update else None)
