"""The message about an illegal argument names the position that the caller used, and no other."""

import ctypes
import re

import numpy as np
import pytest
from compat.calls import address, call_fortran

import pyblasgpu
from pyblasgpu._core.installation import NATIVE_DIR

HEADERS = "".join(path.read_text() for path in sorted((NATIVE_DIR / "include").glob("*.h")))
PROTOTYPE = r"blasgpu_(\w+)\(\s*blasgpu_context \*ctx,\s*(blasgpu_layout .*?)\);"
LEGAL_FLAGS = {"transpose": 111, "uplo": 121, "diag": 131, "side": 141}


def legal_and_illegal(declaration, layout, memory):
    """The second is None for a scalar or an array."""
    kind, name = declaration.split()[0].removeprefix("blasgpu_"), declaration.split()[-1]
    if "*" in declaration:
        return address(memory), None
    if kind in ("float", "double"):
        return getattr(ctypes, f"c_{kind}")(1), None
    if kind == "int64_t":
        return (8, 0) if name.startswith(("ld", "inc")) else (2, -1)
    return LEGAL_FLAGS.get(kind, layout), 1


@pytest.mark.parametrize("layout", [101, 102])
def test_every_cblas_routine(compat, capfd, layout):
    memory, checked = np.ones(256), set()
    for routine, declared in re.findall(PROTOTYPE, HEADERS, re.DOTALL):
        if not hasattr(compat, name := f"cblas_{routine}"):
            continue
        pairs = [legal_and_illegal(part, layout, memory) for part in declared.split(",")]
        for position, (_, illegal) in enumerate(pairs, start=1):
            if illegal is None:
                continue
            arguments = [legal for legal, _ in pairs]
            arguments[position - 1] = illegal
            with pyblasgpu.options(backend="cpu"):
                getattr(compat, name)(*arguments)
            (line,) = capfd.readouterr().err.splitlines()
            assert line.startswith(f"blasgpu: argument {position} of {name} is illegal: ")
            assert line.count("argument") == 1
            checked.add(name)
    assert len(checked) > 100 and "cblas_dgemm" in checked
    assert (memory == 1).all()


def test_fortran(compat, capfd):
    a, one = np.ones(4), np.float64(1)
    call_fortran(compat, "dgemm", "N", "N", 2, 2, 2, one, a, 1, a, 2, one, np.ones(4), 2)
    assert capfd.readouterr().err == (
        "blasgpu: argument 8 of DGEMM is illegal: "
        "lda is 1, but must be at least 2, which is max(1, m)\n"
    )
