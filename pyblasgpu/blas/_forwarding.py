"""Forwards each routine's arguments to the core.

Generated from cuda_src/routines/table.py. Do not edit.
"""

from collections.abc import Callable
from typing import Any

from numpy.typing import ArrayLike

from pyblasgpu._array.array import Array
from pyblasgpu._core.library import DEFAULT_CONTEXT, check_as
from pyblasgpu.blas._arguments import any_on_device
from pyblasgpu.blas._device import DeviceCall
from pyblasgpu.blas._flags import COL_MAJOR, MIRRORED, UNTURNED
from pyblasgpu.blas._gemm import make_gemm
from pyblasgpu.blas._plain import is_plain_vector, new_beside, plain_gemv
from pyblasgpu.blas._rotations import make_rotg, make_rotmg
from pyblasgpu.blas._routine import Routine, reachable, whole_steps

Maker = Callable[[Routine], Callable[..., Any]]
_ZERO, _ONE = 0, 1  # for `is`, which is the quickest test of a default and cannot raise

# fmt: off

def make_rot(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, x: ArrayLike, y: ArrayLike, c: ArrayLike, s: ArrayLike,
            n: int | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1,
            overwrite_x: int = 0, overwrite_y: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `x` and `y`.

        Args:
            x: A vector of n elements.
            y: A vector of n elements.
            c: The real number c.
            s: The real number s.
            n: How many elements to use. The default is all that there are.
            offx: The index in `x` of the lowest element that is used.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            offy: The index in `y` of the lowest element that is used.
            incy: The step between elements of `y`. If it is negative, the highest is first.
            overwrite_x: Allows the result to replace `x`, if that is {dtype} and contiguous.
            overwrite_y: Allows the result to replace `y`, if that is {dtype} and contiguous.
        """
        r = DeviceCall(host, x=x, y=y) if any_on_device(x, y) else host
        overwrite_x = r.switch("overwrite_x", overwrite_x)
        overwrite_y = r.switch("overwrite_y", overwrite_y)
        new_x = r.result("x", x, overwrite_x)
        x_ = r.vector("x", new_x, offx, incx)
        new_y = r.result("y", y, overwrite_y)
        y_ = r.vector("y", new_y, offy, incy)
        n = reachable(x_) if n is None else r.integer("n", n)
        at_x = r.elements("x", x_, n)
        at_y = r.elements("y", y_, n)
        r.call(n, at_x, x_[2], at_y, y_[2], r.number("c", c).real, r.number("s", s).real)
        return new_x, new_y

    return routine


def make_rotm(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, x: ArrayLike, y: ArrayLike, param: ArrayLike, n: int | None = None,
            offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1, overwrite_x: int = 0,
            overwrite_y: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `x` and `y`.

        Args:
            x: A vector of n elements.
            y: A vector of n elements.
            param: 5 values, as the routine that makes them returns them.
            n: How many elements to use. The default is ``(len(x) - offx) // abs(incx)``.
            offx: The index in `x` of the lowest element that is used.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            offy: The index in `y` of the lowest element that is used.
            incy: The step between elements of `y`. If it is negative, the highest is first.
            overwrite_x: Allows the result to replace `x`, if that is {dtype} and contiguous.
            overwrite_y: Allows the result to replace `y`, if that is {dtype} and contiguous.
        """
        r = DeviceCall(host, x=x, y=y, param=param) if any_on_device(x, y, param) else host
        overwrite_x = r.switch("overwrite_x", overwrite_x)
        overwrite_y = r.switch("overwrite_y", overwrite_y)
        new_x = r.result("x", x, overwrite_x)
        x_ = r.vector("x", new_x, offx, incx)
        new_y = r.result("y", y, overwrite_y)
        y_ = r.vector("y", new_y, offy, incy)
        n = whole_steps(x_) if n is None else r.integer("n", n)
        at_x = r.elements("x", x_, n)
        at_y = r.elements("y", y_, n)
        r.call(n, at_x, x_[2], at_y, y_[2], r.fixed("param", param, 5))
        return new_x, new_y

    return routine


def make_swap(host: Routine) -> Callable[..., Any]:
    dtype, packed = host.dtype, (host.dtype.itemsize,)
    def routine(_: type, /, x: ArrayLike, y: ArrayLike, n: int | None = None, offx: int = 0,
            incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `x` and `y`. One that is {dtype}, contiguous and writable is
        updated in place.

        Args:
            x: A vector of n elements.
            y: A vector of n elements.
            n: How many elements to use. The default is ``(len(x) - offx) // abs(incx)``.
            offx: The index in `x` of the lowest element that is used.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            offy: The index in `y` of the lowest element that is used.
            incy: The step between elements of `y`. If it is negative, the highest is first.
        """
        if (type(x) is Array and type(y) is Array
                and n is None and offx is offy is _ZERO and incx is incy is _ONE
                and x._dtype is dtype and x._strides == packed and not x._other_stream
                and (x._form is y._form or is_plain_vector(y, x._shape, dtype))
                and x._writable and y._writable):
            function = host.function
            status = function(DEFAULT_CONTEXT, x._shape[0], x._pointer, 1, y._pointer, 1)
            if status:
                check_as(status, host.name, None)
            return x, y
        r = DeviceCall(host, x=x, y=y) if any_on_device(x, y) else host
        new_x = r.result("x", x, True)
        x_ = r.vector("x", new_x, offx, incx)
        new_y = r.result("y", y, True)
        y_ = r.vector("y", new_y, offy, incy)
        n = whole_steps(x_) if n is None else r.integer("n", n)
        at_x = r.elements("x", x_, n)
        at_y = r.elements("y", y_, n)
        r.call(n, at_x, x_[2], at_y, y_[2])
        return new_x, new_y

    return routine


def make_scal(host: Routine) -> Callable[..., Any]:
    dtype, packed = host.dtype, (host.dtype.itemsize,)
    by_value = host.by_value
    def routine(_: type, /, a: ArrayLike, x: ArrayLike, n: int | None = None, offx: int = 0,
            incx: int = 1) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `x`. One that is {dtype}, contiguous and writable is updated
        in place.

        Args:
            a: The number alpha.
            x: A vector of n elements.
            n: How many elements to use. The default is ``(len(x) - offx) // abs(incx)``.
            offx: The index in `x` of the lowest element that is used.
            incx: The step between elements of `x`. If it is negative, none is used.
        """
        if (type(x) is Array
                and n is None and offx is _ZERO and incx is _ONE
                and x._dtype is dtype and x._strides == packed and not x._other_stream
                and x._writable):
            if type(a) in by_value:
                try:
                    function = host.function
                    status = function(DEFAULT_CONTEXT, x._shape[0], a, x._pointer, 1)
                    if status:
                        check_as(status, host.name, None)
                    return x
                except OverflowError:  # of an integer scalar, which the long way names
                    pass
            at_a = host.point_at(a)
            if at_a:
                host.call_with_pointers(x._shape[0], at_a, x._pointer, 1)
                return x
        r = DeviceCall(host, x=x) if any_on_device(x) else host
        new_x = r.result("x", x, True)
        x_ = r.vector("x", new_x, offx, incx)
        n = whole_steps(x_) if n is None else r.integer("n", n)
        at_x = r.elements("x", x_, n)
        r.call(n, r.scalar("a", a), at_x, x_[2])
        return new_x

    return routine


def make_csscal(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, a: ArrayLike, x: ArrayLike, n: int | None = None, offx: int = 0,
            incx: int = 1, overwrite_x: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `x`.

        Args:
            a: The real number alpha.
            x: A vector of n elements.
            n: How many elements to use. The default is ``(len(x) - offx) // abs(incx)``.
            offx: The index in `x` of the lowest element that is used.
            incx: The step between elements of `x`. If it is negative, none is used.
            overwrite_x: Allows the result to replace `x`, if that is {dtype} and contiguous.
        """
        r = DeviceCall(host, x=x) if any_on_device(x) else host
        overwrite_x = r.switch("overwrite_x", overwrite_x)
        new_x = r.result("x", x, overwrite_x)
        x_ = r.vector("x", new_x, offx, incx)
        n = whole_steps(x_) if n is None else r.integer("n", n)
        at_x = r.elements("x", x_, n)
        r.call(n, r.number("a", a).real, at_x, x_[2])
        return new_x

    return routine


def make_copy(host: Routine) -> Callable[..., Any]:
    dtype, packed = host.dtype, (host.dtype.itemsize,)
    def routine(_: type, /, x: ArrayLike, y: ArrayLike, n: int | None = None, offx: int = 0,
            incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `y`. One that is {dtype}, contiguous and writable is updated
        in place.

        Args:
            x: A vector of n elements.
            y: A vector of n elements.
            n: How many elements to use. The default is ``(len(x) - offx) // abs(incx)``.
            offx: The index in `x` of the lowest element that is used.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            offy: The index in `y` of the lowest element that is used.
            incy: The step between elements of `y`. If it is negative, the highest is first.
        """
        if (type(x) is Array and type(y) is Array
                and n is None and offx is offy is _ZERO and incx is incy is _ONE
                and x._dtype is dtype and x._strides == packed and not x._other_stream
                and (x._form is y._form or is_plain_vector(y, x._shape, dtype))
                and y._writable):
            function = host.function
            status = function(DEFAULT_CONTEXT, x._shape[0], x._pointer, 1, y._pointer, 1)
            if status:
                check_as(status, host.name, None)
            return y
        r = DeviceCall(host, x=x, y=y) if any_on_device(x, y) else host
        x_ = r.vector("x", x, offx, incx)
        new_y = r.result("y", y, True)
        y_ = r.vector("y", new_y, offy, incy)
        n = whole_steps(x_) if n is None else r.integer("n", n)
        at_x = r.elements("x", x_, n)
        at_y = r.elements("y", y_, n)
        r.call(n, at_x, x_[2], at_y, y_[2])
        return new_y

    return routine


def make_axpy(host: Routine) -> Callable[..., Any]:
    dtype, packed = host.dtype, (host.dtype.itemsize,)
    by_value = host.by_value
    def routine(_: type, /, x: ArrayLike, y: ArrayLike, n: int | None = None, a: ArrayLike = 1.0,
            offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `y`. One that is {dtype}, contiguous and writable is updated
        in place.

        Args:
            x: A vector of n elements.
            y: A vector of n elements.
            n: How many elements to use. The default is ``(len(x) - offx) // abs(incx)``.
            a: The number alpha.
            offx: The index in `x` of the lowest element that is used.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            offy: The index in `y` of the lowest element that is used.
            incy: The step between elements of `y`. If it is negative, the highest is first.
        """
        if (type(x) is Array and type(y) is Array
                and n is None and offx is offy is _ZERO and incx is incy is _ONE
                and x._dtype is dtype and x._strides == packed and not x._other_stream
                and (x._form is y._form or is_plain_vector(y, x._shape, dtype))
                and y._writable):
            if type(a) in by_value:
                try:
                    function = host.function
                    status = function(DEFAULT_CONTEXT, x._shape[0], a, x._pointer, 1, y._pointer,
                            1)
                    if status:
                        check_as(status, host.name, None)
                    return y
                except OverflowError:  # of an integer scalar, which the long way names
                    pass
            at_a = host.point_at(a)
            if at_a:
                host.call_with_pointers(x._shape[0], at_a, x._pointer, 1, y._pointer, 1)
                return y
        r = DeviceCall(host, x=x, y=y) if any_on_device(x, y) else host
        x_ = r.vector("x", x, offx, incx)
        new_y = r.result("y", y, True)
        y_ = r.vector("y", new_y, offy, incy)
        n = whole_steps(x_) if n is None else r.integer("n", n)
        at_x = r.elements("x", x_, n)
        at_y = r.elements("y", y_, n)
        r.call(n, r.scalar("a", a, 1.0), at_x, x_[2], at_y, y_[2])
        return new_y

    return routine


def make_axpby(host: Routine) -> Callable[..., Any]:
    dtype, packed = host.dtype, (host.dtype.itemsize,)
    by_value = host.by_value
    def routine(_: type, /, x: ArrayLike, y: ArrayLike, n: int | None = None, a: ArrayLike = 1.0,
            b: ArrayLike = 1.0, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `y`. One that is {dtype}, contiguous and writable is updated
        in place.

        Args:
            x: A vector of n elements.
            y: A vector of n elements.
            n: How many elements to use. The default is ``(len(x) - offx) // abs(incx)``.
            a: The number alpha.
            b: The number beta. If it is 0, the output's old values are not read.
            offx: The index in `x` of the lowest element that is used.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            offy: The index in `y` of the lowest element that is used.
            incy: The step between elements of `y`. If it is negative, the highest is first.
        """
        if (type(x) is Array and type(y) is Array
                and n is None and offx is offy is _ZERO and incx is incy is _ONE
                and x._dtype is dtype and x._strides == packed and not x._other_stream
                and (x._form is y._form or is_plain_vector(y, x._shape, dtype))
                and y._writable):
            if type(a) in by_value and type(b) in by_value:
                try:
                    function = host.function
                    status = function(DEFAULT_CONTEXT, x._shape[0], a, x._pointer, 1, b, y._pointer,
                            1)
                    if status:
                        check_as(status, host.name, None)
                    return y
                except OverflowError:  # of an integer scalar, which the long way names
                    pass
            at_a = host.point_at(a)
            at_b = host.point_at(b)
            if at_a and at_b:
                host.call_with_pointers(x._shape[0], at_a, x._pointer, 1, at_b, y._pointer, 1)
                return y
        r = DeviceCall(host, x=x, y=y) if any_on_device(x, y) else host
        x_ = r.vector("x", x, offx, incx)
        new_y = r.result("y", y, True)
        y_ = r.vector("y", new_y, offy, incy)
        n = whole_steps(x_) if n is None else r.integer("n", n)
        at_x = r.elements("x", x_, n)
        at_y = r.elements("y", y_, n)
        r.call(n, r.scalar("a", a, 1.0), at_x, x_[2], r.scalar("b", b, 1.0), at_y, y_[2])
        return new_y

    return routine


def make_dot(host: Routine) -> Callable[..., Any]:
    dtype, packed = host.dtype, (host.dtype.itemsize,)
    def routine(_: type, /, x: ArrayLike, y: ArrayLike, n: int | None = None, offx: int = 0,
            incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Otherwise it is a Python number.

        Args:
            x: A vector of n elements.
            y: A vector of n elements.
            n: How many elements to use. The default is ``(len(x) - offx) // abs(incx)``.
            offx: The index in `x` of the lowest element that is used.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            offy: The index in `y` of the lowest element that is used.
            incy: The step between elements of `y`. If it is negative, the highest is first.
        """
        if (type(x) is Array and type(y) is Array
                and n is None and offx is offy is _ZERO and incx is incy is _ONE
                and x._dtype is dtype and x._strides == packed and not x._other_stream
                and (x._form is y._form or is_plain_vector(y, x._shape, dtype))):
            result = new_beside(x, (), host.result_dtype)
            function = host.function
            status = function(DEFAULT_CONTEXT, x._shape[0], x._pointer, 1, y._pointer, 1,
                    result._pointer)
            if status:
                check_as(status, host.name, None)
            return result
        r = DeviceCall(host, x=x, y=y) if any_on_device(x, y) else host
        x_ = r.vector("x", x, offx, incx)
        y_ = r.vector("y", y, offy, incy)
        n = whole_steps(x_) if n is None else r.integer("n", n)
        at_x = r.elements("x", x_, n)
        at_y = r.elements("y", y_, n)
        return r.compute(n, at_x, x_[2], at_y, y_[2])

    return routine


def make_sdsdot(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, sb: ArrayLike, x: ArrayLike, y: ArrayLike, n: int | None = None,
            offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Otherwise it is a Python number.

        Args:
            sb: The number sb.
            x: A vector of n elements.
            y: A vector of n elements.
            n: How many elements to use. The default is ``(len(x) - offx) // abs(incx)``.
            offx: The index in `x` of the lowest element that is used.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            offy: The index in `y` of the lowest element that is used.
            incy: The step between elements of `y`. If it is negative, the highest is first.
        """
        r = DeviceCall(host, x=x, y=y) if any_on_device(x, y) else host
        x_ = r.vector("x", x, offx, incx)
        y_ = r.vector("y", y, offy, incy)
        n = whole_steps(x_) if n is None else r.integer("n", n)
        at_x = r.elements("x", x_, n)
        at_y = r.elements("y", y_, n)
        return r.compute(n, r.scalar("sb", sb), at_x, x_[2], at_y, y_[2])

    return routine


def make_dsdot(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, x: ArrayLike, y: ArrayLike, n: int | None = None, offx: int = 0,
            incx: int = 1, offy: int = 0, incy: int = 1) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Otherwise it is a Python number.

        Args:
            x: A vector of n elements.
            y: A vector of n elements.
            n: How many elements to use. The default is ``(len(x) - offx) // abs(incx)``.
            offx: The index in `x` of the lowest element that is used.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            offy: The index in `y` of the lowest element that is used.
            incy: The step between elements of `y`. If it is negative, the highest is first.
        """
        r = DeviceCall(host, x=x, y=y) if any_on_device(x, y) else host
        x_ = r.vector("x", x, offx, incx)
        y_ = r.vector("y", y, offy, incy)
        n = whole_steps(x_) if n is None else r.integer("n", n)
        at_x = r.elements("x", x_, n)
        at_y = r.elements("y", y_, n)
        return r.compute(n, at_x, x_[2], at_y, y_[2])

    return routine


def make_nrm2(host: Routine) -> Callable[..., Any]:
    dtype, packed = host.dtype, (host.dtype.itemsize,)
    def routine(_: type, /, x: ArrayLike, n: int | None = None, offx: int = 0,
            incx: int = 1) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Otherwise it is a Python number.

        Args:
            x: A vector of n elements.
            n: How many elements to use. The default is ``(len(x) - offx) // abs(incx)``.
            offx: The index in `x` of the lowest element that is used.
            incx: The step between elements of `x`. If it is negative, the highest is first.
        """
        if (type(x) is Array
                and n is None and offx is _ZERO and incx is _ONE
                and x._dtype is dtype and x._strides == packed and not x._other_stream):
            result = new_beside(x, (), host.result_dtype)
            function = host.function
            status = function(DEFAULT_CONTEXT, x._shape[0], x._pointer, 1, result._pointer)
            if status:
                check_as(status, host.name, None)
            return result
        r = DeviceCall(host, x=x) if any_on_device(x) else host
        x_ = r.vector("x", x, offx, incx)
        n = whole_steps(x_) if n is None else r.integer("n", n)
        at_x = r.elements("x", x_, n)
        return r.compute(n, at_x, x_[2])

    return routine


def make_asum(host: Routine) -> Callable[..., Any]:
    dtype, packed = host.dtype, (host.dtype.itemsize,)
    def routine(_: type, /, x: ArrayLike, n: int | None = None, offx: int = 0,
            incx: int = 1) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Otherwise it is a Python number.

        Args:
            x: A vector of n elements.
            n: How many elements to use. The default is ``(len(x) - offx) // abs(incx)``.
            offx: The index in `x` of the lowest element that is used.
            incx: The step between elements of `x`. If it is negative, none is used.
        """
        if (type(x) is Array
                and n is None and offx is _ZERO and incx is _ONE
                and x._dtype is dtype and x._strides == packed and not x._other_stream):
            result = new_beside(x, (), host.result_dtype)
            function = host.function
            status = function(DEFAULT_CONTEXT, x._shape[0], x._pointer, 1, result._pointer)
            if status:
                check_as(status, host.name, None)
            return result
        r = DeviceCall(host, x=x) if any_on_device(x) else host
        x_ = r.vector("x", x, offx, incx)
        n = whole_steps(x_) if n is None else r.integer("n", n)
        at_x = r.elements("x", x_, n)
        return r.compute(n, at_x, x_[2])

    return routine


def make_iamax(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, x: ArrayLike, n: int | None = None, offx: int = 0,
            incx: int = 1) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. The index counts the elements used from 0, and is -1 if there are none.

        Args:
            x: A vector of n elements.
            n: How many elements to use. The default is ``(len(x) - offx) // abs(incx)``.
            offx: The index in `x` of the lowest element that is used.
            incx: The step between elements of `x`. If it is negative, none is used.
        """
        r = DeviceCall(host, x=x) if any_on_device(x) else host
        x_ = r.vector("x", x, offx, incx)
        n = whole_steps(x_) if n is None else r.integer("n", n)
        at_x = r.elements("x", x_, n)
        index = r.compute(n, at_x, x_[2])
        return index if n > 0 and x_[2] > 0 else r.no_index()

    return routine


def make_gemv(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, alpha: ArrayLike, a: ArrayLike, x: ArrayLike, beta: ArrayLike = 0.0,
            y: ArrayLike | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1,
            trans: int = 0, overwrite_y: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `y`.

        Args:
            alpha: The number alpha.
            a: A matrix, m x n.
            x: A vector of n elements, or m with a transpose.
            beta: The number beta. If it is 0, the output's old values are not read.
            y: A vector of m elements, or n with a transpose. The default is zeros.
            offx: The index in `x` of the lowest element that is used.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            offy: The index in `y` of the lowest element that is used.
            incy: The step between elements of `y`. If it is negative, the highest is first.
            trans: op is nothing for 0, the transpose for 1, and the conjugate transpose for 2.
            overwrite_y: Allows the result to replace `y`, if that is {dtype} and contiguous.
        """
        if type(a) is Array and offx is offy is _ZERO and incx is incy is _ONE:
            product = plain_gemv(host, alpha, a, x, beta, y, trans, overwrite_y)
            if product is not None:
                return product
        r = DeviceCall(host, a=a, x=x, y=y) if any_on_device(a, x, y) else host
        trans = r.flag("trans", trans, "trans")
        overwrite_y = r.switch("overwrite_y", overwrite_y)
        a_ = r.matrix("a", a)
        x_ = r.vector("x", x, offx, incx)
        m = a_.shape[0]
        n = a_.shape[1]
        r.check_shape("a", a_, m, n)
        at_x = r.elements("x", x_, n if trans in UNTURNED else m)
        if y is None:
            length = m if trans in UNTURNED else n
            new_y = r.zeros("y", length, offy, incy)
        else:
            new_y = r.result("y", y, overwrite_y)
        y_ = r.vector("y", new_y, offy, incy)
        at_y = r.elements("y", y_, m if trans in UNTURNED else n)
        layout, stored = r.in_either_layout(a_)
        r.call(layout, trans, m, n, r.scalar("alpha", alpha), *stored, at_x, x_[2],
                r.scalar("beta", beta, 0.0), at_y, y_[2])
        return new_y

    return routine


def make_gbmv(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, m: int, n: int, kl: int, ku: int, alpha: ArrayLike, a: ArrayLike,
            x: ArrayLike, incx: int = 1, offx: int = 0, beta: ArrayLike = 0.0,
            y: ArrayLike | None = None, incy: int = 1, offy: int = 0, trans: int = 0,
            overwrite_y: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `y`.

        Args:
            m: The number of rows of A.
            n: The number of columns of A.
            kl: The number of diagonals below the main one.
            ku: The number of diagonals above the main one.
            alpha: The number alpha.
            a: The diagonals of A as rows of n columns, with the main one in row ku.
            x: A vector of n elements, or m with a transpose.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            offx: The index in `x` of the lowest element that is used.
            beta: The number beta. If it is 0, the output's old values are not read.
            y: A vector of m elements, or n with a transpose. The default is zeros.
            incy: The step between elements of `y`. If it is negative, the highest is first.
            offy: The index in `y` of the lowest element that is used.
            trans: op is nothing for 0, the transpose for 1, and the conjugate transpose for 2.
            overwrite_y: Allows the result to replace `y`, if that is {dtype} and contiguous.
        """
        r = DeviceCall(host, a=a, x=x, y=y) if any_on_device(a, x, y) else host
        trans = r.flag("trans", trans, "trans")
        overwrite_y = r.switch("overwrite_y", overwrite_y)
        a_ = r.matrix("a", a)
        x_ = r.vector("x", x, offx, incx)
        m = r.size("m", m)
        n = r.size("n", n)
        kl = r.size("kl", kl)
        ku = r.size("ku", ku)
        r.check_band("a", a_, kl + ku + 1, n)
        at_x = r.elements("x", x_, n if trans in UNTURNED else m)
        if y is None:
            length = m if trans in UNTURNED else n
            new_y = r.zeros("y", length, offy, incy)
        else:
            new_y = r.result("y", y, overwrite_y)
        y_ = r.vector("y", new_y, offy, incy)
        at_y = r.elements("y", y_, m if trans in UNTURNED else n)
        r.call(COL_MAJOR, trans, m, n, kl, ku, r.scalar("alpha", alpha), *r.by_columns(a_), at_x,
                x_[2], r.scalar("beta", beta, 0.0), at_y, y_[2])
        return new_y

    return routine


def make_symv(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, alpha: ArrayLike, a: ArrayLike, x: ArrayLike, beta: ArrayLike = 0.0,
            y: ArrayLike | None = None, offx: int = 0, incx: int = 1, offy: int = 0, incy: int = 1,
            lower: int = 0, overwrite_y: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `y`.

        Args:
            alpha: The number alpha.
            a: A matrix, n x n. Its other triangle is not read.
            x: A vector of n elements.
            beta: The number beta. If it is 0, the output's old values are not read.
            y: A vector of n elements. The default is zeros.
            offx: The index in `x` of the lowest element that is used.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            offy: The index in `y` of the lowest element that is used.
            incy: The step between elements of `y`. If it is negative, the highest is first.
            lower: 0 uses the upper triangle of the matrix, and 1 the lower.
            overwrite_y: Allows the result to replace `y`, if that is {dtype} and contiguous.
        """
        r = DeviceCall(host, a=a, x=x, y=y) if any_on_device(a, x, y) else host
        uplo = r.flag("lower", lower, "uplo")
        overwrite_y = r.switch("overwrite_y", overwrite_y)
        a_ = r.matrix("a", a)
        x_ = r.vector("x", x, offx, incx)
        n = a_.shape[1]
        r.check_shape("a", a_, n, n)
        at_x = r.elements("x", x_, n)
        if y is None:
            length = n
            new_y = r.zeros("y", length, offy, incy)
        else:
            new_y = r.result("y", y, overwrite_y)
        y_ = r.vector("y", new_y, offy, incy)
        at_y = r.elements("y", y_, n)
        layout, stored = r.in_either_layout(a_)
        r.call(layout, uplo, n, r.scalar("alpha", alpha), *stored, at_x, x_[2],
                r.scalar("beta", beta, 0.0), at_y, y_[2])
        return new_y

    return routine


def make_sbmv(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, k: int, alpha: ArrayLike, a: ArrayLike, x: ArrayLike, incx: int = 1,
            offx: int = 0, beta: ArrayLike = 0.0, y: ArrayLike | None = None, incy: int = 1,
            offy: int = 0, lower: int = 0, overwrite_y: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `y`.

        Args:
            k: The number of diagonals on one side of the main one.
            alpha: The number alpha.
            a: The diagonals of A as rows of n columns, with the main one in row k, or in row 0 if
                `lower` is 1.
            x: A vector of n elements.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            offx: The index in `x` of the lowest element that is used.
            beta: The number beta. If it is 0, the output's old values are not read.
            y: A vector of n elements. The default is zeros.
            incy: The step between elements of `y`. If it is negative, the highest is first.
            offy: The index in `y` of the lowest element that is used.
            lower: 0 uses the upper triangle of the matrix, and 1 the lower.
            overwrite_y: Allows the result to replace `y`, if that is {dtype} and contiguous.
        """
        r = DeviceCall(host, a=a, x=x, y=y) if any_on_device(a, x, y) else host
        uplo = r.flag("lower", lower, "uplo")
        overwrite_y = r.switch("overwrite_y", overwrite_y)
        a_ = r.matrix("a", a)
        x_ = r.vector("x", x, offx, incx)
        k = r.size("k", k)
        n = a_.shape[1]
        r.check_band("a", a_, k + 1, n)
        at_x = r.elements("x", x_, n)
        if y is None:
            length = n
            new_y = r.zeros("y", length, offy, incy)
        else:
            new_y = r.result("y", y, overwrite_y)
        y_ = r.vector("y", new_y, offy, incy)
        at_y = r.elements("y", y_, n)
        r.call(COL_MAJOR, uplo, n, k, r.scalar("alpha", alpha), *r.by_columns(a_), at_x, x_[2],
                r.scalar("beta", beta, 0.0), at_y, y_[2])
        return new_y

    return routine


def make_spmv(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, n: int, alpha: ArrayLike, ap: ArrayLike, x: ArrayLike, incx: int = 1,
            offx: int = 0, beta: ArrayLike = 0.0, y: ArrayLike | None = None, incy: int = 1,
            offy: int = 0, lower: int = 0, overwrite_y: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `y`.

        Args:
            n: The number of columns of A.
            alpha: The number alpha.
            ap: The n (n + 1) / 2 elements of one triangle of A, column after column.
            x: A vector of n elements.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            offx: The index in `x` of the lowest element that is used.
            beta: The number beta. If it is 0, the output's old values are not read.
            y: A vector of n elements. The default is zeros.
            incy: The step between elements of `y`. If it is negative, the highest is first.
            offy: The index in `y` of the lowest element that is used.
            lower: 0 uses the upper triangle of the matrix, and 1 the lower.
            overwrite_y: Allows the result to replace `y`, if that is {dtype} and contiguous.
        """
        r = DeviceCall(host, ap=ap, x=x, y=y) if any_on_device(ap, x, y) else host
        uplo = r.flag("lower", lower, "uplo")
        overwrite_y = r.switch("overwrite_y", overwrite_y)
        ap_ = r.vector("ap", ap, 0, 1)
        x_ = r.vector("x", x, offx, incx)
        n = r.size("n", n)
        at_ap = r.elements("ap", ap_, n * (n + 1) // 2)
        at_x = r.elements("x", x_, n)
        if y is None:
            length = n
            new_y = r.zeros("y", length, offy, incy)
        else:
            new_y = r.result("y", y, overwrite_y)
        y_ = r.vector("y", new_y, offy, incy)
        at_y = r.elements("y", y_, n)
        r.call(COL_MAJOR, uplo, n, r.scalar("alpha", alpha), at_ap, at_x, x_[2],
                r.scalar("beta", beta, 0.0), at_y, y_[2])
        return new_y

    return routine


def make_trmv(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, a: ArrayLike, x: ArrayLike, offx: int = 0, incx: int = 1,
            lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `x`.

        Args:
            a: A matrix, n x n. Its other triangle is not read.
            x: A vector of n elements.
            offx: The index in `x` of the lowest element that is used.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            lower: 0 uses the upper triangle of the matrix, and 1 the lower.
            trans: op is nothing for 0, the transpose for 1, and the conjugate transpose for 2.
            diag: 1 takes the diagonal of A to be all ones, and does not read it.
            overwrite_x: Allows the result to replace `x`, if that is {dtype} and contiguous.
        """
        r = DeviceCall(host, a=a, x=x) if any_on_device(a, x) else host
        uplo = r.flag("lower", lower, "uplo")
        trans = r.flag("trans", trans, "trans")
        diag = r.flag("diag", diag, "diag")
        overwrite_x = r.switch("overwrite_x", overwrite_x)
        a_ = r.matrix("a", a)
        new_x = r.result("x", x, overwrite_x)
        x_ = r.vector("x", new_x, offx, incx)
        n = a_.shape[1]
        r.check_shape("a", a_, n, n)
        at_x = r.elements("x", x_, n)
        layout, stored = r.in_either_layout(a_)
        r.call(layout, uplo, trans, diag, n, *stored, at_x, x_[2])
        return new_x

    return routine


def make_tbmv(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, k: int, a: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0,
            lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `x`.

        Args:
            k: The number of diagonals on one side of the main one.
            a: The diagonals of A as rows of n columns, with the main one in row k, or in row 0 if
                `lower` is 1.
            x: A vector of n elements.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            offx: The index in `x` of the lowest element that is used.
            lower: 0 uses the upper triangle of the matrix, and 1 the lower.
            trans: op is nothing for 0, the transpose for 1, and the conjugate transpose for 2.
            diag: 1 takes the diagonal of A to be all ones, and does not read it.
            overwrite_x: Allows the result to replace `x`, if that is {dtype} and contiguous.
        """
        r = DeviceCall(host, a=a, x=x) if any_on_device(a, x) else host
        uplo = r.flag("lower", lower, "uplo")
        trans = r.flag("trans", trans, "trans")
        diag = r.flag("diag", diag, "diag")
        overwrite_x = r.switch("overwrite_x", overwrite_x)
        a_ = r.matrix("a", a)
        new_x = r.result("x", x, overwrite_x)
        x_ = r.vector("x", new_x, offx, incx)
        k = r.size("k", k)
        n = a_.shape[1]
        r.check_band("a", a_, k + 1, n)
        at_x = r.elements("x", x_, n)
        r.call(COL_MAJOR, uplo, trans, diag, n, k, *r.by_columns(a_), at_x, x_[2])
        return new_x

    return routine


def make_tpmv(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, n: int, ap: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0,
            lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `x`.

        Args:
            n: The number of columns of A.
            ap: The n (n + 1) / 2 elements of one triangle of A, column after column.
            x: A vector of n elements.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            offx: The index in `x` of the lowest element that is used.
            lower: 0 uses the upper triangle of the matrix, and 1 the lower.
            trans: op is nothing for 0, the transpose for 1, and the conjugate transpose for 2.
            diag: 1 takes the diagonal of A to be all ones, and does not read it.
            overwrite_x: Allows the result to replace `x`, if that is {dtype} and contiguous.
        """
        r = DeviceCall(host, ap=ap, x=x) if any_on_device(ap, x) else host
        uplo = r.flag("lower", lower, "uplo")
        trans = r.flag("trans", trans, "trans")
        diag = r.flag("diag", diag, "diag")
        overwrite_x = r.switch("overwrite_x", overwrite_x)
        ap_ = r.vector("ap", ap, 0, 1)
        new_x = r.result("x", x, overwrite_x)
        x_ = r.vector("x", new_x, offx, incx)
        n = r.size("n", n)
        at_ap = r.elements("ap", ap_, n * (n + 1) // 2)
        at_x = r.elements("x", x_, n)
        r.call(COL_MAJOR, uplo, trans, diag, n, at_ap, at_x, x_[2])
        return new_x

    return routine


def make_trsv(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, a: ArrayLike, x: ArrayLike, incx: int = 1, offx: int = 0,
            lower: int = 0, trans: int = 0, diag: int = 0, overwrite_x: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `x`.

        Args:
            a: A matrix, n x n. Its other triangle is not read.
            x: A vector of n elements.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            offx: The index in `x` of the lowest element that is used.
            lower: 0 uses the upper triangle of the matrix, and 1 the lower.
            trans: op is nothing for 0, the transpose for 1, and the conjugate transpose for 2.
            diag: 1 takes the diagonal of A to be all ones, and does not read it.
            overwrite_x: Allows the result to replace `x`, if that is {dtype} and contiguous.
        """
        r = DeviceCall(host, a=a, x=x) if any_on_device(a, x) else host
        uplo = r.flag("lower", lower, "uplo")
        trans = r.flag("trans", trans, "trans")
        diag = r.flag("diag", diag, "diag")
        overwrite_x = r.switch("overwrite_x", overwrite_x)
        a_ = r.matrix("a", a)
        new_x = r.result("x", x, overwrite_x)
        x_ = r.vector("x", new_x, offx, incx)
        n = a_.shape[1]
        r.check_shape("a", a_, n, n)
        at_x = r.elements("x", x_, n)
        layout, stored = r.in_either_layout(a_)
        r.call(layout, uplo, trans, diag, n, *stored, at_x, x_[2])
        return new_x

    return routine


def make_ger(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, alpha: ArrayLike, x: ArrayLike, y: ArrayLike, incx: int = 1,
            incy: int = 1, a: ArrayLike | None = None, overwrite_x: int = 1, overwrite_y: int = 1,
            overwrite_a: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `a`, in Fortran order on the host.

        Args:
            alpha: The number alpha.
            x: A vector of m elements.
            y: A vector of n elements.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            incy: The step between elements of `y`. If it is negative, the highest is first.
            a: A matrix, m x n. The default is zeros.
            overwrite_x: Has no effect, since `x` is never written.
            overwrite_y: Has no effect, since `y` is never written.
            overwrite_a: Allows the result to replace `a`, if that is {dtype} and in Fortran
                order.
        """
        r = DeviceCall(host, x=x, y=y, a=a) if any_on_device(x, y, a) else host
        overwrite_x = r.switch("overwrite_x", overwrite_x)
        overwrite_y = r.switch("overwrite_y", overwrite_y)
        overwrite_a = r.switch("overwrite_a", overwrite_a)
        x_ = r.vector("x", x, 0, incx)
        y_ = r.vector("y", y, 0, incy)
        m = reachable(x_)
        n = reachable(y_)
        at_x = r.elements("x", x_, m)
        at_y = r.elements("y", y_, n)
        if a is None:
            shape = m, n
            new_a = r.new_zeros(shape)
        else:
            new_a = r.matrix_result("a", a, overwrite_a)
        a_ = r.matrix("a", new_a)
        r.check_shape("a", a_, m, n)
        r.call(r.layout, m, n, r.scalar("alpha", alpha), at_x, x_[2], at_y, y_[2],
                *r.in_layout(a_))
        return new_a

    return routine


def make_syr(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, alpha: ArrayLike, x: ArrayLike, lower: int = 0, incx: int = 1,
            offx: int = 0, n: int | None = None, a: ArrayLike | None = None,
            overwrite_a: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `a`, in Fortran order on the host.

        Args:
            alpha: The number alpha.
            x: A vector of n elements.
            lower: 0 uses the upper triangle of the matrix, and 1 the lower.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            offx: The index in `x` of the lowest element that is used.
            n: How many elements to use. The default is all that there are.
            a: A matrix, n x n. Its other triangle is left as it is. The default is zeros.
            overwrite_a: Allows the result to replace `a`, if that is {dtype} and in Fortran
                order.
        """
        r = DeviceCall(host, x=x, a=a) if any_on_device(x, a) else host
        uplo = r.flag("lower", lower, "uplo")
        overwrite_a = r.switch("overwrite_a", overwrite_a)
        x_ = r.vector("x", x, offx, incx)
        n = reachable(x_) if n is None else r.size("n", n)
        at_x = r.elements("x", x_, n)
        if a is None:
            shape = n, n
            new_a = r.new_zeros(shape)
        else:
            new_a = r.matrix_result("a", a, overwrite_a)
        a_ = r.matrix("a", new_a)
        r.check_shape("a", a_, n, n)
        r.call(r.layout, uplo, n, r.scalar("alpha", alpha), at_x, x_[2], *r.in_layout(a_))
        return new_a

    return routine


def make_spr(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, n: int, alpha: ArrayLike, x: ArrayLike, ap: ArrayLike, incx: int = 1,
            offx: int = 0, lower: int = 0, overwrite_ap: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `ap`.

        Args:
            n: The number of columns of A.
            alpha: The number alpha.
            x: A vector of n elements.
            ap: The n (n + 1) / 2 elements of one triangle of A, column after column.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            offx: The index in `x` of the lowest element that is used.
            lower: 0 uses the upper triangle of the matrix, and 1 the lower.
            overwrite_ap: Allows the result to replace `ap`, if that is {dtype} and contiguous.
        """
        r = DeviceCall(host, x=x, ap=ap) if any_on_device(x, ap) else host
        uplo = r.flag("lower", lower, "uplo")
        overwrite_ap = r.switch("overwrite_ap", overwrite_ap)
        x_ = r.vector("x", x, offx, incx)
        new_ap = r.result("ap", ap, overwrite_ap)
        ap_ = r.vector("ap", new_ap, 0, 1)
        n = r.size("n", n)
        at_x = r.elements("x", x_, n)
        at_ap = r.elements("ap", ap_, n * (n + 1) // 2)
        r.call(COL_MAJOR, uplo, n, r.scalar("alpha", alpha), at_x, x_[2], at_ap)
        return new_ap

    return routine


def make_her(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, alpha: ArrayLike, x: ArrayLike, lower: int = 0, incx: int = 1,
            offx: int = 0, n: int | None = None, a: ArrayLike | None = None,
            overwrite_a: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `a`, in Fortran order on the host.

        Args:
            alpha: The real number alpha.
            x: A vector of n elements.
            lower: 0 uses the upper triangle of the matrix, and 1 the lower.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            offx: The index in `x` of the lowest element that is used.
            n: How many elements to use. The default is all that there are.
            a: A matrix, n x n. Its other triangle is left as it is. The default is zeros.
            overwrite_a: Allows the result to replace `a`, if that is {dtype} and in Fortran
                order.
        """
        r = DeviceCall(host, x=x, a=a) if any_on_device(x, a) else host
        uplo = r.flag("lower", lower, "uplo")
        overwrite_a = r.switch("overwrite_a", overwrite_a)
        x_ = r.vector("x", x, offx, incx)
        n = reachable(x_) if n is None else r.size("n", n)
        at_x = r.elements("x", x_, n)
        if a is None:
            shape = n, n
            new_a = r.new_zeros(shape)
        else:
            new_a = r.matrix_result("a", a, overwrite_a)
        a_ = r.matrix("a", new_a)
        r.check_shape("a", a_, n, n)
        r.call(r.layout, uplo, n, r.number("alpha", alpha).real, at_x, x_[2], *r.in_layout(a_))
        return new_a

    return routine


def make_hpr(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, n: int, alpha: ArrayLike, x: ArrayLike, ap: ArrayLike, incx: int = 1,
            offx: int = 0, lower: int = 0, overwrite_ap: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `ap`.

        Args:
            n: The number of columns of A.
            alpha: The real number alpha.
            x: A vector of n elements.
            ap: The n (n + 1) / 2 elements of one triangle of A, column after column.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            offx: The index in `x` of the lowest element that is used.
            lower: 0 uses the upper triangle of the matrix, and 1 the lower.
            overwrite_ap: Allows the result to replace `ap`, if that is {dtype} and contiguous.
        """
        r = DeviceCall(host, x=x, ap=ap) if any_on_device(x, ap) else host
        uplo = r.flag("lower", lower, "uplo")
        overwrite_ap = r.switch("overwrite_ap", overwrite_ap)
        x_ = r.vector("x", x, offx, incx)
        new_ap = r.result("ap", ap, overwrite_ap)
        ap_ = r.vector("ap", new_ap, 0, 1)
        n = r.size("n", n)
        at_x = r.elements("x", x_, n)
        at_ap = r.elements("ap", ap_, n * (n + 1) // 2)
        r.call(COL_MAJOR, uplo, n, r.number("alpha", alpha).real, at_x, x_[2], at_ap)
        return new_ap

    return routine


def make_syr2(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, alpha: ArrayLike, x: ArrayLike, y: ArrayLike, lower: int = 0,
            incx: int = 1, offx: int = 0, incy: int = 1, offy: int = 0, n: int | None = None,
            a: ArrayLike | None = None, overwrite_a: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `a`, in Fortran order on the host.

        Args:
            alpha: The number alpha.
            x: A vector of n elements.
            y: A vector of n elements.
            lower: 0 uses the upper triangle of the matrix, and 1 the lower.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            offx: The index in `x` of the lowest element that is used.
            incy: The step between elements of `y`. If it is negative, the highest is first.
            offy: The index in `y` of the lowest element that is used.
            n: How many elements to use. The default is all that there are.
            a: A matrix, n x n. Its other triangle is left as it is. The default is zeros.
            overwrite_a: Allows the result to replace `a`, if that is {dtype} and in Fortran
                order.
        """
        r = DeviceCall(host, x=x, y=y, a=a) if any_on_device(x, y, a) else host
        uplo = r.flag("lower", lower, "uplo")
        overwrite_a = r.switch("overwrite_a", overwrite_a)
        x_ = r.vector("x", x, offx, incx)
        y_ = r.vector("y", y, offy, incy)
        n = min(reachable(x_), reachable(y_)) if n is None else r.size("n", n)
        at_x = r.elements("x", x_, n)
        at_y = r.elements("y", y_, n)
        if a is None:
            shape = n, n
            new_a = r.new_zeros(shape)
        else:
            new_a = r.matrix_result("a", a, overwrite_a)
        a_ = r.matrix("a", new_a)
        r.check_shape("a", a_, n, n)
        r.call(r.layout, uplo, n, r.scalar("alpha", alpha), at_x, x_[2], at_y, y_[2],
                *r.in_layout(a_))
        return new_a

    return routine


def make_spr2(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, n: int, alpha: ArrayLike, x: ArrayLike, y: ArrayLike, ap: ArrayLike,
            incx: int = 1, offx: int = 0, incy: int = 1, offy: int = 0, lower: int = 0,
            overwrite_ap: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `ap`.

        Args:
            n: The number of columns of A.
            alpha: The number alpha.
            x: A vector of n elements.
            y: A vector of n elements.
            ap: The n (n + 1) / 2 elements of one triangle of A, column after column.
            incx: The step between elements of `x`. If it is negative, the highest is first.
            offx: The index in `x` of the lowest element that is used.
            incy: The step between elements of `y`. If it is negative, the highest is first.
            offy: The index in `y` of the lowest element that is used.
            lower: 0 uses the upper triangle of the matrix, and 1 the lower.
            overwrite_ap: Allows the result to replace `ap`, if that is {dtype} and contiguous.
        """
        r = DeviceCall(host, x=x, y=y, ap=ap) if any_on_device(x, y, ap) else host
        uplo = r.flag("lower", lower, "uplo")
        overwrite_ap = r.switch("overwrite_ap", overwrite_ap)
        x_ = r.vector("x", x, offx, incx)
        y_ = r.vector("y", y, offy, incy)
        new_ap = r.result("ap", ap, overwrite_ap)
        ap_ = r.vector("ap", new_ap, 0, 1)
        n = r.size("n", n)
        at_x = r.elements("x", x_, n)
        at_y = r.elements("y", y_, n)
        at_ap = r.elements("ap", ap_, n * (n + 1) // 2)
        r.call(COL_MAJOR, uplo, n, r.scalar("alpha", alpha), at_x, x_[2], at_y, y_[2], at_ap)
        return new_ap

    return routine


def make_gemmtr(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
            c: ArrayLike | None = None, lower: int = 0, trans_a: int = 0, trans_b: int = 0,
            overwrite_c: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `c`, in Fortran order on the host.

        Args:
            alpha: The number alpha.
            a: A matrix, n x k, or k x n with a transpose.
            b: A matrix, k x n, or n x k with a transpose.
            beta: The number beta. If it is 0, the output's old values are not read.
            c: A matrix, n x n. Its other triangle is left as it is. The default is zeros.
            lower: 0 uses the upper triangle of the matrix, and 1 the lower.
            trans_a: op is nothing for 0, the transpose for 1, and the conjugate transpose for 2.
            trans_b: op is nothing for 0, the transpose for 1, and the conjugate transpose for 2.
            overwrite_c: Allows the result to replace `c`, if that is {dtype} and in Fortran
                order.
        """
        r = DeviceCall(host, a=a, b=b, c=c) if any_on_device(a, b, c) else host
        uplo = r.flag("lower", lower, "uplo")
        transa = r.flag("trans_a", trans_a, "trans")
        transb = r.flag("trans_b", trans_b, "trans")
        overwrite_c = r.switch("overwrite_c", overwrite_c)
        a_ = r.matrix("a", a)
        b_ = r.matrix("b", b)
        n = a_.shape[0 if transa in UNTURNED else 1]
        k = a_.shape[1 if transa in UNTURNED else 0]
        r.check_shape("a", a_, n if transa in UNTURNED else k, k if transa in UNTURNED else n)
        r.check_shape("b", b_, k if transb in UNTURNED else n, n if transb in UNTURNED else k)
        if c is None:
            shape = n, n
            new_c = r.new_zeros(shape)
        else:
            new_c = r.matrix_result("c", c, overwrite_c)
        c_ = r.matrix("c", new_c)
        r.check_shape("c", c_, n, n)
        if r.should_transpose(transa, "trans", a_):
            a_ = a_.T
            transa = MIRRORED[transa]
        if r.should_transpose(transb, "trans", b_):
            b_ = b_.T
            transb = MIRRORED[transb]
        output = r.name_if_callers("c", c, new_c)
        r.call_stoppably(output, max(n, k), r.layout, uplo, transa, transb, n, k,
                r.scalar("alpha", alpha), *r.in_layout(a_), *r.in_layout(b_),
                r.scalar("beta", beta, 0.0), *r.in_layout(c_))
        return new_c

    return routine


def make_symm(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
            c: ArrayLike | None = None, side: int = 0, lower: int = 0,
            overwrite_c: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `c`, in Fortran order on the host.

        Args:
            alpha: The number alpha.
            a: A matrix, m x m, or n x n on the right side. Its other triangle is not read.
            b: A matrix, m x n.
            beta: The number beta. If it is 0, the output's old values are not read.
            c: A matrix, m x n. The default is zeros.
            side: 0 puts A on the left of B, and 1 on the right.
            lower: 0 uses the upper triangle of the matrix, and 1 the lower.
            overwrite_c: Allows the result to replace `c`, if that is {dtype} and in Fortran
                order.
        """
        r = DeviceCall(host, a=a, b=b, c=c) if any_on_device(a, b, c) else host
        side = r.flag("side", side, "side")
        uplo = r.flag("lower", lower, "uplo")
        overwrite_c = r.switch("overwrite_c", overwrite_c)
        a_ = r.matrix("a", a)
        b_ = r.matrix("b", b)
        m = b_.shape[0]
        n = b_.shape[1]
        r.check_shape("a", a_, m if side in UNTURNED else n, m if side in UNTURNED else n)
        r.check_shape("b", b_, m, n)
        if c is None:
            shape = m, n
            new_c = r.new_zeros(shape)
        else:
            new_c = r.matrix_result("c", c, overwrite_c)
        c_ = r.matrix("c", new_c)
        r.check_shape("c", c_, m, n)
        if r.should_transpose(uplo, "uplo", a_):
            a_ = a_.T
            uplo = MIRRORED[uplo]
        output = r.name_if_callers("c", c, new_c)
        r.call_stoppably(output, max(m, n), r.layout, side, uplo, m, n, r.scalar("alpha", alpha),
                *r.in_layout(a_), *r.in_layout(b_), r.scalar("beta", beta, 0.0), *r.in_layout(c_))
        return new_c

    return routine


def make_hemm(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
            c: ArrayLike | None = None, side: int = 0, lower: int = 0,
            overwrite_c: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `c`, in Fortran order on the host.

        Args:
            alpha: The number alpha.
            a: A matrix, m x m, or n x n on the right side. Its other triangle is not read.
            b: A matrix, m x n.
            beta: The number beta. If it is 0, the output's old values are not read.
            c: A matrix, m x n. The default is zeros.
            side: 0 puts A on the left of B, and 1 on the right.
            lower: 0 uses the upper triangle of the matrix, and 1 the lower.
            overwrite_c: Allows the result to replace `c`, if that is {dtype} and in Fortran
                order.
        """
        r = DeviceCall(host, a=a, b=b, c=c) if any_on_device(a, b, c) else host
        side = r.flag("side", side, "side")
        uplo = r.flag("lower", lower, "uplo")
        overwrite_c = r.switch("overwrite_c", overwrite_c)
        a_ = r.matrix("a", a)
        b_ = r.matrix("b", b)
        m = b_.shape[0]
        n = b_.shape[1]
        r.check_shape("a", a_, m if side in UNTURNED else n, m if side in UNTURNED else n)
        r.check_shape("b", b_, m, n)
        if c is None:
            shape = m, n
            new_c = r.new_zeros(shape)
        else:
            new_c = r.matrix_result("c", c, overwrite_c)
        c_ = r.matrix("c", new_c)
        r.check_shape("c", c_, m, n)
        output = r.name_if_callers("c", c, new_c)
        r.call_stoppably(output, max(m, n), r.layout, side, uplo, m, n, r.scalar("alpha", alpha),
                *r.in_layout(a_), *r.in_layout(b_), r.scalar("beta", beta, 0.0), *r.in_layout(c_))
        return new_c

    return routine


def make_syrk(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, alpha: ArrayLike, a: ArrayLike, beta: ArrayLike = 0.0,
            c: ArrayLike | None = None, trans: int = 0, lower: int = 0,
            overwrite_c: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `c`, in Fortran order on the host.

        Args:
            alpha: The number alpha.
            a: A matrix, n x k, or k x n with a transpose.
            beta: The number beta. If it is 0, the output's old values are not read.
            c: A matrix, n x n. Its other triangle is left as it is. The default is zeros.
            trans: op is nothing for 0, and the transpose for 1.
            lower: 0 uses the upper triangle of the matrix, and 1 the lower.
            overwrite_c: Allows the result to replace `c`, if that is {dtype} and in Fortran
                order.
        """
        r = DeviceCall(host, a=a, c=c) if any_on_device(a, c) else host
        trans = r.flag("trans", trans, "symmetric_trans")
        uplo = r.flag("lower", lower, "uplo")
        overwrite_c = r.switch("overwrite_c", overwrite_c)
        a_ = r.matrix("a", a)
        n = a_.shape[0 if trans in UNTURNED else 1]
        k = a_.shape[1 if trans in UNTURNED else 0]
        r.check_shape("a", a_, n if trans in UNTURNED else k, k if trans in UNTURNED else n)
        if c is None:
            shape = n, n
            new_c = r.new_zeros(shape)
        else:
            new_c = r.matrix_result("c", c, overwrite_c)
        c_ = r.matrix("c", new_c)
        r.check_shape("c", c_, n, n)
        if r.should_transpose(trans, "symmetric_trans", a_):
            a_ = a_.T
            trans = MIRRORED[trans]
        output = r.name_if_callers("c", c, new_c)
        r.call_stoppably(output, max(n, k), r.layout, uplo, trans, n, k, r.scalar("alpha", alpha),
                *r.in_layout(a_), r.scalar("beta", beta, 0.0), *r.in_layout(c_))
        return new_c

    return routine


def make_herk(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, alpha: ArrayLike, a: ArrayLike, beta: ArrayLike = 0.0,
            c: ArrayLike | None = None, trans: int = 0, lower: int = 0,
            overwrite_c: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `c`, in Fortran order on the host.

        Args:
            alpha: The real number alpha.
            a: A matrix, n x k, or k x n with a transpose.
            beta: The real number beta. If it is 0, the output's old values are not read.
            c: A matrix, n x n. Its other triangle is left as it is. The default is zeros.
            trans: op is nothing for 0, and the conjugate transpose for 2.
            lower: 0 uses the upper triangle of the matrix, and 1 the lower.
            overwrite_c: Allows the result to replace `c`, if that is {dtype} and in Fortran
                order.
        """
        r = DeviceCall(host, a=a, c=c) if any_on_device(a, c) else host
        trans = r.flag("trans", trans, "hermitian_trans")
        uplo = r.flag("lower", lower, "uplo")
        overwrite_c = r.switch("overwrite_c", overwrite_c)
        a_ = r.matrix("a", a)
        n = a_.shape[0 if trans in UNTURNED else 1]
        k = a_.shape[1 if trans in UNTURNED else 0]
        r.check_shape("a", a_, n if trans in UNTURNED else k, k if trans in UNTURNED else n)
        if c is None:
            shape = n, n
            new_c = r.new_zeros(shape)
        else:
            new_c = r.matrix_result("c", c, overwrite_c)
        c_ = r.matrix("c", new_c)
        r.check_shape("c", c_, n, n)
        output = r.name_if_callers("c", c, new_c)
        r.call_stoppably(output, max(n, k), r.layout, uplo, trans, n, k,
                r.number("alpha", alpha).real, *r.in_layout(a_), r.number("beta", beta, 0.0).real,
                *r.in_layout(c_))
        return new_c

    return routine


def make_syr2k(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
            c: ArrayLike | None = None, trans: int = 0, lower: int = 0,
            overwrite_c: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `c`, in Fortran order on the host.

        Args:
            alpha: The number alpha.
            a: A matrix, n x k, or k x n with a transpose.
            b: A matrix, n x k, or k x n with a transpose.
            beta: The number beta. If it is 0, the output's old values are not read.
            c: A matrix, n x n. Its other triangle is left as it is. The default is zeros.
            trans: op is nothing for 0, and the transpose for 1.
            lower: 0 uses the upper triangle of the matrix, and 1 the lower.
            overwrite_c: Allows the result to replace `c`, if that is {dtype} and in Fortran
                order.
        """
        r = DeviceCall(host, a=a, b=b, c=c) if any_on_device(a, b, c) else host
        trans = r.flag("trans", trans, "symmetric_trans")
        uplo = r.flag("lower", lower, "uplo")
        overwrite_c = r.switch("overwrite_c", overwrite_c)
        a_ = r.matrix("a", a)
        b_ = r.matrix("b", b)
        n = a_.shape[0 if trans in UNTURNED else 1]
        k = a_.shape[1 if trans in UNTURNED else 0]
        r.check_shape("a", a_, n if trans in UNTURNED else k, k if trans in UNTURNED else n)
        r.check_shape("b", b_, n if trans in UNTURNED else k, k if trans in UNTURNED else n)
        if c is None:
            shape = n, n
            new_c = r.new_zeros(shape)
        else:
            new_c = r.matrix_result("c", c, overwrite_c)
        c_ = r.matrix("c", new_c)
        r.check_shape("c", c_, n, n)
        if r.should_transpose(trans, "symmetric_trans", a_, b_):
            a_ = a_.T
            b_ = b_.T
            trans = MIRRORED[trans]
        output = r.name_if_callers("c", c, new_c)
        r.call_stoppably(output, max(n, k), r.layout, uplo, trans, n, k, r.scalar("alpha", alpha),
                *r.in_layout(a_), *r.in_layout(b_), r.scalar("beta", beta, 0.0), *r.in_layout(c_))
        return new_c

    return routine


def make_her2k(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, alpha: ArrayLike, a: ArrayLike, b: ArrayLike, beta: ArrayLike = 0.0,
            c: ArrayLike | None = None, trans: int = 0, lower: int = 0,
            overwrite_c: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `c`, in Fortran order on the host.

        Args:
            alpha: The number alpha.
            a: A matrix, n x k, or k x n with a transpose.
            b: A matrix, n x k, or k x n with a transpose.
            beta: The real number beta. If it is 0, the output's old values are not read.
            c: A matrix, n x n. Its other triangle is left as it is. The default is zeros.
            trans: op is nothing for 0, and the conjugate transpose for 2.
            lower: 0 uses the upper triangle of the matrix, and 1 the lower.
            overwrite_c: Allows the result to replace `c`, if that is {dtype} and in Fortran
                order.
        """
        r = DeviceCall(host, a=a, b=b, c=c) if any_on_device(a, b, c) else host
        trans = r.flag("trans", trans, "hermitian_trans")
        uplo = r.flag("lower", lower, "uplo")
        overwrite_c = r.switch("overwrite_c", overwrite_c)
        a_ = r.matrix("a", a)
        b_ = r.matrix("b", b)
        n = a_.shape[0 if trans in UNTURNED else 1]
        k = a_.shape[1 if trans in UNTURNED else 0]
        r.check_shape("a", a_, n if trans in UNTURNED else k, k if trans in UNTURNED else n)
        r.check_shape("b", b_, n if trans in UNTURNED else k, k if trans in UNTURNED else n)
        if c is None:
            shape = n, n
            new_c = r.new_zeros(shape)
        else:
            new_c = r.matrix_result("c", c, overwrite_c)
        c_ = r.matrix("c", new_c)
        r.check_shape("c", c_, n, n)
        output = r.name_if_callers("c", c, new_c)
        r.call_stoppably(output, max(n, k), r.layout, uplo, trans, n, k, r.scalar("alpha", alpha),
                *r.in_layout(a_), *r.in_layout(b_), r.number("beta", beta, 0.0).real,
                *r.in_layout(c_))
        return new_c

    return routine


def make_trmm(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, alpha: ArrayLike, a: ArrayLike, b: ArrayLike, side: int = 0,
            lower: int = 0, trans_a: int = 0, diag: int = 0, overwrite_b: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `b`, in Fortran order on the host.

        Args:
            alpha: The number alpha.
            a: A matrix, m x m, or n x n on the right side. Its other triangle is not read.
            b: A matrix, m x n.
            side: 0 puts A on the left of B, and 1 on the right.
            lower: 0 uses the upper triangle of the matrix, and 1 the lower.
            trans_a: op is nothing for 0, the transpose for 1, and the conjugate transpose for 2.
            diag: 1 takes the diagonal of A to be all ones, and does not read it.
            overwrite_b: Allows the result to replace `b`, if that is {dtype} and in Fortran
                order.
        """
        r = DeviceCall(host, a=a, b=b) if any_on_device(a, b) else host
        side = r.flag("side", side, "side")
        uplo = r.flag("lower", lower, "uplo")
        transa = r.flag("trans_a", trans_a, "trans")
        diag = r.flag("diag", diag, "diag")
        overwrite_b = r.switch("overwrite_b", overwrite_b)
        a_ = r.matrix("a", a)
        new_b = r.matrix_result("b", b, overwrite_b)
        b_ = r.matrix("b", new_b)
        m = b_.shape[0]
        n = b_.shape[1]
        r.check_covers("a", a_, m if side in UNTURNED else n, m if side in UNTURNED else n)
        r.check_shape("b", b_, m, n)
        if r.should_transpose(transa, "trans", a_):
            a_ = a_.T
            transa = MIRRORED[transa]
            uplo = MIRRORED[uplo]
        output = r.name_if_callers("b", b, new_b)
        r.call_stoppably(output, max(m, n), r.layout, side, uplo, transa, diag, m, n,
                r.scalar("alpha", alpha), *r.in_layout(a_), *r.in_layout(b_))
        return new_b

    return routine


def make_trsm(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, alpha: ArrayLike, a: ArrayLike, b: ArrayLike, side: int = 0,
            lower: int = 0, trans_a: int = 0, diag: int = 0, overwrite_b: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `b`, in Fortran order on the host.

        Args:
            alpha: The number alpha.
            a: A matrix, m x m, or n x n on the right side. Its other triangle is not read.
            b: A matrix, m x n.
            side: 0 puts A on the left of B, and 1 on the right.
            lower: 0 uses the upper triangle of the matrix, and 1 the lower.
            trans_a: op is nothing for 0, the transpose for 1, and the conjugate transpose for 2.
            diag: 1 takes the diagonal of A to be all ones, and does not read it.
            overwrite_b: Allows the result to replace `b`, if that is {dtype} and in Fortran
                order.
        """
        r = DeviceCall(host, a=a, b=b) if any_on_device(a, b) else host
        side = r.flag("side", side, "side")
        uplo = r.flag("lower", lower, "uplo")
        transa = r.flag("trans_a", trans_a, "trans")
        diag = r.flag("diag", diag, "diag")
        overwrite_b = r.switch("overwrite_b", overwrite_b)
        a_ = r.matrix("a", a)
        new_b = r.matrix_result("b", b, overwrite_b)
        b_ = r.matrix("b", new_b)
        m = b_.shape[0]
        n = b_.shape[1]
        r.check_shape("a", a_, m if side in UNTURNED else n, m if side in UNTURNED else n)
        r.check_shape("b", b_, m, n)
        if r.should_transpose(transa, "trans", a_):
            a_ = a_.T
            transa = MIRRORED[transa]
            uplo = MIRRORED[uplo]
        output = r.name_if_callers("b", b, new_b)
        r.call_stoppably(output, max(m, n), r.layout, side, uplo, transa, diag, m, n,
                r.scalar("alpha", alpha), *r.in_layout(a_), *r.in_layout(b_))
        return new_b

    return routine


def make_omatcopy(host: Routine) -> Callable[..., Any]:
    def routine(_: type, /, alpha: ArrayLike, a: ArrayLike, b: ArrayLike | None = None,
            trans: int = 0, overwrite_b: int = 0) -> Any:
        """{summary}.

        Arrays of any numeric type are converted to {dtype}. If any is on the device, the result
        is an Array. Returns the new `b`, in Fortran order on the host.

        Args:
            alpha: The number alpha.
            a: A matrix, rows x cols.
            b: A matrix, rows x cols, or cols x rows with a transpose. The default is zeros.
            trans: op is nothing for 0, the transpose for 1, the conjugate transpose for 2, and
                the conjugate for 3.
            overwrite_b: Allows the result to replace `b`, if that is {dtype} and in Fortran
                order.
        """
        r = DeviceCall(host, a=a, b=b) if any_on_device(a, b) else host
        trans = r.flag("trans", trans, "trans_or_conj")
        overwrite_b = r.switch("overwrite_b", overwrite_b)
        a_ = r.matrix("a", a)
        rows = a_.shape[0]
        cols = a_.shape[1]
        r.check_shape("a", a_, rows, cols)
        if b is None:
            shape = rows if trans in UNTURNED else cols, cols if trans in UNTURNED else rows
            new_b = r.new_zeros(shape)
        else:
            new_b = r.matrix_result("b", b, overwrite_b)
        b_ = r.matrix("b", new_b)
        r.check_shape("b", b_, rows if trans in UNTURNED else cols,
                cols if trans in UNTURNED else rows)
        if r.should_transpose(trans, "trans_or_conj", a_):
            a_ = a_.T
            trans = MIRRORED[trans]
            rows, cols = cols, rows
        output = r.name_if_callers("b", b, new_b)
        r.call_stoppably(output, max(rows, cols), r.layout, trans, rows, cols,
                r.scalar("alpha", alpha), *r.in_layout(a_), *r.in_layout(b_))
        return new_b

    return routine


# Each family's maker, its routines with their types, and its summary.
FAMILIES: tuple[tuple[Maker, dict[str, str], str], ...] = (
    (make_rotg, {"srotg": "s", "drotg": "d"},
     "Finds the rotation (c, s) that takes (a, b) to (r, 0). a becomes r, and b encodes it"),
    (make_rotg, {"crotg": "c", "zrotg": "z"},
     "Finds the rotation (c, s) that takes (a, b) to (r, 0). a becomes r"),
    (make_rotmg, {"srotmg": "s", "drotmg": "d"},
     "Finds the modified rotation that zeroes the second of (sqrt(d1) x1, sqrt(d2) y1)"),
    (make_rot, {"srot": "s", "drot": "d", "csrot": "c", "zdrot": "z"},
     "(x, y) = (c x + s y, c y - s x)"),
    (make_rotm, {"srotm": "s", "drotm": "d"},
     "Applies the modified rotation in param to each pair (x, y)"),
    (make_swap, {"sswap": "s", "dswap": "d", "cswap": "c", "zswap": "z"},
     "Exchanges x and y"),
    (make_scal, {"sscal": "s", "dscal": "d", "cscal": "c", "zscal": "z"},
     "x = alpha x"),
    (make_csscal, {"csscal": "c", "zdscal": "z"},
     "x = alpha x, with a real alpha"),
    (make_copy, {"scopy": "s", "dcopy": "d", "ccopy": "c", "zcopy": "z"},
     "y = x"),
    (make_axpy, {"saxpy": "s", "daxpy": "d", "caxpy": "c", "zaxpy": "z"},
     "y = alpha x + y"),
    (make_axpby, {"saxpby": "s", "daxpby": "d", "caxpby": "c", "zaxpby": "z"},
     "y = alpha x + beta y"),
    (make_dot, {"sdot": "s", "ddot": "d"},
     "result = x^T y"),
    (make_dot, {"cdotu": "c", "zdotu": "z"},
     "result = x^T y"),
    (make_dot, {"cdotc": "c", "zdotc": "z"},
     "result = x^H y"),
    (make_sdsdot, {"sdsdot": "s"},
     "result = sb + x^T y, summed in double precision"),
    (make_dsdot, {"dsdot": "sd"},
     "result = x^T y for single-precision vectors, in double precision"),
    (make_nrm2, {"snrm2": "s", "dnrm2": "d", "scnrm2": "cs", "dznrm2": "zd"},
     "result = the Euclidean norm of x, safe from overflow"),
    (make_asum, {"sasum": "s", "dasum": "d", "scasum": "cs", "dzasum": "zd"},
     "result = the sum of |re| + |im| over x"),
    (make_iamax, {"isamax": "si", "idamax": "di", "icamax": "ci", "izamax": "zi"},
     "result = the index of the first element of x with the largest |re| + |im|"),
    (make_gemv, {"sgemv": "s", "dgemv": "d", "cgemv": "c", "zgemv": "z"},
     "y = alpha op(A) x + beta y"),
    (make_gbmv, {"sgbmv": "s", "dgbmv": "d", "cgbmv": "c", "zgbmv": "z"},
     "y = alpha op(A) x + beta y, for a band matrix A"),
    (make_symv, {"ssymv": "s", "dsymv": "d"},
     "y = alpha A x + beta y, for a symmetric A"),
    (make_sbmv, {"ssbmv": "s", "dsbmv": "d"},
     "y = alpha A x + beta y, for a symmetric band matrix A"),
    (make_spmv, {"sspmv": "s", "dspmv": "d"},
     "y = alpha A x + beta y, for a packed symmetric A"),
    (make_spmv, {"cspmv": "c", "zspmv": "z"},
     "y = alpha A x + beta y, for a packed symmetric A"),
    (make_symv, {"chemv": "c", "zhemv": "z"},
     "y = alpha A x + beta y, for a Hermitian A"),
    (make_sbmv, {"chbmv": "c", "zhbmv": "z"},
     "y = alpha A x + beta y, for a Hermitian band matrix A"),
    (make_spmv, {"chpmv": "c", "zhpmv": "z"},
     "y = alpha A x + beta y, for a packed Hermitian A"),
    (make_trmv, {"strmv": "s", "dtrmv": "d", "ctrmv": "c", "ztrmv": "z"},
     "x = op(A) x, for a triangular A"),
    (make_tbmv, {"stbmv": "s", "dtbmv": "d", "ctbmv": "c", "ztbmv": "z"},
     "x = op(A) x, for a triangular band matrix A"),
    (make_tpmv, {"stpmv": "s", "dtpmv": "d", "ctpmv": "c", "ztpmv": "z"},
     "x = op(A) x, for a packed triangular A"),
    (make_trsv, {"strsv": "s", "dtrsv": "d", "ctrsv": "c", "ztrsv": "z"},
     "x = op(A)^-1 x, for a triangular A"),
    (make_tbmv, {"stbsv": "s", "dtbsv": "d", "ctbsv": "c", "ztbsv": "z"},
     "x = op(A)^-1 x, for a triangular band matrix A"),
    (make_tpmv, {"stpsv": "s", "dtpsv": "d", "ctpsv": "c", "ztpsv": "z"},
     "x = op(A)^-1 x, for a packed triangular A"),
    (make_ger, {"sger": "s", "dger": "d"},
     "A = alpha x y^T + A"),
    (make_ger, {"cgeru": "c", "zgeru": "z"},
     "A = alpha x y^T + A"),
    (make_ger, {"cgerc": "c", "zgerc": "z"},
     "A = alpha x y^H + A"),
    (make_syr, {"ssyr": "s", "dsyr": "d"},
     "A = alpha x x^T + A, for a symmetric A"),
    (make_syr, {"csyr": "c", "zsyr": "z"},
     "A = alpha x x^T + A, for a symmetric A"),
    (make_spr, {"sspr": "s", "dspr": "d"},
     "A = alpha x x^T + A, for a packed symmetric A"),
    (make_spr, {"cspr": "c", "zspr": "z"},
     "A = alpha x x^T + A, for a packed symmetric A"),
    (make_her, {"cher": "c", "zher": "z"},
     "A = alpha x x^H + A, for a Hermitian A"),
    (make_hpr, {"chpr": "c", "zhpr": "z"},
     "A = alpha x x^H + A, for a packed Hermitian A"),
    (make_syr2, {"ssyr2": "s", "dsyr2": "d"},
     "A = alpha x y^T + alpha y x^T + A, for a symmetric A"),
    (make_spr2, {"sspr2": "s", "dspr2": "d"},
     "A = alpha x y^T + alpha y x^T + A, for a packed symmetric A"),
    (make_syr2, {"cher2": "c", "zher2": "z"},
     "A = alpha x y^H + conj(alpha) y x^H + A, for a Hermitian A"),
    (make_spr2, {"chpr2": "c", "zhpr2": "z"},
     "A = alpha x y^H + conj(alpha) y x^H + A, for a packed Hermitian A"),
    (make_gemm, {"sgemm": "s", "dgemm": "d", "cgemm": "c", "zgemm": "z"},
     "C = alpha op(A) op(B) + beta C"),
    (make_gemmtr, {"sgemmtr": "s", "dgemmtr": "d", "cgemmtr": "c", "zgemmtr": "z"},
     "C = alpha op(A) op(B) + beta C, in one triangle of C"),
    (make_symm, {"ssymm": "s", "dsymm": "d", "csymm": "c", "zsymm": "z"},
     "C = alpha A B + beta C, or with B A on the right side, for a symmetric A"),
    (make_hemm, {"chemm": "c", "zhemm": "z"},
     "C = alpha A B + beta C, or with B A on the right side, for a Hermitian A"),
    (make_syrk, {"ssyrk": "s", "dsyrk": "d", "csyrk": "c", "zsyrk": "z"},
     "C = alpha op(A) op(A)^T + beta C, for a symmetric C"),
    (make_herk, {"cherk": "c", "zherk": "z"},
     "C = alpha op(A) op(A)^H + beta C, for a Hermitian C"),
    (make_syr2k, {"ssyr2k": "s", "dsyr2k": "d", "csyr2k": "c", "zsyr2k": "z"},
     "C = alpha op(A) op(B)^T + alpha op(B) op(A)^T + beta C, for a symmetric C"),
    (make_her2k, {"cher2k": "c", "zher2k": "z"},
     "C = alpha op(A) op(B)^H + conj(alpha) op(B) op(A)^H + beta C, for a Hermitian C"),
    (make_trmm, {"strmm": "s", "dtrmm": "d", "ctrmm": "c", "ztrmm": "z"},
     "B = alpha op(A) B, or alpha B op(A) on the right side, for a triangular A"),
    (make_trsm, {"strsm": "s", "dtrsm": "d", "ctrsm": "c", "ztrsm": "z"},
     "B = alpha op(A)^-1 B, or alpha B op(A)^-1 on the right side, for a triangular A"),
    (make_omatcopy, {"somatcopy": "s", "domatcopy": "d", "comatcopy": "c", "zomatcopy": "z"},
     "B = alpha op(A)"),
)
