"""`x.flat`, which indexes all the elements in C order."""

from collections.abc import Iterator
from typing import Any

from pyblasgpu._array.shaping import reshaped, reshaped_copy, reshaped_view


class Flat:
    def __init__(self, array: Any) -> None:
        self._array, self._shape = array, (array.size,)

    def __len__(self) -> int:
        return int(self._array.size)

    def __iter__(self) -> Iterator[Any]:
        yield from reshaped(self._array, self._shape)

    def __eq__(self, other: object) -> Any:
        return self[:] == (other[:] if isinstance(other, Flat) else other)

    def __ne__(self, other: object) -> Any:
        return ~(self == other)

    def __getitem__(self, key: object) -> Any:
        return reshaped(self._array, self._shape)[key].copy()

    def __setitem__(self, key: object, value: object) -> None:
        view = reshaped_view(self._array, self._shape)
        target = reshaped_copy(self._array, self._shape) if view is None else view
        target[key] = value
        if view is None:
            self._array[...] = reshaped(target, self._array.shape)
