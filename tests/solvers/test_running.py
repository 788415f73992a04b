"""What holds for every routine: places of operands, repeats, streams, graphs and memory."""

import threading

import numpy as np
import pytest
from routines.driver import ForeignStream
from routines.graphs import OwnGraphs, recorded

import pyblasgpu
from pyblasgpu._core.library import check, ffi, lib, query, text

from . import judge
from .call import ARRAYS, SIGNATURES, Call, Way
from .examples import Example, each_form
from .matrices import generator, normal


def letter_for(family, n):
    """So that the routines together meet every type at each size."""
    return "sdcz"[(list(SIGNATURES).index(family) + n) % 4]


@each_form
def test_each_operand_alone_on_either_side(backend, family, count):
    example = Example(family, letter_for(family, 37), 37, count)
    names = list(example.call(Way()).operands)
    for name in names:
        for host, layout in [((name,), "col"), (tuple(x for x in names if x != name), "row")]:
            call = example.call(Way(layout, host, padding=1, shift=1))
            example.check(call, call.run(backend))


@each_form
def test_host_operands_at_any_address(backend, family, count):
    for layout, n in [("col", 5), ("row", 21)]:
        example = Example(family, letter_for(family, n), n, count)
        call = example.call(Way(layout, ARRAYS, padding=1))
        moved = {name: bytearray(b"?" + x.cells.tobytes()) for name, x in call.operands.items()}
        call.start(
            **{name: ffi.cast("void *", ffi.from_buffer(copy) + 1) for name, copy in moved.items()}
        )
        for name, copy in moved.items():
            ffi.memmove(call.operands[name].pointer, copy[1:], len(copy) - 1)
        example.check(call, call.results(backend))


@pytest.mark.parametrize("n", [22, 333])
@each_form
def test_a_repeat_gives_the_same_bits(backend, family, count, n):
    call = Example(family, letter_for(family, n), n, count).call(Way())
    first = vars(call.run(backend))
    for _ in range(2):
        call.load()
        for name, values in vars(call.run(backend)).items():
            call.require_equal(f"a repeat's {name}", values, first[name])


@pytest.mark.parametrize(("family", "m", "n"), [("getrf", 2048, 2048), ("geqrf", 50_000, 64)])
def test_a_large_repeat_gives_the_same_bits(gpu, family, m, n):
    call = Call(family, Way(), a=normal(generator("large repeat", family), "s", m, n))
    first = call.run(gpu).a
    for _ in range(3):
        call.load()
        call.require_equal("a repeat's a", call.run(gpu).a, first)


@pytest.mark.parametrize("family", ["getrs", "solve", "potrs", "trtrs", "ormqr"])
@pytest.mark.parametrize("host", [(), ARRAYS], ids=["device", "host"])
def test_an_output_may_overwrite_an_input(backend, family, host):
    example, output = Example(family, "d", 50), "c" if family == "ormqr" else "b"
    given = example.given
    given["a"] = given[output] = np.nan_to_num(given["a"])
    call = example.call(Way(on_host=host))
    call.start(a=call.operands[output].pointer)
    example.check(call, call.results(backend))


@pytest.mark.parametrize("layout", ["col", "row"])
def test_the_outputs_may_be_blocks_of_one_array(backend, layout):
    """Each item holds its A, and then its b as one more column."""
    rng, n = generator("augmented", layout), 6
    both = normal(rng, "d", 4, n, n + 1)
    holder = Call("getrf", Way(layout), count=4, a=both)
    a, b = both[..., :n], both[..., n:]
    ld, stride, pointer = (holder.arguments[name] for name in ("lda", "stridea", "a"))
    last = ffi.cast("double *", pointer) + (n if layout == "row" else n * ld)
    pivots = holder.arguments["ipiv"], holder.arguments["strideipiv"]
    start = ffi.NULL, holder.arguments["layout"], n, 1, pointer, ld, stride, *pivots
    check(lib.blasgpu_dgesv_strided_batched(*start, last, ld, stride, 4, holder.arguments["info"]))
    holder.routine = "dgesv"
    judge.check_solution(holder, a, holder.results(backend).a[..., n:], b)


@pytest.mark.parametrize("n", [18, 301])
@each_form
def test_a_graph_serves_new_values(gpu, family, count, n):
    letter = letter_for(family, n)
    call = Example(family, letter, n, count).call(Way("row" if n % 2 else "col"))
    with recorded(OwnGraphs(), call.start) as launch:
        call.assert_unchanged()
        pyblasgpu.release_workspace()
        for seed in (1, 2):
            example = Example(family, letter, n, count, seed)
            call.load(**example.given)
            launch()
            example.check(call, call.results(gpu))


@pytest.mark.parametrize("n", [18, 301])
@pytest.mark.parametrize("family", ["gesv", "solve", "posv", "trtrs"])
def test_a_graph_finds_at_each_launch_whether_its_matrix_is_singular(gpu, family, n):
    example = Example(family, "d", n)
    call, singular = example.call(Way()), example.given["a"].copy()
    singular[:, n // 2] = 0
    with recorded(OwnGraphs(), call.start) as launch:
        call.load(a=singular)
        launch()
        call.require_equal("info", call.results(gpu).info, n // 2 + 1)
        call.assert_unchanged(["b"])
        call.load(**example.given)
        launch()
        example.check(call, call.results(gpu))


@pytest.mark.parametrize("name", ["a", "ipiv", "b", "info"])
def test_a_host_operand_cannot_be_captured(gpu, name):
    call = Example("gesv", "s", 40).call(Way(on_host=(name,)))

    def steps():
        assert call.status() != lib.BLASGPU_SUCCESS
        assert "captur" in text(lib.blasgpu_last_error())

    with recorded(OwnGraphs(), steps) as launch:
        launch()
    call.assert_unchanged()


@each_form
def test_a_call_on_device_operands_does_not_wait(gpu, family, count):
    example = Example(family, letter_for(family, 70), 70, count)
    call = example.call(Way())
    foreign, usual = ForeignStream(), query(lib.blasgpu_get_stream, "void *", ffi.NULL)
    check(lib.blasgpu_set_stream(ffi.NULL, foreign.stream))
    is_late = threading.Event()
    rescue = threading.Timer(5, lambda: (is_late.set(), foreign.release()))
    try:
        call.run(gpu)  # for the workspace
        call.load()
        foreign.hold()
        rescue.start()
        call.start()
    finally:
        rescue.cancel()
        foreign.release()
        pyblasgpu.synchronize()
        check(lib.blasgpu_set_stream(ffi.NULL, usual))
    call.require(not is_late.is_set(), "it waited for the stream")
    example.check(call, call.results(gpu))


@pytest.mark.parametrize("family", SIGNATURES)
@pytest.mark.parametrize(("letter", "n"), [("s", 1024), ("d", 1100)])
def test_the_workspace_is_at_most_the_size_of_the_matrix(gpu, family, letter, n):
    example = Example(family, letter, n)
    call = example.call(Way())
    pyblasgpu.release_workspace()
    call.run(gpu)
    used, most = query(lib.blasgpu_workspace_size, "size_t", ffi.NULL), example.given["a"].nbytes
    copies = 2 if family == "solve" else 1
    call.require(used <= copies * most, f"its workspace is {used} bytes, and its matrix {most}")


@pytest.mark.parametrize("family", SIGNATURES)
def test_a_host_matrix_beyond_the_memory_limit(gpu, family):
    """Under auto it may also run on the CPU."""
    example = Example(family, "d", 700)
    for backend in ("auto", "cuda"):
        call = example.call(Way(on_host=ARRAYS, options={"backend": backend, "memory_limit": "2M"}))
        call.start()
        kernel = pyblasgpu.last_kernel()
        call.require(backend == "auto" or " (streamed)" in kernel, f"it ran as {kernel}")
        example.check(call, call.results(kernel.split()[0] if backend == "auto" else gpu))


@pytest.mark.parametrize("family", ["gesv", "solve", "getri", "potrs"])
def test_a_host_batch_beyond_the_memory_limit(gpu, family):
    example = Example(family, "d", 24, count=1501)
    call = example.call(Way(on_host=ARRAYS, options={"memory_limit": "2M"}))
    example.check(call, call.run(gpu))
