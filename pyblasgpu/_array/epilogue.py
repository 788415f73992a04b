"""The bias and activation that `matmul` applies before it stores its result."""

import numpy as np

from pyblasgpu._array.array import Array, region_of
from pyblasgpu._array.operands import Operand
from pyblasgpu._core import transfer as _transfer
from pyblasgpu._core.descriptor import Epilogue
from pyblasgpu._core.region import Region
from pyblasgpu._core.strides import Shape
from pyblasgpu._core.types import DType, name_of, sum_type


def check_activation(activation: object) -> None:
    if not (activation is None or (isinstance(activation, str) and activation == "relu")):
        raise ValueError(f"matmul: activation is {activation!r}, but must be None or 'relu'")


def epilogue_for(
    a: Operand, b: Operand, compute: DType, bias: Operand | None, activation: str | None
) -> Epilogue:
    if activation and compute.kind == "c":
        raise TypeError(f"matmul: activation is 'relu', which a {compute} product cannot have")
    if bias is None:
        return Epilogue(None, False, bool(activation))
    if bias.dtype.kind == "c" and compute.kind != "c":
        raise TypeError(f"matmul: bias is {bias.dtype}, but the product is {name_of(compute)}")
    choices = _bias_shapes(a, b)
    if bias.shape not in choices:
        allowed = " or ".join(map(str, choices))
        raise ValueError(f"matmul: bias has shape {bias.shape}, but must have shape {allowed}")
    values = region_of(packed_bias(bias, compute))
    vector = values.view((bias.size,), (values.dtype.itemsize,))
    return Epilogue(vector, choices[bias.shape], bool(activation))


def is_ready(bias: Operand, compute: DType) -> bool:
    """Whether the core takes the bias as it is: with no gaps, and in the type of the sums."""
    dtype = sum_type(compute)
    steps = zip(bias.shape, bias.strides, strict=True)
    if bias.dtype != dtype or any(n > 1 and step != dtype.itemsize for n, step in steps):
        return False
    if isinstance(bias, Array):
        return bias._form.aligned and not bias._form.conjugated
    return bias.flags.aligned


def packed_bias(bias: Operand, compute: DType) -> Operand:
    if is_ready(bias, compute):
        return bias
    dtype = sum_type(compute)
    if isinstance(bias, Array):
        return bias.astype(dtype)
    packed = np.empty(bias.shape, dtype)
    _transfer.copy(Region.of(packed), Region.of(bias))
    return packed


def _bias_shapes(a: Operand, b: Operand) -> dict[Shape, bool]:
    """Gives each shape that broadcasts along one side, and whether it has a value for each row."""
    rows, columns = a.shape[-2:-1], b.shape[1:][-1:]
    if rows and columns:
        return {columns: False, (1, *columns): False, (*rows, 1): True}
    return {rows + columns: bool(rows)}
