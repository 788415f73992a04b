"""The general matrix product in SciPy's convention."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyblasgpu._array.array import Array
from pyblasgpu._array.base import maker, region_of
from pyblasgpu._array.plans import find, keep
from pyblasgpu._array.preparing import prepare_product
from pyblasgpu._core.product import Product, multiply
from pyblasgpu._core.region import Region
from pyblasgpu.blas._arguments import Arguments, any_on_device
from pyblasgpu.blas._device import DeviceCall
from pyblasgpu.blas._flags import COL_MAJOR, CONJ_TRANS, NO_TRANS
from pyblasgpu.blas._plain import is_zero
from pyblasgpu.blas._routine import Routine

_FLAG_TYPES = {int, bool}


def make_gemm(routine: Routine) -> Callable[..., Any]:
    name, dtype = routine.name, routine.dtype

    def gemm(
        _: type,
        /,
        alpha: ArrayLike,
        a: ArrayLike,
        b: ArrayLike,
        beta: ArrayLike = 0.0,
        c: ArrayLike | None = None,
        trans_a: int = 0,
        trans_b: int = 0,
        overwrite_c: int = 0,
    ) -> Any:
        """Returns ``alpha * op(a) @ op(b) + beta * c`` as {dtype} in Fortran order.

        Arrays of any numeric type are converted to {dtype}, and a vector counts as a column.
        The result is an Array if any of them is on the device.

        Args:
            alpha: Scales the product. If it is 0, `a` and `b` are not read.
            a: A matrix, m x k after `trans_a`.
            b: A matrix, k x n after `trans_b`.
            beta: Scales `c`. If it is 0, `c` is not read.
            c: An m x n matrix. The default is zeros.
            trans_a: 0 uses `a` as it is, 1 transposes it, and 2 also conjugates it.
            trans_b: Likewise for `b`.
            overwrite_c: Allows the result to replace `c`, if that is {dtype} in Fortran order.
        """
        flags, scalars = (trans_a, trans_b, overwrite_c), _pointers(routine, alpha, a, beta, c)
        may_repeat = scalars and _FLAG_TYPES.issuperset(map(type, flags))
        if may_repeat and (plan := find(name, a, b, c, flags)):
            return plan(a, b, c, scalars)

        if any_on_device(a, b, c):
            call = DeviceCall(routine, a=a, b=b, c=c)
            result, product = _on_device(call, alpha, a, b, beta, c, *flags)
        else:
            result, product = _on_host(routine, alpha, a, b, beta, c, *flags)
        if may_repeat and (c is None or result is c) and _are_read_in_place(product, a, b, c):
            make = maker(product.d.shape, dtype, a, b, fortran=True)
            layouts = [x.without_memory() for x in (product.a, product.b, product.d)]
            scaled = Product(dtype, layouts[0], layouts[1], layouts[2], alpha=0, beta=0)
            output = None if c is None else "c"
            keep(prepare_product(scaled, (a, b, result), make, name, output), name, a, b, c, flags)
        return result

    return gemm


def _pointers(r: Routine, alpha: Any, a: Any, beta: Any, c: Any) -> tuple[Any, Any] | None:
    """Points at alpha and beta, unless they need more care than a plan takes."""
    is_fetched = type(a) is not Array and Array in (type(alpha), type(beta))
    if is_fetched or (c is None and not is_zero(beta)):
        return None
    at_alpha, at_beta = r.point_at(alpha), r.point_at(beta)
    return (at_alpha, at_beta) if at_alpha and at_beta else None


def _are_read_in_place(product: Product, a: Any, b: Any, c: Any) -> bool:
    for x in (a, b, c):
        if not (
            x is None or type(x) is np.ndarray or (type(x) is Array and not x._form.conjugated)
        ):
            return False
    return product.is_usable() and (product.a.dtype, product.b.dtype) == (a.dtype, b.dtype)


def _on_host(
    r: Routine, alpha: Any, a: Any, b: Any, beta: Any, c: Any, *flags: int
) -> tuple[Any, Product]:
    trans_a, trans_b, overwrite_c = flags
    alpha, beta = r.number("alpha", alpha), r.number("beta", beta, 0.0)
    left, right = _factor(r, "a", a, trans_a), _factor(r, "b", b, trans_b)
    shape, overwrite = _result_shape(r, left, right), r.switch("overwrite_c", overwrite_c)
    given = None if c is None else _checked_c(r, c, shape)
    if given is not None and overwrite and r.can_hold_result(given):
        result = given
    else:
        result = np.empty(shape if given is None else given.shape, r.dtype, order="F")
    product = Product(r.dtype, left, right, Region.of(r.as_matrix("c", result)), alpha)
    if (addend := _addend(beta, given, result)) is not None:
        product = replace(product, beta=beta, c=Region.of(r.as_matrix("c", addend)))
    multiply(r.name, "c" if result is given else None, product)
    return c if result is given and isinstance(c, np.ndarray) else result, product  # a subclass too


def _on_device(
    r: DeviceCall, alpha: Any, a: Any, b: Any, beta: Any, c: Any, *flags: int
) -> tuple[Any, Product]:
    trans_a, trans_b, overwrite_c = flags
    left = _factor(r, "a", r.without_imaginary_part(r.operand("a", a)), trans_a)
    right = _factor(r, "b", r.without_imaginary_part(r.operand("b", b)), trans_b)
    shape, overwrite = _result_shape(r, left, right), r.switch("overwrite_c", overwrite_c)
    at_alpha, at_beta = (
        r.device_scalar(name, x) if any_on_device(x) else r.point_at(r.number(name, x, default))
        for name, x, default in (("alpha", alpha, None), ("beta", beta, 0.0))
    )
    result: Any
    if c is not None:
        _checked_c(r, c, shape)
        result = r.matrix_result("c", c, overwrite)
    elif any_on_device(beta) or r.number("beta", beta, 0.0):
        result = r.new_zeros(shape)
    else:
        result = r.new_array(shape, COL_MAJOR)
    d = region_of(r.as_matrix("c", result))
    product = Product(r.dtype, left, right, d, at_alpha, at_beta, c=d)
    r.run(multiply, r.name, r.name_if_callers("c", c, result), product)
    return result, product


def _factor(r: Arguments, name: str, value: Any, trans: int) -> Region:
    matrix = region_of(r.as_matrix(name, r.array(name, value)))
    flag = r.flag("trans_" + name, trans, "trans")
    if flag == NO_TRANS:
        return matrix
    return (matrix.conj() if flag == CONJ_TRANS else matrix).with_matrices_transposed()


def _result_shape(routine: Arguments, left: Region, right: Region) -> tuple[int, int]:
    (m, k), (rows, n) = left.shape, right.shape
    if k != rows:
        raise routine.error(
            "b",
            f"does not fit: a is {m} x {k} and b is {rows} x {n} after trans_a and trans_b, "
            f"but a's columns ({k}) must match b's rows ({rows})",
        )
    return m, n


def _checked_c(routine: Arguments, c: ArrayLike, shape: tuple[int, int]) -> NDArray[Any]:
    given = routine.array("c", c)
    if routine.as_matrix("c", given).shape != shape:
        raise routine.error("c", f"has shape {given.shape}, but the product has shape {shape}")
    return given


def _addend(beta: complex, c: NDArray[Any] | None, result: NDArray[Any]) -> NDArray[Any] | None:
    """Returns the array that beta scales, or None if that would add nothing."""
    if not beta:
        return None
    if c is not None:
        return c
    largest = float(np.finfo(result.dtype).max)
    if abs(beta.real) <= largest and abs(beta.imag) <= largest:
        return None
    return np.broadcast_to(np.zeros((), result.dtype), result.shape)  # Inf or NaN times 0 is NaN
