"""The functions of the namespace that are composed from Array's operations and the core's verbs."""

from pyblasgpu._functions.contraction import einsum
from pyblasgpu._functions.indices import (
    argwhere,
    delete,
    diag_indices,
    diag_indices_from,
    ix_,
    put_along_axis,
    tril_indices,
    triu_indices,
    unravel_index,
)
from pyblasgpu._functions.joining import (
    append,
    block,
    column_stack,
    concat,
    dstack,
    hstack,
    stack,
    vstack,
)
from pyblasgpu._functions.matrices import diag, eye, fill_diagonal, identity, tril, triu
from pyblasgpu._functions.missing import nan_to_num, nanmax, nanmean, nanmin, nanstd, nansum, nanvar
from pyblasgpu._functions.padding import pad
from pyblasgpu._functions.products import cross, inner, kron, outer, tensordot, vecdot
from pyblasgpu._functions.quantiles import median, percentile, quantile
from pyblasgpu._functions.rearranging import (
    array_split,
    atleast_1d,
    atleast_2d,
    broadcast_arrays,
    expand_dims,
    flip,
    fliplr,
    flipud,
    hsplit,
    moveaxis,
    split,
    unstack,
    vsplit,
)
from pyblasgpu._functions.repeating import meshgrid, repeat, roll, tile
from pyblasgpu._functions.sequences import diff, linspace, logspace
from pyblasgpu._functions.sets import (
    array_equal,
    isin,
    unique,
    unique_all,
    unique_counts,
    unique_inverse,
    unique_values,
)
from pyblasgpu._functions.sorting import argpartition, argsort, partition, searchsorted, sort
from pyblasgpu._functions.statistics import average, corrcoef, cov, ptp
from pyblasgpu._functions.tallying import bincount
from pyblasgpu._functions.ufunc_methods import attach_ufunc_methods

attach_ufunc_methods()
concatenate = concat

__all__ = [
    "append",
    "argpartition",
    "argsort",
    "argwhere",
    "array_equal",
    "array_split",
    "atleast_1d",
    "atleast_2d",
    "average",
    "bincount",
    "block",
    "broadcast_arrays",
    "column_stack",
    "concat",
    "concatenate",
    "corrcoef",
    "cov",
    "cross",
    "delete",
    "diag",
    "diag_indices",
    "diag_indices_from",
    "diff",
    "dstack",
    "einsum",
    "expand_dims",
    "eye",
    "fill_diagonal",
    "flip",
    "fliplr",
    "flipud",
    "hsplit",
    "hstack",
    "identity",
    "inner",
    "isin",
    "ix_",
    "kron",
    "linspace",
    "logspace",
    "median",
    "meshgrid",
    "moveaxis",
    "nan_to_num",
    "nanmax",
    "nanmean",
    "nanmin",
    "nanstd",
    "nansum",
    "nanvar",
    "outer",
    "pad",
    "partition",
    "percentile",
    "ptp",
    "put_along_axis",
    "quantile",
    "repeat",
    "roll",
    "searchsorted",
    "sort",
    "split",
    "stack",
    "tensordot",
    "tile",
    "tril",
    "tril_indices",
    "triu",
    "triu_indices",
    "unique",
    "unique_all",
    "unique_counts",
    "unique_inverse",
    "unique_values",
    "unravel_index",
    "unstack",
    "vecdot",
    "vsplit",
    "vstack",
]
