"""NumPy's methods that are other spellings of the package's functions."""

import operator
from collections.abc import Callable
from typing import Any, Literal

from pyblasgpu._array.base import ArrayBase, Kind
from pyblasgpu._array.overriding import namespace


def _method(name: str) -> Callable[..., Any]:
    def method(self: ArrayBase, *args: Any, **kwargs: Any) -> Any:
        return getattr(namespace(), name)(self, *args, **kwargs)

    method.__name__, method.__qualname__ = name, f"Array.{name}"
    method.__doc__ = f"Calls `pyblasgpu.{name}` with this Array first."
    return method


class Methods(ArrayBase):
    __slots__ = ()

    all, any = _method("all"), _method("any")
    argmax, argmin = _method("argmax"), _method("argmin")
    max, min = _method("max"), _method("min")
    sum, prod = _method("sum"), _method("prod")
    cumsum, cumprod = _method("cumsum"), _method("cumprod")
    mean, std, var = _method("mean"), _method("std"), _method("var")
    clip, round = _method("clip"), _method("round")
    dot, trace, diagonal = _method("dot"), _method("trace"), _method("diagonal")
    nonzero, take = _method("nonzero"), _method("take")
    ravel, squeeze, swapaxes = _method("ravel"), _method("squeeze"), _method("swapaxes")
    argsort, searchsorted, repeat = _method("argsort"), _method("searchsorted"), _method("repeat")

    def sort(self: Any, axis: int = -1, *args: Any, **kwargs: Any) -> None:
        """Like `pyblasgpu.sort`, but in place."""
        self[...] = namespace().sort(self, operator.index(axis), *args, **kwargs)

    def reshape(
        self: Kind, *shape: Any, order: Literal["C", "F"] = "C", copy: bool | None = None
    ) -> Kind:
        """Like `pyblasgpu.reshape`. The lengths may also be separate arguments."""
        lengths = shape[0] if len(shape) == 1 else shape
        result: Kind = namespace().reshape(self, lengths, order, copy=copy)
        return result

    def transpose(self: Kind, *axes: Any) -> Kind:
        """Like `pyblasgpu.transpose`. The axes may also be separate arguments."""
        result: Kind = namespace().transpose(self, axes[0] if len(axes) == 1 else axes or None)
        return result

    def flatten(self: Kind, order: Literal["C", "F"] = "C") -> Kind:
        """Returns a copy with one dimension."""
        result: Kind = namespace().reshape(self, -1, order, copy=True)
        return result

    def to_device(self: Kind, device: str, /, *, stream: None = None) -> Kind:
        """Returns the Array on "cpu" or a GPU such as "cuda:0", which is itself if it is there."""
        if stream is not None:
            raise ValueError("to_device: stream must be None: choose one with use_stream")
        result: Kind = namespace().asarray(self, device=device)
        return result
