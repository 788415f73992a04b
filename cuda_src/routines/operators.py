"""The table of operators that go element by element.

A row gives the C constant, the core's dispatch, and each surface's function with its help. Its
arithmetic is the functor of the same name in array/functors.hpp, which serves the GPU and the CPU.
"""

import enum
from dataclasses import dataclass


class Types(enum.Enum):
    ANY = enum.auto()  # real or complex, in and out
    REAL = enum.auto()
    GIVES_REAL = enum.auto()  # of real or complex values


@dataclass(frozen=True)
class Operator:
    name: str
    inputs: int
    summary: str  # of the inputs x and y
    types: Types = Types.ANY
    python: str | None = None  # the function of pyblasgpu
    matlab: str | None = None  # the method of blasgpu.array

    @property
    def constant(self) -> str:
        return f"BLASGPU_{self.name.upper()}"


# A row's place is its value in the C interface, so new rows go last.
OPERATORS = (
    Operator("add", 2, "x + y", matlab="plus"),
    Operator("multiply", 2, "x times y", matlab="times"),
    Operator("divide", 2, "x over y", matlab="rdivide"),
    Operator("maximum", 2, "the larger of x and y, or NaN if either is NaN", Types.REAL),
    Operator("square_root", 1, "the square root of x", Types.REAL, matlab="sqrt"),
    Operator(
        "maximum_number", 2, "the larger of x and y, passing over NaN", Types.REAL, matlab="max"
    ),
    Operator("subtract", 2, "x - y", matlab="minus"),
    Operator("negate", 1, "-x", matlab="uminus"),
    Operator("copy", 1, "x, in the output's type"),
    Operator("absolute", 1, "the modulus of x", Types.GIVES_REAL),
    Operator("exp", 1, "e to the power x", python="exp", matlab="exp"),
    Operator("log", 1, "the natural logarithm of x", Types.REAL),
    Operator("sign", 1, "x over its modulus, or 0 for 0"),
    Operator("mask", 2, "0 where y is 0, and elsewhere x"),
)
