"""The matrix product in NumPy's convention."""

from typing import Any, Literal, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from pyblasgpu._array.array import Array
from pyblasgpu._array.multiplying import matmul_as, plan_plain
from pyblasgpu._array.plans import Plan, find, plans

_Out = TypeVar("_Out")
_Activation: TypeAlias = Literal["relu"] | None
_Host: TypeAlias = NDArray[Any]
_ndarray, _plans = np.ndarray, plans["matmul"]
_OWN = (Array, np.ndarray)  # other libraries' arrays have plans only once they are read


@overload
def matmul(
    a: _Host,
    b: _Host,
    out: None = None,
    *,
    bias: _Host | None = None,
    activation: _Activation = None,
) -> _Host: ...
@overload
def matmul(
    a: Array, b: object, out: None = None, *, bias: object = None, activation: _Activation = None
) -> Array: ...
@overload
def matmul(
    a: _Host, b: Array, out: None = None, *, bias: object = None, activation: _Activation = None
) -> Array: ...
@overload
def matmul(
    a: object, b: object, out: None = None, *, bias: object = None, activation: _Activation = None
) -> Any: ...
@overload
def matmul(
    a: object, b: object, out: _Out, *, bias: object = None, activation: _Activation = None
) -> _Out: ...
def matmul(a: Any, b: Any, out: Any = None, *, bias: Any = None, activation: Any = None) -> Any:
    """Returns the matrix product of `a` and `b`, by the rules of `numpy.matmul`.

    The last two dimensions hold the matrices, and any others are a batch that broadcasts. A 1-D
    `a` is a row and a 1-D `b` is a column.

    Args:
        a: A NumPy array, an Array, or a device array of another library.
        b: Likewise. The two types promote as in NumPy, and integers wrap as they do there.
        out: An array of the result's shape to write into. It may overlap `a` or `b`, and have
            another precision.
        bias: Is added to each (m, n) matrix of the product: to every row if its shape is (n,) or
            (1, n), and to every column if it is (m, 1). It does not change a float result's
            type, and promotes an integer one.
        activation: "relu" then sets negative elements to 0. Both steps are fused into the product.

    Returns:
        `out` if it is given, else an Array if any operand is a device array, else an ndarray.
    """
    if out is bias is activation is None and type(a) is type(b) is _ndarray:
        plan: Plan | None
        try:  # `find`, spelt out for the commonest call
            plan = _plans[a.shape, a.strides, a.dtype][b.shape, b.strides, b.dtype]
        except KeyError:
            plan = plan_plain("matmul", a, b)
        if plan:
            return plan(a, b, None)
    elif bias is activation is None and type(a) in _OWN and (found := find("matmul", a, b, out)):
        return found(a, b, out)
    return matmul_as(Array, a, b, out, bias, activation)
