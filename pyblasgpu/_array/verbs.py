"""Calls a verb of the core on Arrays, with no plan."""

from typing import Any

from pyblasgpu._array.base import ArrayBase, finish_with, region_of
from pyblasgpu._array.form import check_one_gpu
from pyblasgpu._core.calls import verb_call
from pyblasgpu._core.library import check_as
from pyblasgpu._core.pool import free_dropped_blocks, large_dropped


def run(label: str, verb: Any, *arguments: Any) -> None:
    """Takes what follows the context. An Array stands for its view, and None for NULL."""
    arrays = [x for x in arguments if isinstance(x, ArrayBase)]
    for x in arrays[:-1]:
        check_one_gpu(label, x._form, arrays[-1]._form, ("one array", "another"))
    described = (region_of(x) if isinstance(x, ArrayBase) else x for x in arguments)
    _, given, *_memory = verb_call(verb, *described)
    if large_dropped:
        free_dropped_blocks()
    try:
        check_as(verb(*given), label, None)
    finally:
        finish_with(*arrays)
