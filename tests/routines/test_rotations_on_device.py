"""rotg and rotmg with their values in device memory, followed by the rotation that they found."""

import numpy as np
import pytest

from pyblasgpu._core.library import check, ffi, lib

from .arithmetic import roundoff
from .catalog import DTYPES, ROUTINES
from .examples import given, run
from .operand import Operand, Pool
from .storage import Vector


class Values:
    """Operands of which some, chosen by the bits of `on_device`, are in device memory."""

    def __init__(self, on_device, **arrays):
        self._operands, pool = {}, Pool()
        for bit, (name, array) in enumerate(arrays.items()):
            location = "device" if on_device >> bit & 1 else "host"
            operand = Operand(name, array.dtype, Vector(array.size), location, 1, pool)
            operand.cells[:] = array
            operand.put()
            self._operands[name] = operand
        self.pointers = [operand.pointer for operand in self._operands.values()]

    def __getitem__(self, name):
        operand = self._operands[name]
        words = operand.fetch()
        assert not operand.differences(words, new_values=operand.values(words))
        return operand.values(words)


@pytest.mark.parametrize("on_device", [0b1111, 0b1100, 0b0101])
@pytest.mark.parametrize("letter", DTYPES)
def test_rotg(backend, letter, on_device):
    dtype = DTYPES[letter]
    info, turn = np.finfo(dtype), 1j if dtype.kind == "c" else -1
    for scale in (1.0, 2.0 ** (info.maxexp - 4), 2.0**info.minexp):
        a, b = np.array([3 * scale], dtype), np.array([4 * scale * turn], dtype)
        values = Values(on_device, a=a, b=b, c=np.zeros(1, info.dtype), s=np.zeros(1, dtype))
        check(getattr(lib, f"blasgpu_{letter}rotg")(ffi.NULL, *values.pointers))
        # A real r has the sign of the larger input, and a complex one the phase of a.
        sign = 1 if dtype.kind == "c" else -1
        expected = sign * np.array([5, 0.6, 0.8 * np.conj(turn)])
        got = [values["a"].item() / scale, values["c"].item(), values["s"].item()]
        np.testing.assert_allclose(got, expected, rtol=8 * roundoff(dtype))
        np.testing.assert_allclose(values["b"], b if dtype.kind == "c" else -1 / 0.6, rtol=1e-6)


@pytest.mark.parametrize("form", ["rotmg", "rotmg_ex"])
@pytest.mark.parametrize("on_device", [0b11111, 0b01000, 0b00101, 0b10000])
@pytest.mark.parametrize("letter", "sd")
def test_rotmg_rescales(backend, letter, on_device, form):
    dtype, d1, d2, x, y = DTYPES[letter], 1.6e9, 8e8, 8, 7
    arrays = {"d1": [d1], "d2": [d2], "x1": [x], "param": [0] * 5, "y1": [y]}
    values = Values(on_device, **{name: np.array(array, dtype) for name, array in arrays.items()})
    *scales, param, at_y = values.pointers
    make = getattr(lib, f"blasgpu_{letter}{form}")
    check(make(ffi.NULL, *scales, at_y if form == "rotmg_ex" else y, param))

    case = given(ROUTINES[f"{letter}rotm"], "device", {"n": 1}, x=[x], y=[y], param=values["param"])
    rotated, close = run(case, backend), 16 * roundoff(dtype)
    new_d1, new_x = values["d1"].item(), values["x1"].item()
    assert abs(rotated["y"].item()) <= close * new_x
    assert rotated["x"].item() == pytest.approx(new_x, rel=close)
    assert new_d1 * new_x**2 == pytest.approx(d1 * x**2 + d2 * y**2, rel=close)
    assert new_d1 < 4096**2
