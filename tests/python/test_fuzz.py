"""Every entry point, with a few of a valid call's arguments replaced by odd ones.

BLASGPU_TEST_SCALE multiplies the number of calls, and BLASGPU_TEST_SEED draws other ones.
"""

import functools
import operator
import warnings
from collections import Counter
from random import Random

import numpy as np
import pytest
from python import oddities
from python.routine_calls import ARRAY_ROUTINES, ROUTINES, Call
from routines.drawing import SCALE, SEED

import pyblasgpu
from pyblasgpu import Array, BlasGpuError, asarray, blas, linalg

CALLS = round(4000 * SCALE)
ERRORS = (TypeError, ValueError, MemoryError)
BINARY = ["add", "sub", "mul", "truediv", "matmul", "pow", "lt", "eq"]
UPDATES = ["iadd", "isub", "imul", "itruediv", "imatmul", "ipow"]
READERS = ["T", "mT", "H", "real", "imag", "shape", "nbytes", "device"]
UNARY = [abs, float, complex, bool, len, repr, str, operator.neg, operator.pos, Array.get]
UNARY += [Array.item, Array.conj, *map(operator.attrgetter, READERS)]
SETTINGS = {
    "backend": ["auto", "cpu", "cuda", "opencl", " CPU "],
    "accuracy": ["strict", "fast"],
    "kernels": ["portable"],
    "memory_limit": ["64M", "none", "1.5G", "1e99T", "-1K", 1],
    "log": [False],
    "device": ["auto", 0, 99],
    "opencl_device": ["auto", 0, 99],
    "threads": [1, 2],
    "tuning": ["auto", "none"],
    "openblas": ["auto", "bundled"],
}

blas_call = functools.cache(Call)


class Case:
    """A valid call. It may write to `outputs`, and raise `errors` beside the usual ones."""

    def __init__(self, name, function, outputs=(), errors=(), /, **arguments):
        self.name, self.function, self.arguments = name, function, arguments
        self.outputs, self.errors = outputs, ERRORS + errors


def public(name, outputs=(), /, **arguments):
    return Case(name, getattr(pyblasgpu, name), outputs, **arguments)


def storing(name, /, **arguments):
    """As in NumPy, an integer may not fit the type."""
    return Case(name, getattr(pyblasgpu, name), (), (OverflowError,), **arguments)


def multiply_within(manager, errors=(), /, **arguments):
    def function(**given):
        with manager(**given):
            assert (pyblasgpu.matmul(np.ones((2, 3)), np.ones((3, 2))) == 3).all()

    return Case(manager.__name__, function, (), errors, **arguments)


def blas_case(random, _):
    name = random.choice(ROUTINES)
    if name not in ARRAY_ROUTINES:
        names = ["a", "b"] if name.endswith("rotg") else ["d1", "d2", "x1", "y1"]
        return Case(name, getattr(blas, name), **dict.fromkeys(names, 2.0))
    call = blas_call(name, 0)
    arguments = call.fresh_arguments()
    if random.random() < 0.3:
        arguments = {k: asarray(x) if np.ndim(x) else x for k, x in arguments.items()}
    return Case(name, call.function, call.results, **arguments)


def function_case(random, array):
    a, x, y, shape = array(3, 3), array(3), array(3), (2, 3)
    out = random.choice([None, array(3, 3)])
    creator = random.choice(["zeros", "empty", "pinned_zeros", "pinned_empty"])
    dtype, step = random.choice(oddities.TYPE_NAMES), {"alpha": 2, "x": x, "y": y, "out": None}
    return random.choice(
        [
            public("matmul", ["out"], a=a, b=array(3, 3), out=out),
            public("matmul", a=array(2, 3, 3), b=a, bias=x, activation=None),
            public("dot", ["out"], a=a, b=array(3, 3), out=out),
            public(random.choice(["matmul", "dot", "vdot"]), a=x, b=y),
            public("norm", x=random.choice([a, x]), ord=None, axis=None, keepdims=False),
            public("norm", x=x, ord=random.choice([1, np.inf])),
            storing(random.choice(["asarray", "as_pinned"]), x=a, dtype=dtype),
            public(creator, shape=shape, dtype=random.choice([dtype, "f"]), order="C"),
            public("axpy_dot", ["y", "out"], z=array(3), **step),
            public("axpy_nrm2", ["y", "out"], **step),
            public("gemv_dot", ["y", "out"], a=a, beta=1, z=None, **step),
        ]
    )


def linalg_case(random, array):
    a = array(*random.choice([(3, 3), (3, 3), (2, 3, 3)])) + 5 * np.eye(3, dtype="f")
    b, piv = array(*random.choice([(3,), (3, 2)])), np.array([0, 2, 2])

    def case(name, outputs="", /, **arguments):
        fixed = {f"overwrite_{x}": random.random() < 0.5 for x in outputs}
        function = functools.partial(getattr(linalg, name), **fixed)
        return Case(name, function, [x for x in outputs if fixed[f"overwrite_{x}"]], **arguments)

    def lu_solve(lu, piv, b, trans):
        return linalg.lu_solve((lu, piv), b, trans)

    flags = {"trans": 1, "lower": True, "unit_diagonal": False, "check_finite": True}
    return random.choice(
        [
            case(random.choice(["inv", "det", "slogdet"]), a=a),
            case("solve", a=a, b=b),
            case("lstsq", a=array(*random.choice([(3, 2), (3, 4)])), b=b, rcond=1e-5),
            case("qr", a=a[..., : random.randint(2, 3)], mode=random.choice(["complete", "r"])),
            case("lu_factor", "a", a=a, check_finite=True),
            case("cho_factor", a=a, lower=False, check_finite=True),
            case("cho_solve", "b", c_and_lower=(a, True), b=b, check_finite=True),
            case("solve_triangular", "b", a=a, b=b, **flags),
            Case("cholesky", lambda a, upper: linalg.cholesky(a, upper=upper), a=a, upper=True),
            Case("lu_solve", lu_solve, lu=a, piv=piv, b=b, trans=0),
        ]
    )


def array_case(random, array):
    a, b = asarray(array(*random.choice([(3, 3), (3, 3), (1,), ()]))), array(3, 3)
    binary, update, unary = map(random.choice, (BINARY, UPDATES, UNARY))
    if "pow" in (binary, update[1:]) or random.random() < 0.3:
        b = random.choice([2, random.choice(oddities.NUMBERS)])

    def on_arrays(name, method, outputs=(), errors=(), /, **arguments):
        def function(**given):
            # Without an Array, the call would test only Python and NumPy.
            if not isinstance(given["a"], Array):
                raise TypeError
            return method(*given.values())

        return Case(name, function, outputs, errors, **arguments)

    def export(a, stream, max_version, dl_device, copy):
        stream = None if isinstance(stream, int | np.integer) and 2 < stream < 2**64 else stream
        return a.__dlpack__(stream=stream, max_version=max_version, dl_device=dl_device, copy=copy)

    options = dict.fromkeys(["stream", "max_version", "dl_device", "copy"])
    return random.choice(
        [
            on_arrays(binary, getattr(operator, binary), (), (OverflowError,), a=a, b=b),
            on_arrays(binary, getattr(operator, binary), (), (OverflowError,), b=b, a=a),
            on_arrays(update, getattr(operator, update), ["a"], (OverflowError,), a=a, b=b),
            on_arrays("unary", unary, a=a),
            on_arrays("getitem", operator.getitem, (), (IndexError,), a=a, key=...),
            on_arrays(
                "setitem",
                operator.setitem,
                ["a"],
                (IndexError, OverflowError),
                a=a,
                key=...,
                value=2.0,
            ),
            on_arrays("copy", Array.copy, a=a, order="F"),
            on_arrays("astype", Array.astype, a=a, dtype=random.choice(oddities.TYPE_NAMES)),
            on_arrays("format", format, a=a, spec=".3f"),
            on_arrays("dlpack", export, (), (BufferError,), a=a, **options),
        ]
    )


def other_case(random, array):
    setting, x = random.choice(list(SETTINGS)), asarray(array(3))

    def use_stream(stream):
        # Any other integer would claim to be the address of a stream.
        is_made_up = isinstance(stream, int | np.integer) and 2 < stream < 2**64
        return pyblasgpu.use_stream(0 if is_made_up else stream)

    def capture(function):
        pyblasgpu.capture(function)()

    cases = [
        multiply_within(
            pyblasgpu.options, (BlasGpuError,), **{setting: random.choice(SETTINGS[setting])}
        ),
        multiply_within(pyblasgpu.progress, callback=lambda done: None, interval=0.1),
        multiply_within(use_stream, stream=0),
        Case("capture", capture, function=lambda: x + 1),
        Case("get_blas_funcs", blas.get_blas_funcs, names="gemm", arrays=[array(3)], dtype=None),
        Case("find_best_blas_type", blas.find_best_blas_type, arrays=(), dtype="f"),
        Case("find_best_blas_type", lambda a: blas.find_best_blas_type([a]), a=array(3)),
        Case("aslinearoperator", pyblasgpu.aslinearoperator, (), (ImportError,), a=array(3, 3)),
    ]
    return random.choice(cases)


def draw(random):
    dtype, place = random.choice("efdFD"), random.choice([np.asarray, np.asarray, asarray])
    makers = [blas_case, function_case, array_case, linalg_case, other_case]
    make = random.choices(makers, [4, 3, 3, 2, 1])[0]
    case = make(random, lambda *shape: place(np.full(shape, random.randint(1, 3), dtype)))
    names = list(case.arguments)
    if random.random() < 0.1:  # which leaves plans for the odd calls to meet
        return case
    victims = random.sample(names, min(len(names), random.choice([1, 1, 1, 1, 2, 3])))
    for name in victims:
        value = case.arguments[name]
        # Two huge arrays could make a valid, endless call, and so could one that is iterated over.
        if name == victims[0] != "arrays" and random.random() < 0.05:
            case.arguments[name] = oddities.huge_view(random)
        elif isinstance(value, np.ndarray | Array) and random.random() < 0.85:
            host = value.get() if isinstance(value, Array) else value
            case.arguments[name] = oddities.disguised(random, host)
        elif isinstance(value, int | float | complex) and random.random() < 0.6:
            case.arguments[name] = oddities.disguised(random, value)
        else:
            case.arguments[name] = oddities.anything(random)
    return case


def attempt(case):
    """Returns whether the call succeeded."""
    before = {name: oddities.contents(x) for name, x in case.arguments.items()}
    try:
        case.function(**case.arguments)
    except case.errors:
        succeeded = False
    else:
        succeeded = True
    for name, x in case.arguments.items():
        if not (succeeded and name in case.outputs):
            assert oddities.contents(x) == before[name], f"{name} has changed"
    return succeeded


def test_odd_arguments(backend):
    outcomes, settings = Counter(), pyblasgpu.info()["settings"]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # NumPy's, of casts
        for index in range(CALLS):
            case = draw(Random(f"{SEED} {index}"))
            try:
                outcomes[attempt(case)] += 1
            except Exception as error:
                kinds = {name: type(x).__name__ for name, x in case.arguments.items()}
                pytest.fail(f"call {index} of seed {SEED}, {case.name} of {kinds}: {error!r}")
    print(f"{outcomes[True]} calls succeeded, and {outcomes[False]} were refused")
    assert min(outcomes[True], outcomes[False]) > CALLS / 4
    assert pyblasgpu.info()["settings"] == settings
    assert pyblasgpu.dot(asarray([1.0, 2.0]), [3, 4]) == 11
    assert pyblasgpu.last_kernel().startswith(backend)
