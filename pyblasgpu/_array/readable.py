"""How an Array becomes a Python number or text. The host must wait for those."""

from typing import Any

from numpy.typing import NDArray

from pyblasgpu._array.base import ArrayBase
from pyblasgpu._array.copying import download
from pyblasgpu._core.streams import is_capturing
from pyblasgpu._core.types import name_of

_MOST_PRINTED = 1000  # elements


class Readable(ArrayBase):
    __slots__ = ()

    def get(self) -> NDArray[Any]:
        """Returns a copy in host memory, once the work queued on the array has finished.

        Without ml_dtypes, bfloat16 values come as float32, which holds them exactly.
        """
        return download(self)

    def tolist(self) -> Any:
        """Returns the elements as nested lists of Python numbers."""
        return self.get().tolist()

    def item(self) -> Any:
        """Returns the only element as a Python number, once the work queued on it has finished."""
        return self._element("item")

    def __float__(self) -> float:
        return float(self._element("float"))

    def __complex__(self) -> complex:
        return complex(self._element("complex"))

    def __int__(self) -> int:
        return int(self._element("int"))

    def __bool__(self) -> bool:
        return bool(self._element("a truth value"))

    def __index__(self) -> int:
        if self.shape or self.dtype.kind not in "iu":
            raise TypeError(
                "only an Array of integers with no dimensions is an index, but this one is "
                f"{name_of(self.dtype)} with shape {self.shape}"
            )
        return int(self)

    def __round__(self, digits: int | None = None) -> Any:
        return round(self._element("round"), digits)

    def __format__(self, spec: str) -> str:
        return format(self._element("a format"), spec) if spec else str(self)

    def __repr__(self) -> str:
        facts = f"shape={self.shape}, dtype={name_of(self.dtype)}, device='{self.device}'"
        if not (self.shape or is_capturing()):
            facts += f", value={self.get()!s}"
        return f"pyblasgpu.Array({facts})"

    def __str__(self) -> str:
        return repr(self) if self.size > _MOST_PRINTED or is_capturing() else str(self.get())

    def _element(self, purpose: str) -> Any:
        if self.size != 1:
            raise ValueError(
                f"{purpose} needs an Array of one element, but the shape is {self.shape}: "
                "call .any(), .all() or .get()"
            )
        return self.get().item()
