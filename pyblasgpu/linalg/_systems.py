"""NumPy's solve and inv."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from pyblasgpu._array.array import Array
from pyblasgpu._array.copying import copy
from pyblasgpu._array.plans import Plan, find, keep
from pyblasgpu._array.subclasses import has_own_rules
from pyblasgpu._core.library import lib
from pyblasgpu._core.memory import HOST
from pyblasgpu._core.strides import Shape
from pyblasgpu.linalg._arguments import (
    as_columns,
    like,
    matrices,
    numpy_type,
    operand,
    solution_shape,
)
from pyblasgpu.linalg._checks import check_regular, mark_failures
from pyblasgpu.linalg._factors import factor_lu
from pyblasgpu.linalg._lapack import INDEX, call, prepare
from pyblasgpu.linalg._placing import Problem, perform, perform_again
from pyblasgpu.linalg._stacks import Stack, stack_maker
from pyblasgpu.linalg._workplace import Workplace

_MOST_SMALL_ORDER = 32  # up to which the core solves with no copy of the stack
_SMALL_SYSTEMS = "solve of small systems"  # among the plans


def solve(a: Any, b: Any) -> Any:
    """Returns x with `a @ x == b`, by the rules of `numpy.linalg.solve` in NumPy 2.

    Args:
        a: Square matrices, of shape (..., n, n).
        b: A vector of shape (n,), or matrices of shape (..., n, k). The stacks broadcast.

    Raises:
        LinAlgError: A matrix is singular, or not square.
    """
    if plan := find(_SMALL_SYSTEMS, a, b):
        return plan(a, b)
    if has_own_rules(a, b):
        return np.linalg.solve(a, b)
    left, right = matrices("solve", "a", a), operand("solve", "b", b)
    dtype = numpy_type("solve", left.dtype, right.dtype)
    shape = solution_shape("solve", "a", left.shape, right.shape)
    batch, (n, columns) = shape[:-2], shape[-2:]
    full = (*batch, n, n)
    shares_factors = math.prod(batch) > 1 and math.prod(left.shape[:-2]) == 1
    is_small = 0 < n <= _MOST_SMALL_ORDER and 0 not in shape and right.ndim > 1

    def body(work: Workplace) -> Any:
        if is_small and type(a) is type(b) is Array and work.can_read(a, full):
            solve_small = _prepare_small(work, a, b, shape)
            keep(perform_again(work, solve_small), _SMALL_SYSTEMS, a, b)
            return solve_small(a, b, work)
        x = work.copy_of(as_columns(right), shape)
        if shares_factors:
            factors, pivots, info = factor_lu(work, left)
            call(work, "getrs", (lib.BLASGPU_NO_TRANS, n, columns), factors, pivots, x)
        elif n <= _MOST_SMALL_ORDER or (work.device in (None, HOST) and work.can_read(left, full)):
            info = call(work, "solve", (n, columns), work.view_of(left, full), None, x)
        else:  # the core would copy a copy, or keep its own in the workspace, under memory_limit
            factors, pivots = work.copy_of(left, full), work.new((*batch, n), INDEX)
            info = call(work, "gesv", (n, columns), factors, pivots, x)
        check_regular(work, info, x)
        return work.result(x)

    problem = Problem("solve", dtype, (left, right), "gesv", shape, None, 1 + shares_factors)
    solution = perform(problem, body)
    return like(b, solution[..., 0] if right.ndim == 1 else solution)


def _prepare_small(work: Workplace, a: Array, b: Array, shape: Shape) -> Plan:
    """Returns a body for Arrays of these forms. The kernel is so brief that Python counts."""
    make = stack_maker(shape, work.dtype, work.by_rows, work.device)
    solver = prepare(work, "solve", shape[-2:], a, None, make())

    def body(a: Array, b: Array, work: Workplace) -> Stack:
        x = make()
        copy("solve", x, b)
        check_regular(work, solver(work, a, None, x), x)
        return x

    return body


def inv(a: Any) -> Any:
    """Returns the inverse of each matrix in `a`, of shape (..., n, n), as `numpy.linalg.inv` does.

    Raises:
        LinAlgError: A matrix is singular, or not square.
    """
    if has_own_rules(a):
        return np.linalg.inv(a)
    return like(a, _invert("inv", matrices("inv", "a", a), check_regular))


def inverse_or_nan(routine: str, a: Stack) -> Stack:
    """A singular matrix gives NaN, so this does not wait."""
    inverse: Stack = _invert(routine, a, mark_failures)
    return inverse


def _invert(routine: str, a: Stack, check: Callable[[Workplace, Stack | None, Stack], None]) -> Any:
    def body(work: Workplace) -> Any:
        factors, pivots, info = factor_lu(work, a)
        call(work, "getri", (a.shape[-1],), factors, pivots)
        check(work, info, factors)
        return work.result(factors)

    return perform(Problem(routine, numpy_type(routine, a.dtype), (a,), "getrf", steps=2), body)
