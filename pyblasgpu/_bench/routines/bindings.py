"""A call's arguments as blasgpu and cuBLAS take them, built once."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np

from pyblasgpu._bench.cublas import CuBlas
from pyblasgpu._bench.routines.call import Call
from pyblasgpu._core.library import DEFAULT_CONTEXT, check, ffi, lib

Start = Callable[[], object]  # queues the call, and raises if it cannot
Pointers = Mapping[str, Any]

# The values of each flag in CBLAS and in cuBLAS.
_TRANS = {"N": (111, 0), "T": (112, 1), "C": (113, 2)}
_ENUMS = {
    "side": {"L": (141, 0), "R": (142, 1)},
    "uplo": {"U": (121, 1), "L": (122, 0)},
    "diag": {"N": (131, 0), "U": (132, 1)},
    "trans": _TRANS,
    "transb": _TRANS,
}
_CBLAS, _CUBLAS = range(2)

# Alpha's modulus is near 1, so that thousands of calls in a row keep magnitudes as they are.
_COMPLEX_ALPHA = -0.6 + 0.8j
_REAL_SCALARS = {"alpha": -1.0001, "beta": 0.0, "cosine": 0.6, "sine": 0.8}


def bind_ours(call: Call, pointers: Pointers) -> Start:
    layout = [lib.BLASGPU_COL_MAJOR] if call.family.level > 1 else []
    arguments = _arguments(call, call.arguments, pointers, _CBLAS)
    start = partial(getattr(lib, f"blasgpu_{call.routine}"), DEFAULT_CONTEXT, *layout, *arguments)
    return lambda: check(start())


def bind_cublas(peer: CuBlas, call: Call, pointers: Pointers) -> Start:
    """For trmm, which cuBLAS does out of place, `pointers` also has a "c" for the product."""
    listed = partial(_arguments, call, pointers=pointers, library=_CUBLAS)
    if call.family_name == "omatcopy":  # B = alpha op(A) + 0 B, where the sizes are those of B
        sizes = "n m" if call.flags["trans"] != "N" else "m n"
        trans, *rest = listed(f"trans {sizes} alpha a beta b b".split())
        return peer.bind(f"cublas{call.type.upper()}geam", [trans, _TRANS["N"][_CUBLAS], *rest])
    arguments = listed(call.arguments)
    if call.family_name == "trmm":
        arguments += [pointers["c"], call.operands["b"].stride]
    # Such values lie on the device for both libraries, so that neither has to wait in a call.
    on_device = "result" in pointers or "param" in pointers
    return peer.bind(f"cublas{call.routine.capitalize()}_v2", arguments, on_device)


def _arguments(call: Call, names: Iterable[str], pointers: Pointers, library: int) -> list[Any]:
    flags, sizes, operands = call.flags, call.sizes, call.operands
    arguments = []
    for name in names:
        if name in flags:
            arguments.append(_ENUMS[name][flags[name]][library])
        elif name in sizes:
            arguments.append(sizes[name])
        elif name in operands:
            stride = operands[name].stride
            arguments += [pointers[name]] if stride is None else [pointers[name], stride]
        else:
            scalar = scalar_argument(call, name)
            by_value = library == _CBLAS and np.isrealobj(scalar)
            arguments.append(scalar.item() if by_value else ffi.from_buffer(scalar))
    return arguments


def scalar_argument(call: Call, name: str) -> Any:
    scalar = np.full(1, _REAL_SCALARS[name.removeprefix("r")], call.precision.stored)
    if name == "alpha" and call.precision.is_complex:
        scalar[0] = _COMPLEX_ALPHA
    return scalar.real.copy() if name.startswith("r") else scalar
