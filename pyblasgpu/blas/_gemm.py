"""The general matrix product in SciPy's convention."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyblasgpu._array.array import Array, region_of
from pyblasgpu._array.fast_path import remember_update, repeat_update
from pyblasgpu._array.product import multiply
from pyblasgpu._core.descriptor import Descriptor, Product
from pyblasgpu._core.job import Job
from pyblasgpu._core.progress import this_thread
from pyblasgpu._core.region import Region
from pyblasgpu.blas._arguments import Arguments, any_on_device
from pyblasgpu.blas._device import DeviceCall
from pyblasgpu.blas._flags import COL_MAJOR, CONJ_TRANS, NO_TRANS
from pyblasgpu.blas._plain import plain_gemm
from pyblasgpu.blas._routine import Routine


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
        if type(a) is Array and this_thread.watcher is None:
            plain = plain_gemm(routine, alpha, a, b, beta, c, trans_a, trans_b, overwrite_c)
            if plain is not None:
                return plain
        if any_on_device(a, b, c):
            call = DeviceCall(routine, a=a, b=b, c=c)
            return _on_device(call, alpha, a, b, beta, c, trans_a, trans_b, overwrite_c)

        alpha, beta = routine.number("alpha", alpha), routine.number("beta", beta, 0.0)
        left, a_flag = _operation(routine, "a", a, trans_a)
        right, b_flag = _operation(routine, "b", b, trans_b)
        shape = _result_shape(routine, left, right)
        overwrite = routine.switch("overwrite_c", overwrite_c)
        given = None if c is None else _checked_c(routine, c, shape)
        if given is not None and overwrite and routine.can_hold_result(given):
            result = given
        else:
            result = np.empty(shape if given is None else given.shape, dtype, order="F")

        returned = c if result is given and isinstance(c, np.ndarray) else result  # a subclass too
        addend, conjugated = _addend(beta, given, result), a_flag + b_flag
        d = routine.as_matrix("c", result)
        beta = 0 if addend is None else beta
        is_update = addend is None or result is given
        if is_update and repeat_update(name, conjugated, alpha, left, right, beta, d):
            return returned

        regions = Region.of(left), Region.of(right), Region.of(d)
        c_region = None if addend is None else Region.of(routine.as_matrix("c", addend))
        product = Product(dtype, *regions, alpha, beta, c_region, conjugated)
        descriptor = multiply(name, "c" if result is given else None, product)
        if descriptor and is_update:
            remember_update(name, conjugated, left, right, d, descriptor)
        return returned

    return gemm


def _on_device(r: DeviceCall, alpha: Any, a: Any, b: Any, beta: Any, c: Any, *flags: int) -> Array:
    trans_a, trans_b, overwrite_c = flags
    first, second = _readable_factors(r, a, b)
    left, a_flag = _operation(r, "a", first, trans_a)
    right, b_flag = _operation(r, "b", second, trans_b)
    shape, overwrite = _result_shape(r, left, right), r.switch("overwrite_c", overwrite_c)
    scalars = [
        r.device_scalar(name, x) if any_on_device(x) else r.point_at(r.number(name, x, default))
        for name, x, default in (("alpha", alpha, None), ("beta", beta, 0.0))
    ]
    r.layout = COL_MAJOR
    result: Array
    if c is not None:
        _checked_c(r, c, shape)
        result = r.matrix_result("c", c, overwrite)
    elif any_on_device(beta) or r.number("beta", beta, 0.0):
        result = r.new_zeros(shape)
    else:
        result = r.new_array(shape, COL_MAJOR)

    regions = map(region_of, (left, right, r.as_matrix("c", result)))
    x, y, d = (region.view((1, *region.shape), (0, *region.strides)) for region in regions)
    descriptor = Descriptor(Product(r.dtype, x, y, d, c=d, conjugated=a_flag + b_flag))
    descriptor.pointer.alpha, descriptor.pointer.beta = scalars
    job = Job(r.name, r.name_if_callers("c", c, result), descriptor.work)
    r.run(job.run, job.call, descriptor, True)
    return result


def _readable_factors(r: DeviceCall, a: Any, b: Any) -> tuple[Any, Any]:
    """One array is converted once, so that the core can tell a product with its own transpose."""
    first = r.in_whole_steps(r.matrix("a", a))
    if b is a:
        return first, first
    are_matrices = type(a) is type(b) is Array and a.ndim == b.ndim == 2
    if are_matrices and region_of(a).is_transpose_of(region_of(b)):
        return first, first.T
    return first, r.in_whole_steps(r.matrix("b", b))


def _operation(routine: Arguments, name: str, value: Any, flag: int) -> tuple[NDArray[Any], str]:
    """Returns a factor, with its name if its conjugate is meant and else with ""."""
    matrix = routine.as_matrix(name, routine.array(name, value))
    flag = routine.flag("trans_" + name, flag, "trans")
    conjugated = flag == CONJ_TRANS and matrix.dtype.kind == "c"
    return matrix if flag == NO_TRANS else matrix.T, name if conjugated else ""


def _result_shape(routine: Arguments, left: NDArray[Any], right: NDArray[Any]) -> tuple[int, int]:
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
