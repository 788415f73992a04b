"""What NumPy's products do for a subclass of ndarray, such as `numpy.matrix`."""

from typing import Any

import numpy as np


def subclassed(*operands: object) -> list[Any]:
    return [x for x in operands if type(x) is not np.ndarray and isinstance(x, np.ndarray)]


def has_own_rules(*operands: object) -> bool:
    """Whether one overrides NumPy's functions, as for units. Only NumPy can ask it for a result."""
    for x in subclassed(*operands):
        for hook in ("__array_ufunc__", "__array_function__"):
            if getattr(type(x), hook) is not getattr(np.ndarray, hook):
                return True
    return False


def wrapped(result: Any, *operands: object) -> Any:
    """Gives a new host array the class of the first ndarray that has the highest priority."""
    candidates = [x for x in operands if isinstance(x, np.ndarray)]
    if not candidates or type(result) is not np.ndarray:
        return result
    return max(candidates, key=lambda x: x.__array_priority__).__array_wrap__(result)
