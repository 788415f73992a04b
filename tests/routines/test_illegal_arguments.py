"""Each illegal argument of each routine: its name and position are reported, and nothing moves."""

import itertools
import re

import pytest

from pyblasgpu._core.library import ffi, lib, text

from .case import Call
from .catalog import FLAGS, ROUTINES
from .examples import described, example, routines_with

ALL = pytest.mark.parametrize("routine", ROUTINES.values(), ids=str)
WITH_FLAGS = pytest.mark.parametrize("routine", routines_with("layout"), ids=str)


def assert_rejected(call, blamed, **replaced):
    """The message must name one of the arguments in `blamed`."""
    routine = call.case.routine
    with described(f"{call.case} with {replaced}"):
        assert call.status(**replaced) == lib.BLASGPU_ERROR_INVALID_ARGUMENT, "it was not rejected"
        message = text(lib.blasgpu_last_error())
        named = re.match(rf"blasgpu_{routine}: (\w+) ", message)
        assert named and named[1] in blamed, message
        position = lib.blasgpu_last_error_argument()
        assert position == routine.arguments.index(named[1]) + 2, f"{message}: at {position}"
        assert not lib.blasgpu_last_error_changed_output()


def illegal_values(call, name):
    routine, legal = call.case.routine, call.arguments[name]
    if name in FLAGS:
        choices = {FLAGS[name][choice] for choice in routine.choices(name)}
        return sorted({0, 102, 112, 113, 114, 122, min(choices) - 1, max(choices) + 1} - choices)
    if name in routine.sizes:
        return [-1, -(2**63)] if routine.level > 1 else []
    if name.startswith("inc"):
        return [0] if routine.level > 1 and name != "incz" else []  # z's step is of level 1
    if name.startswith("ld"):
        return [legal - 1, 0, -legal]
    return [ffi.NULL] if isinstance(legal, ffi.CData) else []


@ALL
def test_each_illegal_argument(backend, routine, location):
    call = Call(example(routine, location=location))
    for name in routine.arguments:
        for value in illegal_values(call, name):
            assert_rejected(call, [name], **{name: value})
    call.assert_unchanged()


@WITH_FLAGS
def test_the_first_of_several_is_reported(backend, routine):
    call = Call(example(routine))
    numbers = [name for name, value in call.arguments.items() if isinstance(value, int)]
    illegal = {name: x[0] for name in numbers if (x := illegal_values(call, name))}
    for first in list(illegal):
        assert_rejected(call, [first], **illegal)
        del illegal[first]
    call.assert_unchanged()


@WITH_FLAGS
def test_strides_are_checked_under_all_flags_and_in_empty_calls(backend, routine):
    strides = [name for name in routine.arguments if name.startswith(("ld", "inc"))]
    empty = [{"n": 0, "cols": 0}, dict.fromkeys(routine.sizes, 0), {"alpha": 0, "beta": 1}]
    combinations = itertools.product(*map(routine.choices, routine.flags))
    for args in [*empty, *(dict(zip(routine.flags, x, strict=True)) for x in combinations)]:
        call = Call(example(routine, **args))
        for name in strides:
            for value in illegal_values(call, name)[:1]:
                assert_rejected(call, [name], **{name: value})
        call.assert_unchanged()


@ALL
def test_sizes_that_overflow(backend, routine):
    call = Call(example(routine))
    strides = [name for name in routine.arguments if name.startswith(("ld", "inc"))]
    for name, huge in itertools.product([*routine.sizes, *strides], [2**62, 2**63 - 1]):
        suspects = [*routine.sizes, *strides, *call.operands, "ap"]
        assert_rejected(call, suspects, **{name: huge})
        if name.startswith("inc") and routine.family not in ("scal", "asum", "amax"):
            assert_rejected(call, suspects, **{name: -huge - 1})
    call.assert_unchanged()
