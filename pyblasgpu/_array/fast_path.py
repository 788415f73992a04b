"""Repeats a call of a familiar form at little cost.

A small product takes about a microsecond, and checking and describing its operands takes far
longer. So each form of call that the core serves at once keeps its descriptor, in which only the
addresses change.
"""

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from pyblasgpu._array.array import Array
from pyblasgpu._array.epilogue import is_ready, packed_bias
from pyblasgpu._array.form import keep_plan
from pyblasgpu._array.operands import is_writable
from pyblasgpu._core.descriptor import Descriptor
from pyblasgpu._core.job import Job
from pyblasgpu._core.library import DEFAULT_CONTEXT, check_as, lib, quick_ffi
from pyblasgpu._core.memory import HOST
from pyblasgpu._core.progress import this_thread
from pyblasgpu._core.strides import blas_layout
from pyblasgpu._core.types import DType
from pyblasgpu._core.warning import pass_on_warnings

_gemm_ex, _ndarray, _from_buffer = lib.blasgpu_gemm_ex, np.ndarray, quick_ffi.from_buffer

_Locator = Callable[[Any], Any]  # gives a pointer to an array's first element
# The descriptor, its struct, what makes the call if that returns soon, a function that allocates
# the result, and a locator for a, b, the output and any bias.
_Plan = tuple[Descriptor, Any, Any, Any, _Locator, _Locator, _Locator, Any]

# A plan leaves its list while in use, so that no other thread or signal handler can change it.
_plans: dict[object, list[_Plan]] = {}
_PLAIN_TYPES = {np.dtype(code) for code in "efdFD"}
_MOST_WORK_FOR_CPU_ALONE = 2**12  # so little that `auto` never looks for a GPU


def repeat_matmul(
    a: Any, b: Any, out: Any, routine: str = "matmul", bias: Any = None, activation: Any = None
) -> Any:
    """Returns the product, or None if the call needs the general path, as any bad one does."""
    key: object
    is_plain = out is bias is activation is None and type(a) is type(b) is _ndarray
    if is_plain:
        key = a.shape, a.strides, a.dtype, b.shape, b.strides, b.dtype
    else:
        key = _form(a), _form(b), out is None or _form(out), bias is None or _form(bias), activation
    try:
        holder = _plans[key]
        plan = holder.pop()
    except LookupError:
        if not (is_plain and (holder := _plan_for_plain_matrices(key, a, b))):
            return None
        plan = holder.pop()
    descriptor, desc, quick_call, make, locate_a, locate_b, locate_out, locate_bias = plan

    target = out
    if out is None:
        target = make()
    elif not is_writable(out):
        return None
    desc.a, desc.b, desc.d = locate_a(a), locate_b(b), locate_out(target)
    if locate_bias:
        desc.bias = _alive = locate_bias(bias)  # it may own a converted copy

    if quick_call and this_thread.watcher is None:
        if status := quick_call(DEFAULT_CONTEXT, desc):
            check_as(status, routine, None if out is None else "out")
    else:
        job = Job(routine, None if out is None else "out", descriptor.work)
        job.run(job.call, descriptor, True)
    holder.append(plan)
    return target


def _plan_for_plain_matrices(key: object, a: Any, b: Any) -> list[_Plan]:
    """Spares the commonest calls the general path, since a loop may give each a new shape."""
    if a.dtype != b.dtype or a.dtype not in _PLAIN_TYPES:
        return []
    if not (0 < a.ndim <= 2 and 0 < b.ndim <= 2 and a.ndim + b.ndim > 2):
        return []
    (m, k), a_steps = (a.shape, a.strides) if a.ndim == 2 else ((1, *a.shape), (0, *a.strides))
    (rows, n), b_steps = (b.shape, b.strides) if b.ndim == 2 else ((*b.shape, 1), (*b.strides, 0))
    if k != rows or min(*a.shape, *b.shape) < 2:
        return []
    left = blas_layout(m, k, a_steps[0], a_steps[1], a.itemsize)
    right = blas_layout(k, n, b_steps[0], b_steps[1], a.itemsize)
    if not (left and right):
        return []
    descriptor = Descriptor.of_plain_matrices(a.dtype, m, n, k, left, right)
    make = functools.partial(np.empty, a.shape[:-1] + b.shape[1:], a.dtype)
    locators = _locator(a), _locator(b), _from_buffer, None
    return _keep(key, descriptor, _quick_call_on_host(descriptor), make, *locators)


def remember_matmul(
    arguments: tuple[Any, ...],
    compute: DType,
    descriptor: Descriptor,
    make: Callable[[], Any] | None,
    target: Any,
) -> None:
    """Keeps the plan of a call, whose result went to `target`: `out`, or what `make` gave."""
    a, b, out, bias, activation = arguments
    forms = _form(a), _form(b), out is None or _form(out), bias is None or _form(bias)
    if not all(forms):
        return
    is_plain = out is bias is activation is None and type(a) is type(b) is _ndarray
    key = forms[0] + forms[1] if is_plain else (*forms, activation)
    operands = (a, b, target) if bias is None else (a, b, target, bias)
    is_queued = all(isinstance(x, Array) and x._device != HOST for x in operands)
    locators = *map(_locator, (a, b, target)), _bias_locator(bias, compute)
    _keep(
        key, descriptor, _gemm_ex if is_queued else _quick_call_on_host(descriptor), make, *locators
    )


def _quick_call_on_host(descriptor: Descriptor) -> Any:
    if not descriptor.is_short:
        return None
    return _gemm_ex if descriptor.work <= _MOST_WORK_FOR_CPU_ALONE else _gemm_ex_and_warn


def _gemm_ex_and_warn(context: Any, desc: Any) -> int:
    if not (status := _gemm_ex(context, desc)):
        pass_on_warnings()
    return int(status)


def repeat_update(
    routine: str, conjugated: str, alpha: complex, a: Any, b: Any, beta: complex, c: Any
) -> bool:
    """Does c = alpha a b + beta c on ndarrays, or returns False if that needs the general path."""
    if this_thread.watcher is not None:
        return False
    try:
        holder = _plans[_update_key(routine, conjugated, a, b, c)]
        plan = holder.pop()
    except LookupError:
        return False
    descriptor, desc, quick_call, _, locate_a, locate_b, locate_c, _ = plan
    descriptor.set_scalars(alpha, beta)
    desc.a, desc.b = locate_a(a), locate_b(b)
    desc.c = desc.d = locate_c(c)
    check_as(quick_call(DEFAULT_CONTEXT, desc), routine, "c")
    holder.append(plan)
    return True


def remember_update(
    routine: str, conjugated: str, a: Any, b: Any, c: Any, descriptor: Descriptor
) -> None:
    if quick_call := _quick_call_on_host(descriptor):
        key = _update_key(routine, conjugated, a, b, c)
        _keep(key, descriptor, quick_call, None, *map(_locator, (a, b, c)), None)


def _update_key(routine: str, conjugated: str, a: Any, b: Any, c: Any) -> object:
    return routine, conjugated, a.shape, a.strides, a.dtype, b.shape, b.strides, b.dtype, c.strides


def _keep(key: object, descriptor: Descriptor, *rest: Any) -> list[_Plan]:
    plan: Any = (descriptor, descriptor.pointer, *rest)
    return keep_plan(_plans, key, [plan])


def _form(x: Any) -> Any:
    """Everything about an operand that a plan depends on, or () if no plan may serve it."""
    if type(x) is _ndarray:
        return x.shape, x.strides, x.dtype
    return x._form if isinstance(x, Array) and not x._other_stream else ()


def _bias_locator(bias: Any, compute: DType) -> _Locator | None:
    if bias is None:
        return None
    locate = operator.attrgetter("_pointer") if isinstance(bias, Array) else _from_buffer
    if isinstance(bias, Array) and is_ready(bias, compute):
        return locate
    return lambda x: locate(packed_bias(x, compute))


def _locator(x: Any) -> _Locator:
    if isinstance(x, Array):
        return operator.attrgetter("_pointer")
    locate: _Locator = _from_buffer
    if x.flags.c_contiguous:
        return locate
    first = (*[0] * x.ndim, ...)
    return lambda view: locate(view[first])  # several times quicker than view.ctypes.data
