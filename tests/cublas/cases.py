"""The core's seeded cases, for the routines that cuBLAS has too."""

import ctypes
import dataclasses
import math

import numpy as np
from cublas.calls import DEVICE, HOST, SUCCESS, DeviceArray, HandleCall, LegacyCall
from routines.catalog import ROUTINES
from routines.definitions import verify
from routines.drawing import SCALE, SEED, draw
from routines.driver import ForeignStream
from routines.examples import described
from routines.operand import Pool

# amax counts from 1, and has tests of its own.
OTHERS = {
    "axpby",
    "dsdot",
    "sdsdot",
    "gemmtr",
    "omatcopy",
    "amax",
    "cspmv",
    "zspmv",
    "cspr",
    "zspr",
}
SERVED = [x for x in ROUTINES.values() if not x.suffix and not {x.family, x.name} & OTHERS]
WITH_LEGACY_FORM = [x for x in SERVED if x.name[1:] != "syr" or not x.is_complex]


def by_pointer(routine):
    """As the core's `_ex` routines take their scalars."""
    return routine._replace(suffix="ex") if routine.scalars else routine


def cases(routine, form, count):
    rng = np.random.default_rng([SEED, *f"{routine} {form}".encode()])
    left = math.ceil(count * SCALE)
    while left:
        case = draw(rng, routine, "small", "cpu")
        # For such increments, cuBLAS's norm is 0 and BLAS's is not.
        differs = routine.family == "nrm2" and case.storages["x"].stride <= 0
        if case.args.get("layout") != "row" and not differs:
            left -= 1
            yield dataclasses.replace(
                case, shifts={}, locations=dict.fromkeys(case.pointers, "device")
            )


def with_on_host(case, names):
    case.locations |= dict.fromkeys(names, "host")
    return case


def check_with_handle(handle, routine):
    pool = Pool()
    for mode, suffix in (HOST, ""), (DEVICE, ""), (HOST, "_64"), (DEVICE, "_64"):
        handle.set_pointer_mode(mode)
        for case in cases(by_pointer(routine), f"{mode}{suffix}", 5):
            with_on_host(case, [*routine.scalars, "param", "result"] if mode == HOST else [])
            with described(case):
                verify(case, HandleCall(case, pool, handle, suffix).run(handle.backend))


def check_legacy_form(library, backend, routine):
    for case in cases(routine, "legacy", 12):
        with described(with_on_host(case, ["param", "result"])):
            verify(case, LegacyCall(case, None, library).run(backend))


def check_legacy_stream(library):
    """Four products, on a GPU. Those on a held stream must wait for it, and the others must not."""
    other, a = ForeignStream(), DeviceArray(np.ones((8, 8)))

    def product(alpha):
        c, scalars = DeviceArray(np.zeros((8, 8))), map(ctypes.c_double, (alpha, 0))
        library.call("Dgemm", *b"NN", 8, 8, 8, next(scalars), a, 8, a, 8, next(scalars), c, 8)
        return c

    assert library.call("Init") == SUCCESS
    # The first product loads kernels, which may wait for the whole GPU.
    results = [product(1)]
    assert library.call("SetKernelStream", other.stream) == SUCCESS
    results.append(product(2))
    other.synchronize()
    other.hold()
    try:
        results.append(product(3))
        assert not results[-1].get().any()
    finally:
        other.release()
    other.synchronize()
    assert library.call("Shutdown") == library.call("Init") == SUCCESS
    other.delay()
    results.append(product(4))
    assert [set(x.get().flat) for x in results] == [{8}, {16}, {24}, {32}]
    assert library.call("GetError") == SUCCESS
