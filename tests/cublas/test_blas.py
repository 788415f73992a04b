"""The routines of BLAS in each of cuBLAS's forms, by the core's seeded cases and oracle."""

import dataclasses
import math

import numpy as np
import pytest
from cublas.calls import DEVICE, HOST, INVALID_VALUE, LETTERS, SUCCESS, HandleCall, LegacyCall, call
from routines.catalog import ROUTINES
from routines.definitions import verify
from routines.drawing import SCALE, SEED, draw
from routines.examples import described, example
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
EVERY = pytest.mark.parametrize("routine", SERVED, ids=str)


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


@EVERY
def test_with_a_handle(handle, routine):
    pool = Pool()
    for mode, suffix in (HOST, ""), (DEVICE, ""), (HOST, "_64"), (DEVICE, "_64"):
        handle.set_pointer_mode(mode)
        for case in cases(by_pointer(routine), f"{mode}{suffix}", 5):
            with_on_host(case, [*routine.scalars, "param", "result"] if mode == HOST else [])
            with described(case):
                verify(case, HandleCall(case, pool, handle, suffix).run(handle.backend))


@pytest.mark.parametrize(
    "routine", [x for x in SERVED if x.name[1:] != "syr" or not x.is_complex], ids=str
)
def test_legacy_form(backend, routine, monkeypatch, capfd):
    monkeypatch.setenv("BLASGPU_BACKEND", backend)
    monkeypatch.setenv("BLASGPU_LOG", "1")
    assert call("Init") == SUCCESS
    try:
        for case in cases(routine, "legacy", 12):
            with described(with_on_host(case, ["param", "result"])):
                verify(case, LegacyCall(case).run(backend))
    finally:
        assert call("Shutdown") == SUCCESS
    assert {line.split(": ")[1].split()[0] for line in capfd.readouterr().err.splitlines()} == {
        backend
    }


def illegal_values(name, legal, routine):
    if name in LETTERS:
        return [-1, len(LETTERS[name])]
    if routine.level > 1 and isinstance(legal, int):
        return [legal - 1, 0] if name.startswith("ld") else [0 if name.startswith("inc") else -1]
    return [] if isinstance(legal, int) else [None]


@EVERY
def test_a_bad_argument_is_named_and_changes_nothing(handle, routine, capfd):
    case = example(by_pointer(routine), location="device", layout="col")
    made = HandleCall(with_on_host(case, [*routine.scalars, "param", "result"]), None, handle, "")
    for name in set(routine.arguments) - {"layout"}:
        for value in illegal_values(name, made.arguments[name], routine):
            assert made.status(**{name: value}) == INVALID_VALUE, f"{name} = {value}"
            message = capfd.readouterr().err
            assert message.startswith(f"cublas{routine.name.capitalize()}_v2: ")
            assert f" {name} " in message
    made.assert_unchanged()
