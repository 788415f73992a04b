"""Plans an operation that goes element by element, and what its numbers need at each call."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from pyblasgpu._array.base import ArrayBase, finish_with, has_fortran_order, maker, region_of
from pyblasgpu._array.copying import copy
from pyblasgpu._array.plans import Plan
from pyblasgpu._array.preparing import pointer_of, prepare_simple
from pyblasgpu._array.rules import Rule, is_python_number
from pyblasgpu._core import bfloat16
from pyblasgpu._core.calls import map_call
from pyblasgpu._core.library import lib
from pyblasgpu._core.strides import Shape
from pyblasgpu._core.types import BOOL, DType, is_integral, kind_of, sum_type
from pyblasgpu._core.usable import core_can_write

_DIVIDING_WHOLLY = (lib.BLASGPU_FLOOR_DIVIDE, lib.BLASGPU_REMAINDER)


class Target(NamedTuple):
    """An array that the caller has given for the result."""

    array: Any
    name: str  # in errors
    is_first_input: bool = False  # at every call of the plan


def plan_elementwise(
    label: str, rule: Rule, inputs: Sequence[Any], shape: Shape, target: Target | None
) -> Plan:
    """The plan of three inputs takes the first as a fourth argument."""
    if target and not _can_take(target.array, rule.result):
        return through_temporary(label, plan_elementwise(label, rule, inputs, shape, None))
    make, out, output = None, None, None
    if target:
        out, output = None if target.is_first_input else target.array, target.name
    else:  # it lies where the Arrays do, in Fortran order if all inputs of its shape have it
        orders = [has_fortran_order(x) for x in inputs if getattr(x, "shape", None) == shape]
        make = maker(shape, rule.result, *inputs, fortran=all(orders or [False]))

    def prepare(operator: int, *operands: Any) -> Plan:
        return prepare_simple(map_call, operator, operands, label, make, out, output)

    samples = [x if is_array(x) else _sample(x, rule) for x in inputs]
    plan = prepare(rule.operator, *samples)
    if len(inputs) == 3:
        plan = _with_third_input(plan)
    if all(map(is_array, inputs)):
        return plan
    if is_integral(rule.work) and any(map(_is_python_integer, inputs)):
        is_test = rule.result == BOOL
        beyond = [x if is_array(x) else 0.0 for x in inputs]
        plan = _in_range(
            label, rule.work, plan, prepare(rule.operator, *beyond) if is_test else None
        )
    if rule.operator == lib.BLASGPU_POWER and is_array(inputs[0]):
        square = prepare(lib.BLASGPU_MULTIPLY, inputs[0], inputs[0])
        root = None if is_integral(rule.work) else prepare(lib.BLASGPU_SQUARE_ROOT, inputs[0])
        return _with_usual_powers(label, plan, square, root)
    has_steps = rule.result == BOOL or rule.operator in _DIVIDING_WHOLLY
    if has_steps and sum_type(rule.work) != rule.work:
        return _with_halves(plan, rule.work)
    return plan


def is_array(x: object) -> bool:
    return isinstance(x, np.ndarray | ArrayBase)


def through_temporary(label: str, plan: Plan) -> Plan:
    def and_copy(a: Any, b: Any, out: Any, *rest: Any) -> Any:
        result = plan(a, b, None, *rest)
        if out is None:
            return result
        copy(label, out, result if isinstance(result, ArrayBase) else np.asarray(result))
        return out

    return and_copy


def _can_take(out: Any, result: DType) -> bool:
    """The type of `out` decides how the core works, but NumPy converts only at the end."""
    kind = kind_of(result)
    is_alike = out.dtype == result or (kind in "fc" and kind_of(out.dtype) == kind)
    return is_alike and core_can_write(region_of(out))


def _is_python_integer(x: object) -> bool:
    return is_python_number(x) and not isinstance(x, bool)


def _sample(number: Any, rule: Rule) -> Any:
    """Has the type in which the core is to get the number. That rounds it for a float result."""
    if is_integral(rule.result):
        return sum_type(rule.work).type(0)
    return 0j if np.iscomplexobj(number) else 0.0


def _with_third_input(plan: Plan) -> Plan:
    def of_three(a: Any, b: Any, out: Any, first: Any) -> Any:
        try:
            return plan(a, b, out, (pointer_of(first),))
        finally:
            finish_with(first)

    return of_three


def _in_range(label: str, dtype: DType, plan: Plan, test_of_floats: Plan | None) -> Plan:
    """An integer that does not fit is an error, but in a test it acts as an infinity would."""

    def checked(a: Any, b: Any, *rest: Any) -> Any:
        try:
            return plan(a, b, *rest)
        except OverflowError:
            limits = np.iinfo(dtype)
            beyond = [x for x in (a, b) if isinstance(x, int) and not limits.min <= x <= limits.max]
            if not test_of_floats:
                raise OverflowError(f"{label}: {beyond[0]} does not fit {dtype}") from None
        infinity = math.inf if beyond[0] > 0 else -math.inf
        return test_of_floats(*(infinity if x is beyond[0] else x for x in (a, b)), *rest)

    return checked


def _with_usual_powers(label: str, plan: Plan, square: Plan, root: Plan | None) -> Plan:
    """A square and a root cost far less than a general power. Integers have no `root`."""

    def power(a: Any, b: Any, out: Any) -> Any:
        if b == 2:
            return square(a, a, out)
        if root and b == 0.5:
            return root(a, a, out)
        if not root and b < 0:
            raise ValueError(f"{label}: an integer has no power of {b}: use a float")
        return plan(a, b, out)

    return power


def _with_halves(plan: Plan, dtype: DType) -> Plan:
    """Rounds a number to a half type, which C lacks, where its last bits decide the result."""
    rounded: Callable[[Any], Any] = bfloat16.nearest if bfloat16.is_bfloat16(dtype) else np.float16

    def with_rounded(a: Any, b: Any, out: Any) -> Any:
        return plan(a if is_array(a) else rounded(a), b if is_array(b) else rounded(b), out)

    return with_rounded
