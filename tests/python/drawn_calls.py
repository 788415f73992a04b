"""Seeded random calls, which must give NumPy's value, type, shape or kind of error.

BLASGPU_TEST_SCALE multiplies the number of calls, and BLASGPU_TEST_SEED draws other ones.
"""

import os
import random
import warnings

import numpy as np
import pytest

from pyblasgpu import Array, asarray

CALLS = round(30 * float(os.environ.get("BLASGPU_TEST_SCALE", "1")))
SEED = os.environ.get("BLASGPU_TEST_SEED", "0")
INTEGERS, FLOATS = "bBhHiIlL", "fdFD"
REAL = f"?{INTEGERS}efd"
ANY = f"{REAL}FD"
_ERRORS = np.linalg.LinAlgError, np.exceptions.AxisError, ValueError, TypeError, IndexError


class Draw(random.Random):
    def shape(self, least=0, most=4, shortest=0):
        lengths = [n for n in (0, 1, 1, 2, 2, 3, 3, 3, 4, 4, 5, 5) if n >= shortest]
        return tuple(self.choices(lengths, k=self.randint(least, most)))

    def array(self, shape=None, types=ANY, special=False):
        """Small integers and halves, which repeat, and whose sums and products are exact."""
        shape = self.shape() if shape is None else shape
        dtype, source = np.dtype(self.choice(types)), np.random.default_rng(self.getrandbits(32))
        parts = source.integers(-4, 5, (2, *shape))
        if dtype.kind in "fc":
            parts = parts / 2
            if special:
                odd = source.choice([np.nan, np.inf, -np.inf, -0.0], parts.shape)
                parts = np.where(source.random(parts.shape) < 0.15, odd, parts)
        x = np.array(parts[0] > 0 if dtype.kind == "b" else parts[0]).astype(dtype)
        if dtype.kind == "c":
            x.imag = parts[1]
        return x

    def normal(self, shape, types=FLOATS):
        dtype, source = np.dtype(self.choice(types)), np.random.default_rng(self.getrandbits(32))
        real, imaginary = 3 * source.standard_normal((2, *shape))
        return np.array(real + 1j * imaginary if dtype.kind == "c" else real).astype(dtype)

    def rarely(self):
        return self.random() < 0.07

    def flag(self):
        return self.random() < 0.5

    def axis(self, rank):
        return rank if self.rarely() or not rank else self.randrange(-rank, rank)

    def axes(self, rank):
        """None, one or several."""
        several = [axis - rank * self.flag() for axis in range(rank) if self.flag()]
        self.shuffle(several)
        return self.choice([None, self.axis(rank), tuple(several)] if rank else [None, ()])

    def broadcastable(self, shape):
        if self.rarely():
            return self.shape()
        return tuple(n if self.random() < 0.7 else 1 for n in shape[self.randint(0, len(shape)) :])

    def on_device(self, x):
        """Gives each ndarray in `x` one of several layouts."""
        if type(x) in (list, tuple):
            return type(x)(map(self.on_device, x))
        if not isinstance(x, np.ndarray):
            return x
        backwards = (*[slice(None, None, -1)] * x.ndim, ...)
        layouts = [
            lambda: asarray(x),
            lambda: asarray(x.T.copy()).T,
            lambda: asarray(x[backwards].copy())[backwards],
            lambda: asarray(np.stack([x, x], -1))[..., 1],
            lambda: asarray(np.array(x.conj().T)).H if x.dtype.kind == "c" else asarray(x),
        ]
        return self.choice(layouts)()


def call(*arguments, **keywords):
    return arguments, keywords


def assert_same(found, wanted, place, units=0):
    """`place` is a back end or "host". `units` are of the precision of the largest value."""
    if isinstance(wanted, list | tuple):
        assert getattr(found, "_fields", None) == getattr(wanted, "_fields", None)
        for ours, theirs in zip(found, wanted, strict=True):
            assert_same(ours, theirs, place, units)
        return
    if type(wanted) in (bool, float, complex):
        assert type(found) is type(wanted)
    elif place == "host":
        assert isinstance(found, np.ndarray | np.generic)
    else:
        assert type(found) is Array and found.device.startswith(place)
        found = found.get()
    found, wanted = np.asarray(found), np.asarray(wanted)
    assert (found.shape, found.dtype) == (wanted.shape, wanted.dtype)
    if units and wanted.dtype.kind in "fc":
        scale = float(np.abs(wanted[np.isfinite(wanted)]).max(initial=1))
        np.testing.assert_allclose(found, wanted, 0, units * np.finfo(wanted.dtype).eps * scale)
    else:
        np.testing.assert_array_equal(found, wanted)


def check_calls(ours, theirs, draw_call, place, units=0):
    answered = 0
    for index in range(CALLS):
        draw = Draw(f"{SEED} {ours.__name__} {index}")
        arguments, keywords = draw_call(draw)
        given = arguments if place == "host" else draw.on_device(arguments)
        try:
            with warnings.catch_warnings(), np.errstate(all="ignore"):
                warnings.simplefilter("ignore")
                try:
                    wanted = theirs(*arguments, **keywords)
                except _ERRORS as error:
                    with pytest.raises(next(x for x in _ERRORS if isinstance(error, x))):
                        ours(*given, **keywords)
                    continue
                found = ours(*given, **keywords)
            assert_same(found, wanted, place, units)
        except BaseException:
            print(f"call {index}: {arguments} {keywords}")
            raise
        answered += 1
    assert answered > CALLS / 3
