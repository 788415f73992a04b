"""The routines of BLAS in each of cuBLAS's forms, by the core's seeded cases and oracle."""

import pytest
from cublas.calls import INVALID_VALUE, LETTERS, SUCCESS, HandleCall
from cublas.cases import (
    SERVED,
    WITH_LEGACY_FORM,
    by_pointer,
    check_legacy_form,
    check_with_handle,
    with_on_host,
)
from routines.examples import example

EVERY = pytest.mark.parametrize("routine", SERVED, ids=str)


@EVERY
def test_with_a_handle(either_handle, routine):
    check_with_handle(either_handle, routine)


@pytest.mark.parametrize("routine", WITH_LEGACY_FORM, ids=str)
def test_legacy_form(backend, library, routine, monkeypatch, capfd):
    monkeypatch.setenv("BLASGPU_LOG", "1")
    assert library.call("Init") == SUCCESS
    try:
        check_legacy_form(library, backend, routine)
    finally:
        assert library.call("Shutdown") == SUCCESS
    served_by = {line.split(": ")[1].split()[0] for line in capfd.readouterr().err.splitlines()}
    assert served_by == ({backend} if library.is_ours else set())


def illegal_values(name, legal, routine):
    if name in LETTERS:
        return [-1, len(LETTERS[name])]
    if routine.level > 1 and isinstance(legal, int):
        return [legal - 1, 0] if name.startswith("ld") else [0 if name.startswith("inc") else -1]
    return [] if isinstance(legal, int) else [None]


def is_unchecked_by_nvidia(routine, name, value):
    """Its manual calls these illegal too, but release 13.1 follows them, or returns success."""
    return value is None or routine.family == "gemv" or (routine.family, name) == ("trmm", "ldb")


@EVERY
def test_a_bad_argument_is_named_and_changes_nothing(either_handle, routine, capfd):
    case = example(by_pointer(routine), location="device", layout="col")
    with_on_host(case, [*routine.scalars, "param", "result"])
    made, is_ours = HandleCall(case, None, either_handle, ""), either_handle.library.is_ours
    for name in routine.arguments[routine.level > 1 :]:
        for value in illegal_values(name, made.arguments[name], routine):
            if not is_ours and is_unchecked_by_nvidia(routine, name, value):
                continue
            assert made.status(**{name: value}) == INVALID_VALUE, f"{name} = {value}"
            message = capfd.readouterr().err
            if is_ours:
                assert message.startswith(f"cublas{routine.name.capitalize()}_v2: ")
                assert f" {name} " in message
    made.assert_unchanged()
