"""Makes plans, each of which puts new addresses into the same views and calls the core."""

import collections
import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from pyblasgpu._array.base import ArrayBase, finish_with, note_uses, region_of
from pyblasgpu._array.plans import Plan
from pyblasgpu._core.calls import Call
from pyblasgpu._core.job import Job
from pyblasgpu._core.library import check_as, ffi
from pyblasgpu._core.memory import HOST
from pyblasgpu._core.pool import free_dropped_blocks, large_dropped
from pyblasgpu._core.product import Product
from pyblasgpu._core.progress import this_thread, watchers
from pyblasgpu._core.recording import recordings
from pyblasgpu._core.region import Region
from pyblasgpu._core.types import DType, is_integral
from pyblasgpu._core.warning import pass_on_warnings

_MOST_WORK_FOR_CPU_ALONE = 2**12  # so little that `auto` never looks for a GPU
_FLOAT_POINTERS = {
    "f": "float *",
    "d": "double *",
    "F": "float _Complex *",
    "D": "double _Complex *",
}
_Locator: TypeAlias = Callable[[Any], Any]


def prepare_simple(
    verb: Callable[..., Call],
    operation: int,
    inputs: Sequence[Any],
    routine: str,
    make: Callable[[], Any] | None = None,
    out: Any = None,
    output: str | None = None,
) -> Plan:
    """Plans a `map_call` or a `reduce_call`, into what `make` allocates or an array like `out`.

    With neither, it updates the first input. A NumPy scalar stands for any number, which the core
    then gets in that type. Errors name `routine`, and `output` is the caller's name for an array
    that it gave.
    """
    layouts = list(map(_layout_of, inputs))
    if make or out is not None:
        result = make() if make else out
        layouts.append(region_of(result).without_memory())
    else:
        result = inputs[0]
        layouts.append(layouts[0])
    describe = functools.partial(verb, operation, *layouts)
    plan = prepare(
        describe, (inputs[-2:][0], inputs[-1], result, *inputs[:-2]), make, routine, output
    )
    return giving_scalars(plan, result) if make else plan


def prepare_product(
    product: Product,
    operands: Sequence[Any],
    make: Callable[[], Any] | None,
    routine: str,
    output: str | None,
) -> Plan:
    """Plans a product that the core takes as it is.

    Its regions must be `without_memory`, since the plan keeps them.
    """
    is_queued = isinstance(operands[0], ArrayBase) and all(
        isinstance(x, ArrayBase) and x._form.device != HOST for x in operands
    )
    is_short, work = is_queued or product.is_short, product.work

    def run_as_job(run: Callable[[], int]) -> None:
        job = Job(routine, output, 1)
        job.run(job.call, run, 1, is_short, True)

    def and_warn(*arguments: Any) -> Any:
        result = plan(*arguments)
        pass_on_warnings()
        return result

    describe, job = product.describe, run_as_job if product.is_gemm else None
    plan = prepare(describe, operands, make, routine, output, job, not is_short)
    return plan if is_queued or work <= _MOST_WORK_FOR_CPU_ALONE else and_warn


def prepare(
    describe: Callable[[], Call],
    operands: Sequence[Any],
    make: Any,
    routine: str,
    output: str | None,
    run_as_job: Callable[[Callable[[], int]], None] | None = None,
    is_long: bool = False,
) -> Plan:
    """The first `operands` are like a, b and the output, and each view begins where one does."""
    locate_a, locate_b, locate_out = map(_locator, operands[:3])
    number_a, number_b = map(_number_pointer, operands[:2])
    # A call leaves this queue while in use, so that no other thread or signal handler can change
    # it. A list would give up its memory each time.
    idle: collections.deque[Call] = collections.deque()

    def new_call() -> Call:
        verb, arguments, first, second, result, more, memory = describe()
        first, second = _slot_for(number_a, first), _slot_for(number_b, second)
        return verb, arguments, first, second, result, more, memory

    def on_arrays(a: Any, b: Any, out: Any) -> Any:
        """`on_any`, less what Arrays do not need. A small call has no time to spare."""
        if out is None:
            out = make()
        try:
            call = idle.pop()
        except IndexError:
            call = new_call()
        verb, arguments, first, second, result, _more, _memory = call
        first[0] = a._pointer
        if second is not first:
            second[0] = b._pointer
        if result is not first:
            result[0] = out._pointer
        if recordings:
            note_uses(a, b, out)
        if large_dropped:
            free_dropped_blocks()
        if status := verb(*arguments):
            check_as(status, routine, output)
        idle.append(call)
        return out

    def on_any(a: Any, b: Any, out: Any, pointers: Sequence[Any] | None = None) -> Any:
        if out is None:
            out = make()
        try:
            call = idle.pop()
        except IndexError:
            call = new_call()
        verb, arguments, first, second, result, more, _memory = call
        first[0] = a._pointer if locate_a is None else locate_a(a)
        if second is not first:
            second[0] = b._pointer if locate_b is None else locate_b(b)
        result[0] = out._pointer if locate_out is None else locate_out(out)
        if pointers is not None:
            for slot, pointer in zip(more, pointers, strict=True):
                slot[0] = pointer
        if recordings:
            note_uses(a, b, out)
        if large_dropped:
            free_dropped_blocks()
        if (is_long or (watchers and this_thread.watcher)) and run_as_job:
            run_as_job(functools.partial(verb, *arguments))
        elif status := verb(*arguments):
            check_as(status, routine, output)
        idle.append(call)
        return out

    def and_hand_back(a: Any, b: Any, out: Any, *rest: Any) -> Any:
        try:
            return plan(a, b, out, *rest)
        finally:
            finish_with(a, None if b is a else b, None if out is a else out)

    needs_more = locate_a or locate_b or locate_out or run_as_job or len(operands) > 3
    plan: Plan = on_any if needs_more else on_arrays
    is_lent = any(isinstance(x, ArrayBase) and x._form.other_stream for x in operands)
    return and_hand_back if is_lent else plan


def giving_scalars(plan: Plan, result: object) -> Plan:
    """As in NumPy, a new host result of no dimensions becomes a scalar."""
    if isinstance(result, np.ndarray) and not result.shape:
        return lambda *arguments: plan(*arguments)[()]
    return plan


def pointer_of(x: Any) -> Any:
    locate = _locator(x)
    return locate(x) if locate else x._pointer


def _layout_of(x: Any) -> Region:
    """Describes an input array, or a number, but not where it is."""
    if not isinstance(x, np.ndarray | ArrayBase):
        return Region(0, (), (), _number_type(x), None, True)
    layout = region_of(x).without_memory()
    # In host memory, an Array of no dimensions would count as a number, and be rounded.
    return layout.with_new_axis(-1) if isinstance(x, ArrayBase) and not x.shape else layout


def _number_type(x: Any) -> DType:
    if isinstance(x, np.generic) and (is_integral(x.dtype) or x.dtype.char in _FLOAT_POINTERS):
        return x.dtype
    return np.dtype("D" if np.iscomplexobj(x) else "d")


def _number_pointer(x: Any) -> str | None:
    """The C type of a pointer to such a number, or None for an array."""
    if isinstance(x, np.ndarray | ArrayBase):
        return None
    dtype = _number_type(x)
    if is_integral(dtype):
        return "_Bool *" if dtype.kind == "b" else f"{dtype.name}_t *"
    return _FLOAT_POINTERS[dtype.char]


def _slot_for(number_pointer: str | None, slot: Any) -> Any:
    """A number's view is aimed once, at memory that then takes the number itself."""
    if number_pointer is None:
        return slot
    slot[0] = number = ffi.new(number_pointer)
    return number


def _locator(x: Any) -> _Locator | None:
    """Returns what gives the value for such an operand's slot. An Array has that at hand."""
    if isinstance(x, ArrayBase):
        return None
    if not isinstance(x, np.ndarray):
        return {"c": complex, "f": float}.get(_number_type(x).kind, int)
    locate: _Locator = ffi.from_buffer
    if x.flags.c_contiguous:
        return locate
    first = (*[0] * x.ndim, ...)
    return lambda view: locate(view[first])  # several times quicker than view.ctypes.data
