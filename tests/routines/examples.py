"""Cases for tests that aim at one kind of fault."""

from contextlib import contextmanager

import numpy as np

import pyblasgpu
from pyblasgpu._core.library import check, ffi

from .case import Call, Case
from .catalog import ROUTINES
from .definitions import verify
from .drawing import fill, pick

SMALL = (7, 7, 7)  # for levels 1, 2 and 3
_LARGE = {"cpu": (30_001, 150, 70), "cuda": (300_001, 1030, 1030), "opencl": (0, 0, 300)}


def large(backend):
    """Sizes that reach the back end's kernels for large problems."""
    return _LARGE[backend]


def routines_with(*arguments):
    return [routine for routine in ROUTINES.values() if set(arguments) <= set(routine.arguments)]


def example(routine, size=SMALL, location="host", seed=0, spacing=None, **args):
    """A case whose sizes all differ, with flags drawn by the seed, and with integers if it can."""
    rng = np.random.default_rng([seed, *routine.name.encode()])
    order = size[routine.level - 1]
    defaults = {"m": order + 2, "n": order, "k": order - 2, "rows": order + 2, "cols": order}
    if routine.storage == "band":
        defaults |= {"kl": order // 30 + 1, "ku": order // 30 + 3, "k": order // 30 + 2}
    defaults |= {flag: pick(rng, routine.choices(flag)) for flag in routine.flags}
    defaults |= {"alpha": 2, "beta": -1, "sb": 3, "c": 2, "s": -1}
    names = [*routine.flags, *routine.sizes, *routine.scalars]
    case = Case(
        routine,
        {name: (defaults | args)[name] for name in names},
        spacing=spacing or {},
        data="uniform" if routine.kind == "solve" else "integers",
    )
    case.locations = dict.fromkeys(case.pointers, location)
    fill(rng, case)
    if "param" in case.values:
        case.values["param"][:] = -1, 2, -1, 1, 2
    return case


def given(routine, location, args, **values):
    """A case with these values, which may be lists."""
    case = example(routine, location=location, **args)
    case.values |= {name: np.asarray(value, routine.dtype) for name, value in values.items()}
    case.data = "given"
    return case


@contextmanager
def described(case):
    try:
        yield
    except AssertionError as error:
        raise AssertionError(f"{case} [{pyblasgpu.last_kernel()}]: {error}") from None


def run(case, backend):
    with described(case):
        return Call(case).run(backend)


def run_and_verify(case, backend):
    results = run(case, backend)
    with described(case):
        verify(case, results)
    return results


def call_with(case, backend, arguments):
    """Runs a case in which some arguments are replaced, and returns the call."""
    call = Call(case)
    for name, value in arguments.items():
        call.arguments[name if name in call.arguments else "ap"] = value
    check(call.status())
    call.assert_ran_on(backend)
    return call


def pointer_to(cells):
    return ffi.cast("void *", cells.ctypes.data)
