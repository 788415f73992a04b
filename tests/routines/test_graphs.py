"""Every routine in a CUDA graph. programs/graphs.c in tests/c has the life of a graph's memory."""

import numpy as np
import pytest

import pyblasgpu
from pyblasgpu._core.library import check, ffi, lib, query, text

from .case import Call
from .catalog import BY_POINTER, ROUTINES, of_families
from .definitions import verify
from .drawing import fill
from .driver import ForeignStream
from .elementwise import Elementwise, View
from .examples import SMALL, described, example
from .graphs import OwnGraphs, recorded

# Level 1 takes many blocks, level 2 sums in parts, and level 3 needs a workspace.
MEDIUM = (70_001, 530, 200)


@pytest.fixture(params=["own", "foreign"])
def graphs(request, gpu):
    if request.param == "own":
        yield OwnGraphs()
        return
    foreign, usual = ForeignStream(), query(lib.blasgpu_get_stream, "void *", ffi.NULL)
    check(lib.blasgpu_set_stream(ffi.NULL, foreign.stream))
    yield foreign
    pyblasgpu.synchronize()
    check(lib.blasgpu_set_stream(ffi.NULL, usual))


def renew(call, seed):
    """Puts other values into the same memory, and into the scalars that are on the device."""
    case = call.case
    for name in case.routine.scalars:
        if case.locations.get(name) == "device":
            case.args[name] += seed
    fill(np.random.default_rng(seed), case)
    call.load()


@pytest.mark.parametrize("routine", [*ROUTINES.values(), *BY_POINTER], ids=str)
def test_a_graph_serves_new_values(gpu, graphs, routine):
    for seed, size in enumerate([SMALL, MEDIUM]):
        case = example(routine, size, "device", seed)
        call = Call(case)
        with described(case), recorded(graphs, lambda call=call: check(call.status())) as launch:
            call.assert_unchanged()
            for turn in (1, 2):
                renew(call, turn)
                launch()
                verify(case, call.results(gpu))


@pytest.mark.parametrize("routine", of_families("axpby gemv"), ids=str)
def test_a_graph_keeps_host_scalars_by_value_and_gives_the_bits_of_a_call(gpu, graphs, routine):
    case = example(routine, MEDIUM, "device")
    case.locations |= {"alpha": "host", "beta": "pinned"}
    case.data = "uniform"
    call = Call(fill(np.random.default_rng(0), case))
    direct = call.run(gpu)
    call.load()
    with described(case), recorded(graphs, lambda: check(call.status())) as launch:
        case.args |= {"alpha": 7, "beta": 9}
        call.load()
        launch()
        for name, values in call.results(gpu).items():
            assert values.tobytes() == direct[name].tobytes(), name


@pytest.mark.parametrize("place", ["host", "pinned"])
@pytest.mark.parametrize("name", ["saxpy", "isamax", "daxpy_nrm2", "zgemv_dot", "strsm", "dgemm"])
def test_a_call_that_would_wait_fails_and_the_capture_goes_on(gpu, graphs, name, place):
    good, refused = Call(example(ROUTINES[name], MEDIUM, "device")), []
    for array in good.case.storages:
        case = example(ROUTINES[name], MEDIUM, "device")
        case.locations[array] = place
        refused.append(Call(case))

    def steps():
        for call in refused:
            assert call.status() != lib.BLASGPU_SUCCESS, str(call.case)
            assert "captur" in text(lib.blasgpu_last_error()), text(lib.blasgpu_last_error())
            assert not lib.blasgpu_last_error_changed_output(), str(call.case)
        check(good.status())

    with recorded(graphs, steps) as launch:
        launch()
        verify(good.case, good.results(gpu))
    for call in refused:  # not even the first step of a fused routine was recorded
        call.assert_unchanged()


@pytest.mark.parametrize("overlaps", [False, True])
def test_elementwise_in_a_graph(gpu, graphs, overlaps):
    """An overlap takes a copy of the input and of the scalar, which the graph has to keep."""
    values, within_d = np.arange(2.0, 90_002).reshape(300, 300), 0 if overlaps else None
    call = Elementwise(
        "ADD",
        values.shape,
        a=View("F64", "device", values, (1, 300), within_d=within_d),
        alpha=View("F64", "device", 2, within_d=within_d),
        d=View("F64", "device"),
    )
    refused = Elementwise("ADD", [5], a=View("F64", "host", 1), d=View("F64", "device"))

    def steps():
        assert refused.status() != lib.BLASGPU_SUCCESS
        assert "captur" in text(lib.blasgpu_last_error()), text(lib.blasgpu_last_error())
        check(call.status())

    with recorded(graphs, steps) as launch:
        call.assert_unchanged()
        pyblasgpu.release_workspace()
        launch()
        call.verify(call.result())
    refused.assert_unchanged()
