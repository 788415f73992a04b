"""What a function from the operator table does, such as `exp`, by the rules of NumPy's ufuncs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pyblasgpu._array.base import ArrayBase
from pyblasgpu._array.elementwise import Target, is_array, plan_elementwise, through_temporary
from pyblasgpu._array.intake import as_input, in_one_place
from pyblasgpu._array.operands import as_output, check_output
from pyblasgpu._array.plans import Plan, find, form_key, keep
from pyblasgpu._array.rules import Rule, common_shape, common_type, is_python_number, rule_for
from pyblasgpu._array.subclasses import has_own_rules, subclassed, wrapped
from pyblasgpu._core.library import lib
from pyblasgpu._core.strides import Shape
from pyblasgpu._core.types import BOOL, INT64, DType, name_of

_COMPARISONS = ("equal", "greater", "greater_equal", "less", "less_equal", "not_equal")
_UINT64 = np.dtype(np.uint64)


def apply(kind: type[ArrayBase], name: str, out: Any, *given: Any) -> Any:
    """Calls the function of that name. A result on the device is of that kind."""
    if plan := find(name, given[0], given[-1], out):
        return plan(given[0], given[-1], out)
    if has_own_rules(*given):
        if not hasattr(np, name):
            raise TypeError(f"{name}: an array's class overrides NumPy's functions")
        return getattr(np, name)(*given, out=out)
    named = zip(given, "xy", strict=False)
    inputs = in_one_place([as_input(kind, x, f"{name}: {letter}") for x, letter in named])
    target = None if out is None else as_output(kind, out, name)
    operands = inputs[0], inputs[-1], target
    if not (plan := find(name, *operands)):
        shape, rule = common_shape(name, inputs, "xy"), rule_for(name, name, inputs)
        if target is not None:
            check_output(name, target, shape, rule.result, "result")
        into = None if target is None else Target(target, "out")
        plan = keep(plan_function(kind, name, name, rule, inputs, shape, into), name, *operands)
    result = plan(*operands)
    return wrapped(result, *subclassed(*given)) if out is None else out


def plan_function(
    kind: type[ArrayBase],
    label: str,
    name: str,
    rule: Rule,
    inputs: Sequence[Any],
    shape: Shape,
    target: Target | None,
) -> Plan:
    types = [None if is_python_number(x) else x.dtype for x in inputs]
    if name in _COMPARISONS and set(types) == {INT64, _UINT64}:
        return through_temporary(label, _across_signs(kind, name))
    if name == "nextafter":
        arrays = [x for x in inputs if is_array(x)] + ([target.array] if target else [])
        if rule.result.itemsize == 2:
            raise TypeError(f"{label}: the result would be {name_of(rule.result)}: use float32")
        if any(x.dtype != rule.result for x in arrays):
            return through_temporary(label, _in_one_type(kind, name, rule.result))
    return plan_elementwise(label, rule, inputs, shape, target)


def choose(kind: type[ArrayBase], condition: Any, x: Any, y: Any, out: Any = None) -> Any:
    """NumPy's `where`. An `out` has the shape and type of the result."""
    if plan := find("where", x, y, out, form_key(condition)):
        return plan(x, y, out, condition)
    names = ("condition", "x", "y")
    named = zip((condition, x, y), names, strict=True)
    test, *values = (as_input(kind, value, f"where: {name}") for value, name in named)
    test = test if is_array(test) else np.asarray(bool(test))
    inputs = in_one_place([test if test.dtype == BOOL else test.astype(BOOL), *values])
    key = "where", inputs[1], inputs[2], out, form_key(inputs[0])
    if not (plan := find(*key)):
        shape, dtype = common_shape("where", inputs, names), common_type(*values)
        rule, into = (
            Rule(lib.BLASGPU_SELECT, dtype, dtype),
            None if out is None else Target(out, "a"),
        )
        plan = keep(plan_elementwise("where", rule, inputs, shape, into), *key)
    return plan(inputs[1], inputs[2], out, inputs[0])


def limit(kind: type[ArrayBase], x: Any, least: Any, most: Any, out: Any) -> Any:
    """NumPy's `clip`, with both limits."""
    if plan := find("clip", least, most, out, form_key(x)):
        return plan(least, most, out, x)
    if has_own_rules(x, least, most):
        return np.clip(x, least, most, out=out)
    names, given = ("x", "min", "max"), (x, least, most)
    named = zip(given, names, strict=True)
    first, *limits = (as_input(kind, value, f"clip: {name}") for value, name in named)
    inputs = in_one_place([first if is_array(first) else np.asarray(first), *limits])
    target = None if out is None else as_output(kind, out, "clip")
    key = "clip", inputs[1], inputs[2], target, form_key(inputs[0])
    if not (plan := find(*key)):
        shape = common_shape("clip", inputs, names)
        rule = rule_for("clip", "maximum", inputs)._replace(operator=lib.BLASGPU_CLIP)
        if target is not None:
            check_output("clip", target, shape, rule.result, "result")
        into = None if target is None else Target(target, "out")
        plan = keep(plan_elementwise("clip", rule, inputs, shape, into), *key)
    result = plan(inputs[1], inputs[2], target, inputs[0])
    return wrapped(result, *subclassed(*given)) if out is None else out


def _across_signs(kind: type[ArrayBase], name: str) -> Plan:
    """Compares int64 with uint64 exactly, where the core would round both to doubles."""

    def compare(a: Any, b: Any, _: None) -> Any:
        if not (is_array(a) and is_array(b)):
            if not (is_array(a) or is_array(b)):
                return getattr(np, name)(int(a), int(b))
            return apply(kind, name, None, *(x if is_array(x) else int(x) for x in (a, b)))
        signed, order = (a, (-1, 0)) if a.dtype == INT64 else (b, (0, -1))
        unsigned = apply(kind, name, None, *(x.astype(_UINT64, copy=False) for x in (a, b)))
        return choose(kind, signed < 0, getattr(np, name)(*order), unsigned)

    return compare


def _in_one_type(kind: type[ArrayBase], name: str, dtype: DType) -> Plan:
    """For a result that would be another if the core worked in double precision."""

    def converting(a: Any, b: Any, _: None) -> Any:
        return apply(kind, name, None, *(x.astype(dtype) if is_array(x) else x for x in (a, b)))

    return converting
