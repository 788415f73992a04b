"""Steps of iterative solvers that update a vector and reduce it in one pass."""

from typing import Any, overload

from pyblasgpu._array.array import Array
from pyblasgpu._array.base import is_writable, region_of
from pyblasgpu._core.memory import pointer_to
from pyblasgpu._core.recording import recordings
from pyblasgpu._core.types import DType, name_of
from pyblasgpu._interop.reading import is_lazy, is_lent
from pyblasgpu.blas._arguments import DTYPES, Arguments, Operand, any_on_device
from pyblasgpu.blas._device import DeviceCall
from pyblasgpu.blas._flags import NO_TRANS
from pyblasgpu.blas._plain import is_plain_vector, new_beside, plain_layout
from pyblasgpu.blas._routine import Routine

_Routines = dict[DType, Routine]


def _routines(name: str, parameters: str, results: str) -> _Routines:
    routines = {}
    for letter, result in zip(DTYPES, results, strict=True):
        routine = routines[DTYPES[letter]] = Routine(name, letter + result, letter + name)
        routine.parameters = tuple(parameters.split())
    return routines


_AXPY_DOT = _routines("axpy_dot", "alpha x y z out", "sdcz")
_AXPY_NRM2 = _routines("axpy_nrm2", "alpha x y out", "sdsd")
_GEMV_DOT = _routines("gemv_dot", "alpha a x beta y z out", "sdcz")


@overload
def axpy_dot(
    alpha: object, x: object, y: Array, z: object = None, *, out: None = None
) -> Array: ...
@overload
def axpy_dot(alpha: object, x: object, y: object, z: object = None, *, out: Any = None) -> Any: ...
def axpy_dot(alpha: Any, x: Any, y: Any, z: Any = None, *, out: Any = None) -> Any:
    """Does ``y += alpha * x``, and returns ``vdot(z, y)`` of the new `y`.

    Args:
        alpha: A number, or a device array of one element, which is read on the device.
        x: A vector of the length of `y`. It is converted to the type of `y`.
        y: A vector of float32, float64, complex64 or complex128, on the host or the device.
        z: Like `x`. The default is `y`, which gives the square of its norm.
        out: An array of one element, of the type of `y`, that receives the result.

    Returns:
        `out` if it is given, else an Array of no dimensions if any vector is on the device, else a
        NumPy scalar.
    """
    if z is None:
        z = y
    r = _plain_routine(_AXPY_DOT, y)
    if r and _is_like(x, y) and _is_like(z, y):
        at_alpha, result = r.point_at(alpha), _plain_result(r, out, y)
        if at_alpha and result is not None:
            r.call(
                y._form.shape[0],
                at_alpha,
                x._pointer,
                1,
                y._pointer,
                1,
                z._pointer,
                1,
                result._pointer,
            )
            return result
    step = _Step(_AXPY_DOT, y, out, x=x, z=z)
    at_x, at_z = step.vector("x", x, step.length), step.vector("z", z, step.length)
    return step.run(step.length, step.scalar("alpha", alpha), *at_x, *step.at_y, *at_z)


@overload
def axpy_nrm2(alpha: object, x: object, y: Array, *, out: None = None) -> Array: ...
@overload
def axpy_nrm2(alpha: object, x: object, y: object, *, out: Any = None) -> Any: ...
def axpy_nrm2(alpha: Any, x: Any, y: Any, *, out: Any = None) -> Any:
    """Does ``y += alpha * x``, and returns the Euclidean norm of the new `y`, safe from overflow.

    The arguments and the result are as for `axpy_dot`, but the result and `out` are always real.
    """
    r = _plain_routine(_AXPY_NRM2, y)
    if r and _is_like(x, y):
        at_alpha, result = r.point_at(alpha), _plain_result(r, out, y)
        if at_alpha and result is not None:
            r.call(y._form.shape[0], at_alpha, x._pointer, 1, y._pointer, 1, result._pointer)
            return result
    step = _Step(_AXPY_NRM2, y, out, x=x)
    at_x = step.vector("x", x, step.length)
    return step.run(step.length, step.scalar("alpha", alpha), *at_x, *step.at_y)


@overload
def gemv_dot(
    alpha: object,
    a: object,
    x: object,
    beta: object,
    y: Array,
    z: object = None,
    *,
    out: None = None,
) -> Array: ...
@overload
def gemv_dot(
    alpha: object,
    a: object,
    x: object,
    beta: object,
    y: object,
    z: object = None,
    *,
    out: Any = None,
) -> Any: ...
def gemv_dot(
    alpha: Any, a: Any, x: Any, beta: Any, y: Any, z: Any = None, *, out: Any = None
) -> Any:
    """Does ``y[:] = alpha * (a @ x) + beta * y``, and returns ``vdot(z, y)`` of the new `y`.

    The other arguments and the result are as for `axpy_dot`.

    Args:
        a: A matrix, with a row for each element of `y` and a column for each of `x`.
        beta: Like `alpha`. If it is 0, the old values of `y` are not read.
        z: A vector of the length of `y`. The default is `x`, which needs a square `a`.
    """
    r, paired = _plain_routine(_GEMV_DOT, y), x if z is None else z
    if r and (stored := plain_layout(a, r.dtype)) and _is_like(paired, y):
        (layout, leading), (m, n) = stored, a._form.shape
        at_alpha, at_beta = r.point_at(alpha), r.point_at(beta)
        result = _plain_result(r, out, y)
        fits = m == y._form.shape[0] and is_plain_vector(x, (n,), r.dtype)
        if fits and at_alpha and at_beta and result is not None:
            vectors = x._pointer, 1, at_beta, y._pointer, 1, paired._pointer, 1, result._pointer
            r.call(layout, NO_TRANS, m, n, at_alpha, a._pointer, leading, *vectors)
            return result
    step = _Step(_GEMV_DOT, y, out, a=a, x=x, z=z)
    matrix = step.matrix("a", a)
    m, n = matrix.shape
    at_x = step.vector("x", x, n, "as a has that many columns")
    if z is None and m != n:
        raise step.r.error("z", f"must be given, as a is {m} x {n} and so x cannot serve")
    at_z = at_x if z is None else step.vector("z", z, m)
    layout, at_a = step.r.in_either_layout(matrix)
    at_alpha, at_beta = step.scalar("alpha", alpha), step.scalar("beta", beta)
    return step.run(layout, NO_TRANS, m, n, at_alpha, *at_a, *at_x, at_beta, *step.at_y, *at_z)


def _plain_routine(routines: _Routines, y: Any) -> Routine | None:
    """Returns the routine for `y`, if that is an Array which it can update as it is."""
    if type(y) is Array and y._form.is_plain_vector and y._form.writable and not recordings:
        return routines.get(y._form.dtype)
    return None


def _is_like(x: Any, y: Array) -> bool:
    return (type(x) is Array and x._form is y._form) or is_plain_vector(x, y.shape, y.dtype)


def _plain_result(r: Routine, out: Any, y: Array) -> Array | None:
    if out is None:
        return new_beside(y, (), r.result_dtype)
    if type(out) is Array and out._form.is_plain and out._form.writable:
        return out if out._form.dtype is r.result_dtype and not out._form.shape else None
    return None


class _Step:
    """Reads the arguments of any call. Nothing is written before `run`."""

    def __init__(self, routines: _Routines, y: Any, out: Any, **inputs: Any) -> None:
        reader = routines[DTYPES["d"]]
        target = _output(reader, "y", y)
        if target.dtype not in routines:
            fault = f"is {name_of(target.dtype)}, but must be float32, float64, complex64 or "
            raise reader.error("y", fault + "complex128", TypeError)
        self.r = r = routines[target.dtype]
        self._out, self._result = out, None if out is None else _output(r, "out", out)
        if any_on_device(target, self._result, *inputs.values()):
            self.r = DeviceCall(r, y=target, **inputs, out=self._result)
        self._copies: list[Operand] = []  # a pointer does not keep its memory
        if self._result is not None:
            self._check_result(self._result)
        if target.ndim != 1:
            raise r.error("y", f"has shape {target.shape}, but must be a vector")
        if not _is_evenly_spaced(target):
            fault = "but must have a nonzero multiple of its item size"
            raise r.error("y", f"has a stride of {target.strides[0]} bytes, {fault}")
        self.length, self.at_y = target.shape[0], self._passed(target)

    def _check_result(self, out: Operand) -> None:
        if out.size != 1:
            raise self.r.error("out", f"has shape {out.shape}, but must have one element")
        if out.dtype != self.r.result_dtype:
            fault = f"is {name_of(out.dtype)}, but must be {self.r.result_dtype}"
            raise self.r.error("out", fault, TypeError)

    def scalar(self, name: str, value: Any) -> Any:
        pointer = self.r.scalar(name, value)
        if not isinstance(value, float | int):
            self._input(name, value)
        return pointer

    def vector(self, name: str, value: Any, length: int, reason: str = "as y has") -> Any:
        x = self._input(name, value)
        if x.shape != (length,):
            raise self.r.error(name, f"has shape {x.shape}, but must have ({length},), {reason}")
        if x.dtype != self.r.dtype or not _is_evenly_spaced(x):
            x = self.r.flattened(name, x)
            self._copies.append(x)
        return self._passed(x)

    def matrix(self, name: str, value: Any) -> Any:
        a = self._input(name, value)
        if a.ndim != 2 or a.shape[0] != self.length:
            fault = f"but must be a matrix with a row for each of y's {self.length} elements"
            raise self.r.error(name, f"has shape {a.shape}, {fault}")
        return self.r.matrix(name, a)

    def run(self, *arguments: Any) -> Any:
        if self._result is not None:
            self.r.call(*arguments, _lowest(self._result))
            return self._out
        result = self.r.compute(*arguments)
        return result if type(result) is Array else self.r.result_dtype.type(result)

    def _input(self, name: str, value: Any) -> Operand:
        x = self.r.operand(name, value)
        if x.dtype.kind == "c" and not self.r.is_complex:
            raise self.r.error(name, f"is complex, but y is {self.r.dtype}", TypeError)
        return x

    def _passed(self, x: Any) -> tuple[Any, int]:
        """The pointer and the increment."""
        step = x.strides[0] // x.dtype.itemsize if x.shape[0] > 1 else 1
        return self.r.address(x, 0) if step == 1 else _lowest(x), step


def _output(r: Arguments, name: str, value: Any) -> Operand:
    # Anything else would be copied by the conversion, and the result lost with the copy.
    if not is_lent(value):
        fault = f"must be a NumPy or device array, not {type(value).__name__}"
        raise r.error(name, fault, TypeError)
    array = r.operand(name, value)
    if (
        not is_writable(value if isinstance(value, Array) else array)
        or is_lazy(value, "conj")
        or is_lazy(value, "neg")
    ):
        raise r.error(name, "is read-only")
    return array


def _is_evenly_spaced(x: Operand) -> bool:
    (length,), (stride,) = x.shape, x.strides
    return length < 2 or (stride != 0 and stride % x.dtype.itemsize == 0)


def _lowest(x: Operand) -> Any:
    return pointer_to(region_of(x).span()[0])
