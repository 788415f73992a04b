"""NumPy's rules for a matrix product, which turn its operands into a plan."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyblasgpu._array.base import ArrayBase, Operand, conjugate_view, finish_with, maker, region_of
from pyblasgpu._array.copying import converted
from pyblasgpu._array.form import check_one_gpu
from pyblasgpu._array.operands import as_operand, as_output, check_output, readable
from pyblasgpu._array.plans import Plan, find, form_key, keep
from pyblasgpu._array.preparing import giving_scalars, pointer_of, prepare_product
from pyblasgpu._array.subclasses import has_own_rules, subclassed, wrapped
from pyblasgpu._core.integers import MOST_WORK_FOR_NUMPY, multiply_any
from pyblasgpu._core.product import Product
from pyblasgpu._core.progress import this_thread
from pyblasgpu._core.region import Region
from pyblasgpu._core.strides import Shape, broadcast_shape
from pyblasgpu._core.types import DType, is_integral, name_of, promote, sum_type
from pyblasgpu._core.usable import core_can_read
from pyblasgpu._interop.reading import is_lazy


def matmul_as(
    kind: type[ArrayBase], a: Any, b: Any, out: Any, bias: Any = None, activation: Any = None
) -> Any:
    """`matmul`, where a result on the device is of that kind."""
    if not (activation is None or (isinstance(activation, str) and activation == "relu")):
        raise ValueError(f"matmul: activation is {activation!r}, but must be None or 'relu'")
    left, right, conjugated = factors(kind, "matmul", a, b)
    is_converted = left is not a or right is not b  # as any subclass is
    if is_converted and has_own_rules(a, b):
        if not (bias is activation is None):
            raise TypeError(
                "matmul: an array's class overrides NumPy's functions, and so allows no bias or "
                "activation: pass its values, from numpy.asarray"
            )
        return np.matmul(a, b, out=out)
    addend = None if bias is None else as_operand(kind, bias, "matmul: bias")
    target = None if out is None else as_output(kind, out, "matmul")
    result = multiply("matmul", left, right, conjugated, target, addend, bool(activation))
    if out is not None:
        return out
    is_on_host = is_converted and not isinstance(result, ArrayBase)
    return wrapped(result, *subclassed(a, b)) if is_on_host else result


def factors(kind: type[ArrayBase], routine: str, a: Any, b: Any) -> tuple[Operand, Operand, str]:
    """Also names those host arrays of "a" and "b" whose conjugates are meant."""
    (left, a_flag), (right, b_flag) = factor(kind, routine, a, "a"), factor(kind, routine, b, "b")
    if isinstance(left, ArrayBase) and isinstance(right, ArrayBase):
        check_one_gpu(routine, left._form, right._form)
    return left, right, a_flag + b_flag


def factor(kind: type[ArrayBase], routine: str, x: Any, name: str) -> tuple[Operand, str]:
    """Reads a lazily conjugated array where it lies. Only an Array can note that in itself."""
    if not is_lazy(x, "conj"):
        return readable(kind, x, f"{routine}: {name}"), ""
    stored = readable(kind, x.conj(), f"{routine}: {name}")
    return (conjugate_view(stored), "") if isinstance(stored, ArrayBase) else (stored, name)


def regions_of(a: Operand, b: Operand, conjugated: str) -> tuple[Region, Region]:
    x, y = region_of(a), region_of(b)
    return x.conj() if "a" in conjugated else x, y.conj() if "b" in conjugated else y


def multiply(
    routine: str,
    a: Operand,
    b: Operand,
    conjugated: str = "",
    out: Operand | None = None,
    bias: Operand | None = None,
    relu: bool = False,
) -> Any:
    is_bare = bias is None and not (conjugated or relu)
    key = routine, a, b, out, None if is_bare else (conjugated, form_key(bias), relu)
    plan = find(*key) or keep(_plan(routine, a, b, conjugated, out, bias, relu), *key)
    return plan(a, b, out) if bias is None else plan(a, b, out, bias)


def product_shape(a: Shape, b: Shape) -> Shape:
    if not (a and b):
        raise ValueError(f"matmul: {'b' if a else 'a'} is a scalar, but must be at least 1-D")
    b_rows = b[-2] if len(b) > 1 else b[0]
    if a[-1] != b_rows:
        raise ValueError(
            f"matmul: a has shape {a} and b has shape {b}, "
            f"but a's columns ({a[-1]}) must match b's rows ({b_rows})"
        )
    batch = broadcast_shape(a[:-2], b[:-2])
    if batch is None:
        raise ValueError(
            f"matmul: a has shape {a} and b has shape {b}, "
            f"but the batches {a[:-2]} and {b[:-2]} do not broadcast"
        )
    return batch + a[-2:-1] + (b[-1:] if len(b) > 1 else ())


def plan_plain(routine: str, a: NDArray[Any], b: NDArray[Any]) -> Plan | None:
    """Plans two packed host matrices of one BLAS type quickly, for a loop over new shapes."""
    dtype = a.dtype
    is_plain = a.ndim == b.ndim == 2 and a.flags.forc and b.flags.forc and a.shape[1] == len(b)
    if not (is_plain and dtype == b.dtype and dtype.isnative and dtype.char in "fdFD"):
        return None
    make = functools.partial(np.empty, (len(a), b.shape[1]), dtype)
    operands = a, b, make()
    left, right, out = [Region(0, x.shape, x.strides, dtype, None, True) for x in operands]
    plan = prepare_product(Product(dtype, left, right, out), operands, make, routine, None)
    return keep(plan, routine, a, b)


def _plan(
    routine: str,
    a: Operand,
    b: Operand,
    conjugated: str,
    out: Operand | None,
    bias: Operand | None,
    relu: bool,
) -> Plan:
    compute, shape = promote(a.dtype, b.dtype), product_shape(a.shape, b.shape)
    dtype = compute
    if bias is not None and is_integral(compute) and bias.dtype.kind != "c":
        dtype = promote(compute, bias.dtype)
    if out is not None:
        check_output(routine, out, shape, dtype)
    _check_epilogue(a.shape, b.shape, dtype, bias, relu)
    make, output = maker(shape, dtype, a, b, bias), None if out is None else "out"
    converts_bias = bias is not None and (
        is_integral(compute) or not core_can_read(region_of(bias))
    )

    def product_of(a: Operand, b: Operand, d: Operand, bias: Operand | None) -> Product:
        added = None if bias is None else region_of(bias)
        return Product(compute, *regions_of(a, b, conjugated), region_of(d), bias=added, relu=relu)

    def with_conversions(a: Any, b: Any, out: Any, bias: Any = None) -> Any:
        if is_for_numpy and not this_thread.watcher:
            return (a @ b)[...]
        d = make() if out is None else out
        try:
            ready = converted(bias, sum_type(dtype)) if converts_bias else bias
            multiply_any(routine, output, product_of(a, b, d, ready))
        finally:
            finish_with(a, b, d, bias)
        return d

    def with_bias(a: Any, b: Any, out: Any, bias: Any) -> Any:
        try:
            return direct(a, b, out, (pointer_of(bias),))
        finally:
            finish_with(bias)

    result = make() if out is None else out
    product = product_of(a, b, result, bias)
    is_plain = type(result) is np.ndarray and out is bias is None and not relu
    is_for_numpy = is_plain and is_integral(compute) and product.work <= MOST_WORK_FOR_NUMPY
    plan: Plan = with_conversions
    if not (is_integral(compute) or converts_bias) and product.is_usable():
        operands = (a, b, result) if bias is None else (a, b, result, bias)
        layouts = product.changed(Region.without_memory, "a", "b", "d", "bias")
        layouts.is_gemm = bias is not None or not _is_level_1_or_2(routine, a, b)
        direct = prepare_product(layouts, operands, make, routine, output)
        plan = direct if bias is None else with_bias
    return giving_scalars(plan, result) if out is None else plan


def _is_level_1_or_2(routine: str, a: Operand, b: Operand) -> bool:
    """Those make no reports of progress."""
    if isinstance(a, ArrayBase) and isinstance(b, ArrayBase):
        return a.ndim + b.ndim <= 3
    return routine == "dot" and a.ndim == b.ndim == 1


def _check_epilogue(a: Shape, b: Shape, dtype: DType, bias: Operand | None, relu: bool) -> None:
    if relu and dtype.kind == "c":
        raise TypeError(f"matmul: activation is 'relu', which a {dtype} product cannot have")
    if bias is None:
        return
    if bias.dtype.kind == "c" and dtype.kind != "c":
        raise TypeError(f"matmul: bias is {bias.dtype}, but the product is {name_of(dtype)}")
    rows, columns = a[-2:-1], b[1:][-1:]
    choices = [columns, (1, *columns), (*rows, 1)] if rows and columns else [rows + columns]
    if bias.shape not in choices:
        allowed = " or ".join(map(str, dict.fromkeys(choices)))
        raise ValueError(f"matmul: bias has shape {bias.shape}, but must have shape {allowed}")
