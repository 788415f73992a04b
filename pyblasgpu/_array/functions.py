"""The functions that the operator table gives, such as `exp`."""

from pyblasgpu._core.library import load_generated

_functions = load_generated("functions").FUNCTIONS

globals().update(_functions)
__all__ = sorted(_functions)
