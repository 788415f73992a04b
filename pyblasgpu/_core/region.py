"""One description for the elements of any array, in host or device memory."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyblasgpu._core.strides import Shape, Strides, byte_span, is_nested

# Proving that two views interleave can take exponential time. Past this effort, assume they meet.
_MOST_OVERLAP_WORK: Any = 10_000


@dataclass(slots=True, eq=False)
class Region:
    """Where an array's elements lie. It can be cut up without touching them."""

    address: int
    shape: Shape
    strides: Strides
    dtype: np.dtype[Any]
    owner: object  # keeps the memory alive
    on_host: bool  # False wherever it may be on a GPU
    conjugated: bool = False  # the values are the conjugates of what the memory holds

    @classmethod
    def of(cls, array: NDArray[Any]) -> Region:
        return cls(array.ctypes.data, array.shape, array.strides, array.dtype, array, True)

    def view(self, shape: Shape, strides: Strides, offset: int = 0) -> Region:
        address = self.address + offset
        return Region(
            address, shape, strides, self.dtype, self.owner, self.on_host, self.conjugated
        )

    def conj(self) -> Region:
        return replace(self, conjugated=self.dtype.kind == "c" and not self.conjugated)

    def without_memory(self) -> Region:
        """The same layout, for a plan, which must keep no array alive."""
        return Region(0, self.shape, self.strides, self.dtype, None, self.on_host, self.conjugated)

    def cut(self, axis: int, start: int, length: int) -> Region:
        """Keeps at most `length` indices of one axis, from `start`."""
        shape = list(self.shape)
        shape[axis] = min(length, shape[axis] - start)
        return self.view(tuple(shape), self.strides, start * self.strides[axis])

    def with_new_axis(self, axis: int) -> Region:
        """Adds one of length 1, at a place that counts from the end."""
        at = max(len(self.shape) + 1 + axis, 0)
        shape, strides = self.shape, self.strides
        return self.view((*shape[:at], 1, *shape[at:]), (*strides[:at], 0, *strides[at:]))

    def with_matrices_transposed(self) -> Region:
        *batch, rows, columns = self.shape
        *steps, down, along = self.strides
        return self.view((*batch, columns, rows), (*steps, along, down))

    def as_numpy(self) -> NDArray[Any]:
        """Returns a view, whose elements NumPy may touch only if they are on the host."""
        return np.asarray(self).view(self.dtype)  # the array interface cannot name bfloat16

    def span(self) -> tuple[int, int]:
        """Returns the address of the lowest byte, and that of the end."""
        low, high = byte_span(self.shape, self.strides, self.dtype.itemsize)
        return self.address + low, self.address + high

    def check_is_possible(self) -> None:
        """For a description that comes from another library."""
        shape, strides = self.shape, self.strides
        if len(shape) == len(strides) and min(shape, default=0) >= 0:
            low, high = self.span()
            has_a_place = 0 <= low <= high < 2**64 and (self.address or 0 in shape)
            sizes = math.prod(filter(None, shape)) * self.dtype.itemsize, *map(abs, strides)
            if has_a_place and max(sizes) < 2**63:
                return
        raise ValueError(
            f"no array has shape {shape} and strides {strides} at address {self.address:#x}"
        )

    def has_gaps(self) -> bool:
        """Whether the span may hold bytes that belong to no element."""
        (low, high), itemsize = self.span(), self.dtype.itemsize
        fills_span = high - low == math.prod(self.shape) * itemsize
        return not (fills_span and is_nested(self.shape, self.strides, itemsize))

    def is_transpose_of(self, other: Region) -> bool:
        return self.address == other.address and self.lies_like(other.with_matrices_transposed())

    def lies_like(self, other: Region) -> bool:
        """Whether each element is as far from the first as its counterpart in `other` is."""
        steps = zip(self.shape, self.strides, other.strides, strict=False)
        same_steps = all(length == 1 or ours == theirs for length, ours, theirs in steps)
        return self.shape == other.shape and self.dtype == other.dtype and same_steps

    def may_overlap(self, other: Region) -> bool:
        (low, high), (other_low, other_high) = self.span(), other.span()
        if max(low, other_low) >= min(high, other_high):
            return False
        # NumPy only does arithmetic on the addresses, so they may be a GPU's.
        views = np.asarray(self), np.asarray(other)
        return bool(np.may_share_memory(*views, max_work=_MOST_OVERLAP_WORK))

    @property
    def __array_interface__(self) -> dict[str, Any]:
        return {
            "version": 3,
            "shape": self.shape,
            "strides": self.strides,
            "typestr": self.dtype.str,
            "data": (self.address, False),
        }
