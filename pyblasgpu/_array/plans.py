"""The one fast path: a table from an operation and its operands' forms to a prepared call.

A small call of the core takes about a microsecond, and checking and describing its operands takes
far longer. That work depends only on their forms, so it is done once, into a plan.
"""

import collections
import itertools
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from pyblasgpu._array.base import ArrayBase, is_writable

# `plan(a, b, out)` returns `out`, or a new result for None. A lone input is given twice.
Plan: TypeAlias = Callable[..., Any]

# plans[operation][form of a][form of b]. Three small lookups are quicker than one of a tuple.
plans: dict[str, dict[object, dict[object, Plan]]] = collections.defaultdict(dict)
_MOST_PLANS = 4096
_kept = itertools.count(1)
_ndarray = np.ndarray


def form_key(x: Any) -> object:
    """All that a plan depends on. For a number that is its type, and no other type has plans."""
    if type(x) is _ndarray:
        return x.shape, x.strides, x.dtype
    return x._form if isinstance(x, ArrayBase) else type(x)


def find(operation: str, a: Any, b: Any, out: Any = None, options: object = None) -> Plan | None:
    """`options` is whatever else the plan depends on."""
    try:
        if out is options is None and type(a) is type(b) and isinstance(a, ArrayBase):
            return plans[operation][a._form][b._form]  # the same, with two calls fewer
        return plans[operation][form_key(a)][_inner_key(b, out, options)]
    except KeyError:
        return None


def keep(
    plan: Plan, operation: str, a: Any, b: Any, out: Any = None, options: object = None
) -> Plan:
    if next(_kept) % _MOST_PLANS == 0:  # as in a loop over new shapes
        forget_plans()
    plans[operation].setdefault(form_key(a), {})[_inner_key(b, out, options)] = plan
    return plan


def forget_plans() -> None:
    for table in list(plans.values()):
        table.clear()


def _inner_key(b: Any, out: Any, options: object) -> object:
    if out is options is None:
        return form_key(b)
    if type(b) is type(out) is _ndarray:  # as below, with three calls fewer
        is_output = out.flags.writeable
        return b.shape, b.strides, b.dtype, out.shape, out.strides, out.dtype, is_output, options
    is_output = isinstance(out, (_ndarray, ArrayBase)) and is_writable(out)
    return form_key(b), form_key(out), is_output, options
