"""An output may overlap an input, which is then read as it was before the call."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import pyblasgpu
from pyblasgpu._core.library import ffi

from .catalog import ROUTINES, of_families
from .definitions import verify
from .drawing import numbers
from .examples import SMALL, call_with, described, example, large
from .operand import Operand, Pool
from .storage import Vector

pytestmark = pytest.mark.opencl


def unfused(routines):
    """test_fused.py has the overlaps of the others."""
    return [routine for routine in routines if not routine.is_fused]


def inputs_of(case):
    return [name for name in case.pointers if name not in [*case.routine.outputs, "param"]]


def run_in_shared_memory(case, backend, offsets):
    """Lays the operands in `offsets` over one array, and gives the case the values that result."""
    routine, (output,) = case.routine, case.routine.outputs
    storages = {name: case.storages.get(name) or Vector(1) for name in offsets}
    extent = max(offsets[name] + storage.extent for name, storage in storages.items()) + 1
    shared = Operand("shared", routine.dtype, Vector(extent), case.locations[output], 0, Pool())
    shared.cells[:] = numbers(np.random.default_rng(1), routine.dtype, [extent], integers=True)

    def cells_of(name, cells):
        dtype = routine.result_dtype if name == "result" else routine.dtype
        raw = cells[offsets[name] :].view(np.uint8)
        return raw[: storages[name].extent * dtype.itemsize].view(dtype)

    if "a" in offsets:
        storages["a"].write(cells_of("a", shared.cells), case.values["a"])
    for name in set(offsets) - {"result"}:
        values = storages[name].read(cells_of(name, shared.cells))
        if name in case.args:
            case.args[name] = values.item()
        else:
            case.values[name] = values
    shared.put()

    start = ffi.cast("char *", shared.pointer)
    call_with(
        case,
        backend,
        {
            name: ffi.cast("void *", start + at * routine.dtype.itemsize)
            for name, at in offsets.items()
        },
    )
    after, expected = shared.values(shared.fetch()), shared.cells.copy()
    result = storages[output].read(cells_of(output, after))
    storages[output].write(cells_of(output, expected), result)
    assert_array_equal(after, expected, "it wrote outside its output")
    return {output: result}


@pytest.mark.parametrize(
    "routine", [r for r in unfused(ROUTINES.values()) if inputs_of(example(r))], ids=str
)
def test_an_output_over_each_input(backend, routine):
    (output,), names = routine.outputs, inputs_of(example(routine))
    trials = [
        (SMALL, location, {name: at_input, output: at_output})
        for name in names
        for location, at_input, at_output in [("host", 0, 2), ("device", 0, 0), ("device", 2, 0)]
    ]
    trials.append((large(backend), "device", dict.fromkeys(names, 0) | {output: 2}))
    for seed, (size, location, offsets) in enumerate(trials):
        case = example(routine, size, location, seed)
        with described(f"{case} at {offsets}"):
            verify(case, run_in_shared_memory(case, backend, offsets))


@pytest.mark.parametrize(
    "routine", unfused(of_families("copy axpy gemv ger symm syrk trmm trsm")), ids=str
)
def test_overlapping_host_operands_that_are_streamed(gpu, routine):
    case = example(routine, (900_001, 900, 700))
    case.options = {"memory_limit": "2M"}
    offsets = dict.fromkeys(set(inputs_of(case)) - set(case.args), 0) | {routine.outputs[0]: 2}
    with described(case):
        verify(case, run_in_shared_memory(case, gpu, offsets))


CUT = of_families("axpy axpby gemv hemv gemm gemmtr symm syrk her2k trmm trsm omatcopy")


@pytest.mark.parametrize("inputs", ["host", "device"])
@pytest.mark.parametrize(
    "routine", [r for r in unfused(CUT) if r.name[0] in "sc" and r.takes_pointer("alpha")], ids=str
)
def test_device_scalars_within_the_output_of_a_call_that_is_cut(gpu, routine, inputs):
    """Later parts must not see what earlier ones wrote, whichever end they start from."""
    (output,) = routine.outputs
    for seed in range(2):
        case = example(routine, (900_001, 900, 700), inputs, seed)
        case.options, case.locations[output] = {"memory_limit": "2M"}, "device"
        ends = [0, case.storages[output].extent - 1][:: -1 if seed else 1]
        scalars = filter(routine.takes_pointer, routine.scalars)
        offsets = dict(zip(scalars, ends, strict=False)) | {output: 0}
        with described(f"{case} at {offsets}"):
            verify(case, run_in_shared_memory(case, gpu, offsets))
            assert pyblasgpu.last_kernel().endswith("(streamed)") or inputs == "device"


@pytest.mark.parametrize("name", ["csymm", "ctrmm", "ctrsm"])
@pytest.mark.parametrize("seed", range(2))
def test_a_device_alpha_within_the_output_of_a_call_in_panels(gpu, name, seed):
    """With a host input, more than 1024 columns are computed in panels."""
    case = example(ROUTINES[name], (0, 0, 1100), "host", seed)
    (output,) = case.routine.outputs
    case.locations[output] = "device"
    with described(case):
        verify(case, run_in_shared_memory(case, gpu, {"alpha": 0, output: 0}))
