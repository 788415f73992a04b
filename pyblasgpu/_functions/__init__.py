"""The functions of the namespace that are composed from Array's operations and the core's verbs."""

from pyblasgpu._functions.contraction import einsum
from pyblasgpu._functions.joining import append, block, column_stack, concat, hstack, stack, vstack
from pyblasgpu._functions.matrices import diag, eye, fill_diagonal, identity, tril, triu
from pyblasgpu._functions.products import cross, kron, outer, tensordot, vecdot
from pyblasgpu._functions.rearranging import (
    array_split,
    atleast_1d,
    atleast_2d,
    broadcast_arrays,
    expand_dims,
    flip,
    moveaxis,
    split,
    unstack,
)
from pyblasgpu._functions.repeating import meshgrid, repeat, roll, tile
from pyblasgpu._functions.sequences import diff, linspace
from pyblasgpu._functions.sets import (
    array_equal,
    isin,
    unique,
    unique_all,
    unique_counts,
    unique_inverse,
    unique_values,
)
from pyblasgpu._functions.sorting import argpartition, argsort, searchsorted, sort
from pyblasgpu._functions.statistics import bincount, cov, median

concatenate = concat

__all__ = [
    "append",
    "argpartition",
    "argsort",
    "array_equal",
    "array_split",
    "atleast_1d",
    "atleast_2d",
    "bincount",
    "block",
    "broadcast_arrays",
    "column_stack",
    "concat",
    "concatenate",
    "cov",
    "cross",
    "diag",
    "diff",
    "einsum",
    "expand_dims",
    "eye",
    "fill_diagonal",
    "flip",
    "hstack",
    "identity",
    "isin",
    "kron",
    "linspace",
    "median",
    "meshgrid",
    "moveaxis",
    "outer",
    "repeat",
    "roll",
    "searchsorted",
    "sort",
    "split",
    "stack",
    "tensordot",
    "tile",
    "tril",
    "triu",
    "unique",
    "unique_all",
    "unique_counts",
    "unique_inverse",
    "unique_values",
    "unstack",
    "vecdot",
    "vstack",
]
