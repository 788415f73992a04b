"""The table of operators that go element by element.

A row gives the C constant, the core's dispatch, and each surface's function with its help. Its
arithmetic is the functor of the same name in array/functors, which serves the GPU and the CPU.
"""

import enum
from dataclasses import dataclass


class Takes(enum.Flag):
    """The kinds of value for which a functor is written. Others become doubles first."""

    INTEGER = enum.auto()
    REAL = enum.auto()
    COMPLEX = enum.auto()
    FLOAT = REAL | COMPLEX
    ORDERED = INTEGER | REAL
    ANY = INTEGER | REAL | COMPLEX


class Gives(enum.Enum):
    SAME = enum.auto()  # the kind of its inputs
    REAL = enum.auto()
    BOOL = enum.auto()


class Group(enum.Enum):
    """Each has kernels of its own, so that a sum does not pay for the registers of a sine."""

    SHORT = enum.auto()  # a few instructions
    LONG = enum.auto()
    TERNARY = enum.auto()


@dataclass(frozen=True)
class Operator:
    name: str
    inputs: int
    summary: str  # of the inputs x, y and z
    takes: Takes = Takes.ANY
    gives: Gives = Gives.SAME
    group: Group = Group.SHORT
    python: str | None = None  # the function of pyblasgpu
    matlab: str | None = None  # the method of a device array

    @property
    def constant(self) -> str:
        return f"BLASGPU_{self.name.upper()}"


def _row(
    name: str,
    inputs: int,
    summary: str,
    takes: Takes,
    surfaces: str,
    gives: Gives = Gives.SAME,
    group: Group = Group.SHORT,
) -> Operator:
    """`surfaces` has the names in Python and in MATLAB, with - for none, or one name for both."""
    names = [None if word == "-" else word for word in surfaces.split()]
    return Operator(name, inputs, summary, takes, gives, group, names[0], names[-1])


def _long(name: str, inputs: int, summary: str, takes: Takes, surfaces: str) -> Operator:
    return _row(name, inputs, summary, takes, surfaces, group=Group.LONG)


def _test(name: str, inputs: int, summary: str, takes: Takes, surfaces: str) -> Operator:
    return _row(name, inputs, f"whether {summary}", takes, surfaces, Gives.BOOL)


_ANY, _FLOAT, _ORDERED = Takes.ANY, Takes.FLOAT, Takes.ORDERED
_REAL, _INTEGER = Takes.REAL, Takes.INTEGER

# A row's place is its value in the C interface, so new rows go last.
OPERATORS = (
    _row("add", 2, "x + y", _ANY, "add plus"),
    _row("multiply", 2, "x times y", _ANY, "multiply times"),
    _row("divide", 2, "x over y", _FLOAT, "divide rdivide"),
    _row("maximum", 2, "the larger of x and y, or NaN if either is NaN", _ORDERED, "maximum -"),
    _row("square_root", 1, "the square root of x", _FLOAT, "sqrt"),
    _row("maximum_number", 2, "the larger of x and y, passing over NaN", _ORDERED, "fmax max"),
    _row("subtract", 2, "x - y", _ANY, "subtract minus"),
    _row("negate", 1, "-x", _ANY, "negative uminus"),
    _row("copy", 1, "x, in the output's type", _ANY, "-"),
    _row("absolute", 1, "the modulus of x", _ANY, "abs", Gives.REAL),
    _long("exp", 1, "e to the power x", _FLOAT, "exp"),
    _long("log", 1, "the natural logarithm of x", _FLOAT, "log"),
    _row("sign", 1, "x over its modulus, or 0 for 0", _ANY, "sign"),
    _row("mask", 2, "0 where y is 0, and elsewhere x", _ANY, "-"),
    _row("select", 3, "y where x is not 0, and elsewhere z", _ANY, "-", group=Group.TERNARY),
    _row("minimum", 2, "the smaller of x and y, or NaN if either is NaN", _ORDERED, "minimum -"),
    _row("minimum_number", 2, "the smaller of x and y, passing over NaN", _ORDERED, "fmin min"),
    _test("equal", 2, "x equals y", _ANY, "equal eq"),
    _test("not_equal", 2, "x differs from y", _ANY, "not_equal ne"),
    _test("less", 2, "x < y", _ORDERED, "less lt"),
    _test("less_equal", 2, "x <= y", _ORDERED, "less_equal le"),
    _test("greater", 2, "x > y", _ORDERED, "greater gt"),
    _test("greater_equal", 2, "x >= y", _ORDERED, "greater_equal ge"),
    _test("logical_and", 2, "neither x nor y is 0", _ANY, "logical_and and"),
    _test("logical_or", 2, "x or y is not 0", _ANY, "logical_or or"),
    _test("logical_xor", 2, "just one of x and y is 0", _ANY, "logical_xor xor"),
    _test("logical_not", 1, "x is 0", _ANY, "logical_not not"),
    _test("is_nan", 1, "x, or a part of it, is NaN", _FLOAT, "isnan"),
    _test("is_infinite", 1, "x, or a part of it, is infinite", _FLOAT, "isinf"),
    _test("is_finite", 1, "x is finite", _FLOAT, "isfinite"),
    _test("sign_bit", 1, "the sign bit of x is set", _REAL, "signbit -"),
    _row("copy_sign", 2, "x with the sign of y", _REAL, "copysign -"),
    _row("floor", 1, "x rounded down", _ANY, "floor"),
    _row("ceil", 1, "x rounded up", _ANY, "ceil"),
    _row("truncate", 1, "x rounded towards 0", _ANY, "trunc fix"),
    _row("round_to_even", 1, "x rounded, with ties to even", _ANY, "rint -"),
    _row("round_away", 1, "x rounded, with ties away from 0", _ANY, "- round"),
    _row("bitwise_and", 2, "the bits set in both x and y", _INTEGER, "bitwise_and -"),
    _row("bitwise_or", 2, "the bits set in x or y", _INTEGER, "bitwise_or -"),
    _row("bitwise_xor", 2, "the bits set in just one of x and y", _INTEGER, "bitwise_xor -"),
    _row("bitwise_not", 1, "x with each bit flipped", _INTEGER, "bitwise_invert -"),
    _row("shift_left", 2, "x shifted left by y bits", _INTEGER, "bitwise_left_shift -"),
    _row("shift_right", 2, "x shifted right by y bits", _INTEGER, "bitwise_right_shift -"),
    _long("power", 2, "x to the power y", _ANY, "pow power"),
    _long("floor_divide", 2, "x over y, rounded down", _ORDERED, "floor_divide -"),
    _long("remainder", 2, "what is left of x over y, with y's sign", _ORDERED, "remainder -"),
    _long("matlab_mod", 2, "the remainder with y's sign, or x if y is 0", _ORDERED, "- mod"),
    _long("matlab_rem", 2, "the remainder with x's sign", _ORDERED, "- rem"),
    _long("hypot", 2, "the root of the sum of the squares of x and y", _REAL, "hypot"),
    _long("atan2", 2, "the angle of the point with ordinate x and abscissa y", _REAL, "atan2"),
    _long("next_after", 2, "the float next to x in the direction of y", _REAL, "nextafter -"),
    _long("log_add_exp", 2, "log(exp(x) + exp(y)), with no overflow", _REAL, "logaddexp -"),
    _row("angle", 1, "the phase of x", _FLOAT, "angle", Gives.REAL, Group.LONG),
    _long("expm1", 1, "exp(x) - 1, accurate near 0", _FLOAT, "expm1"),
    _long("log1p", 1, "log(1 + x), accurate near 0", _FLOAT, "log1p"),
    _long("log2", 1, "the logarithm of x to base 2", _FLOAT, "log2"),
    _long("log10", 1, "the logarithm of x to base 10", _FLOAT, "log10"),
    _long("sin", 1, "the sine of x", _FLOAT, "sin"),
    _long("cos", 1, "the cosine of x", _FLOAT, "cos"),
    _long("tan", 1, "the tangent of x", _FLOAT, "tan"),
    _long("asin", 1, "the inverse sine of x", _FLOAT, "asin"),
    _long("acos", 1, "the inverse cosine of x", _FLOAT, "acos"),
    _long("atan", 1, "the inverse tangent of x", _FLOAT, "atan"),
    _long("sinh", 1, "the hyperbolic sine of x", _FLOAT, "sinh"),
    _long("cosh", 1, "the hyperbolic cosine of x", _FLOAT, "cosh"),
    _long("tanh", 1, "the hyperbolic tangent of x", _FLOAT, "tanh"),
    _long("asinh", 1, "the inverse hyperbolic sine of x", _FLOAT, "asinh"),
    _long("acosh", 1, "the inverse hyperbolic cosine of x", _FLOAT, "acosh"),
    _long("atanh", 1, "the inverse hyperbolic tangent of x", _FLOAT, "atanh"),
    _long("erf", 1, "the error function of x", _REAL, "erf"),
    _long("erfc", 1, "1 - erf(x), accurate for a large x", _REAL, "erfc"),
    _row("clip", 3, "x raised to y and then lowered to z", _ORDERED, "-", group=Group.TERNARY),
)
