"""Builds the graph of a product: for each block of the result, a chain of tasks along k."""

from typing import Any

import dask.array as da
import numpy as np
from dask.base import tokenize
from dask.highlevelgraph import HighLevelGraph
from dask.task_spec import Task, TaskRef

from pyblasgpu._core.settings import get_setting
from pyblasgpu._core.types import promote
from pyblasgpu.dask._grid import Grid, Index
from pyblasgpu.dask._operands import dask_operands
from pyblasgpu.dask._pacing import Pacing
from pyblasgpu.dask._step import Step, add_product

# The settings that go from the caller to the workers, with the defaults that leave theirs alone.
# The others describe a machine.
_DEFAULTS = {
    "backend": "auto",
    "accuracy": "standard",
    "kernels": "auto",
    "memory_limit": "none",
    "log": "0",
}


def matmul(a: Any, b: Any) -> da.Array:
    """Returns the matrix product as a lazy Dask array, by the rules of `pyblasgpu.matmul`.

    Each block of the result is summed in place along k, so the memory that it needs does not grow
    with the number of blocks along k. The tasks run with the `options` now in force.

    Args:
        a: A Dask array, or a NumPy array.
        b: Likewise. Its chunks need not line up with those of `a`.

    Returns:
        A Dask array of NumPy blocks, with the chunks of a's rows and of b's columns.
    """
    left, right = dask_operands(a, b)
    dtype, grid = promote(left.dtype, right.dtype), Grid(left, right)
    pacing = Pacing(left, right, grid)
    settings = {name: x for name, usual in _DEFAULTS.items() if (x := get_setting(name)) != usual}
    # An array keeps its name when it is persisted, which changes the tasks that wait.
    token = tokenize(__name__, left, right, str(dtype), settings, sorted(map(str, pacing.copied)))
    name, last = f"matmul-{token}", grid.terms - 1

    def sum_key(index: Index, term: int) -> Any:
        return (name, *index) if term == last else (f"matmul-partial-{token}", *index, term)

    tasks = pacing.tasks(token, sum_key)
    for index in grid.indices():
        for term in range(grid.terms):
            parts, key = grid.factors(index, term), sum_key(index, term)
            inputs = [pacing.key(part.key, token) for part in parts]
            inputs += [sum_key(index, term - 1)] if term else []
            step = Step(*parts, term, term == last, dtype, settings)
            tasks[key] = Task(key, add_product, step, *map(TaskRef, inputs))

    operands: list[Any] = [left, right]
    graph = HighLevelGraph.from_collections(name, tasks, dependencies=operands)
    graph.dependencies[name] |= pacing.layers  # or Dask might fuse them away
    return da.Array(graph, name, grid.chunks, meta=np.empty((0,) * len(grid.chunks), dtype))
