"""The suites that time the routines of levels 1 to 3, and check them against cuBLAS."""

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from pyblasgpu._bench.binding import bind_cublas, bind_ours, signature
from pyblasgpu._bench.harness import Case, Row, Run, Suite
from pyblasgpu._bench.operands import copy
from pyblasgpu._bench.precision import Matrix
from pyblasgpu._bench.suites.routine_call import Call, routine_name
from pyblasgpu._bench.suites.routine_operands import MOST_TRIANGULAR_CALLS, Storage
from pyblasgpu._bench.timing import Job, queued, race, take_turns

_ROUND_SECONDS = 0.003
_SLOW_CALL_SECONDS = 0.025  # a slower one takes part in fewer rounds
_COPIED_BYTES = 1 << 30
_NOT_IN_CUBLAS = "cspmv", "zspmv", "cspr", "zspr"
# Far above what another order of summation gives, and far below what a lost tile does.
_ALLOWED_DIFFERENCE_U = 2048
_LEGEND = (
    "The letters are side, uplo, trans and diag, and the sizes are in BLAS's order. Storage is "
    "column-major, beta is 0, the result of a reduction stays on the device, and cuBLAS does trmm "
    "out of place. GB/s counts the bytes that must be read and written, and is shown where memory "
    "is the limit. The error is the largest difference from cuBLAS in a sample, over the largest "
    f"magnitude. Above {_ALLOWED_DIFFERENCE_U}, or more in a very long product, it is wrong."
)


class Group(NamedTuple):
    """Each of these families, with each of these flags, at each of these sizes."""

    families: str
    flags: str  # the letters of side, uplo, trans and diag, for those that the family has
    sizes: Sequence[tuple[int, ...]]  # of m, n, k, kl and ku, likewise
    increment: int = 1


def _lengths(*lengths: int) -> list[tuple[int, ...]]:
    return [(n,) for n in lengths]


def _squares(*orders: int) -> list[tuple[int, ...]]:
    return [(n, n) for n in orders]


_LONG, _MILLION, _LARGE = 1 << 26, 1 << 20, 16384
_TRIANGLES, _SIDED_TRIANGLES = "LNN UNN LTN", "LLNN LUTN RUNN"

_MAIN_ROUTINES = (
    Group("axpy dot nrm2", "", _lengths(_LONG)),
    Group("gemv", "N T", _squares(_LARGE)),
    Group("symv spmv", "L U", _lengths(_LARGE)),
    Group("trmv", _TRIANGLES, _lengths(_LARGE)),
    Group("gbmv", "N T", [(_MILLION, _MILLION, 32, 32)]),
    Group("trsv tpsv", _TRIANGLES, _lengths(_LARGE)),
    Group("syrk", "LN UT", _squares(8192, _LARGE)),
    Group("symm", "LL RU", _squares(8192, _LARGE)),
    Group("trmm", _SIDED_TRIANGLES, _squares(8192)),
    Group("trsm", _SIDED_TRIANGLES, _squares(8192, 2048)),
)

EVERY_FAMILY = (
    Group("rot rotm swap scal rscal copy axpy", "", _lengths(_LONG)),
    Group("dot dotu dotc nrm2 asum iamax", "", _lengths(_LONG)),
    Group("gemv", "N", _squares(_LARGE)),
    Group("gbmv", "N", [(1 << 19, 1 << 19, 32, 32)]),
    Group("symv hemv spmv hpmv", "L", _lengths(_LARGE)),
    Group("sbmv hbmv", "L", [(1 << 19, 64)]),
    Group("trmv tpmv trsv tpsv", "LNN", _lengths(_LARGE)),
    Group("tbmv", "LNN", [(1 << 19, 64)]),
    Group("tbsv", "LNN", [(1 << 15, 64)]),  # a chain of n steps, however narrow the band
    Group("ger geru gerc", "", _squares(_LARGE)),
    Group("syr her spr hpr syr2 her2 spr2 hpr2", "L", _lengths(_LARGE)),
    Group("gemm", "NN", [(4096, 4096, 4096)]),
    Group("symm hemm", "LL", _squares(4096)),
    Group("syrk herk syr2k her2k", "LN", _squares(4096)),
    Group("trmm trsm", "LLNN", _squares(4096)),
    Group("omatcopy", "N T", _squares(8192)),
)

_FEW_OR_MANY_COLUMNS = (8192, 16), (256, 65536)
_OTHER_SHAPES = (
    Group("axpy dot nrm2", "", _lengths(1000, _MILLION, _LONG - 3)),
    Group("axpy dot", "", _lengths(1 << 25), increment=2),
    Group("gemv", "N T", _squares(256, 1024, 4096, 5001, 16383)),
    Group("gemv", "N T", [(_MILLION, 16), (16, _MILLION), (1 << 18, 500), (500, 1 << 18)]),
    Group("gemv", "N T", _squares(8192), increment=2),
    Group("symv", "U", _lengths(256, 1024, 4096, 16383)),
    Group("spmv", "U", _lengths(1024, 5001)),
    Group("trmv trsv", "UTN", _lengths(256, 1024, 4096, 16383)),
    Group("tpsv", "UTN", _lengths(1024, 5001)),
    Group("trsv", "LNN", _lengths(4097), increment=2),
    Group("ger", "", _squares(1024, 5001)),
    Group("gbmv", "N T", [(1 << 18, 1 << 18, 1, 1), (1 << 18, 1 << 18, 8, 8)]),
    Group("gbmv", "N T", [(1 << 16, 1 << 16, 256, 256)]),
    Group("sbmv", "U", [(1 << 18, 1), (1 << 18, 8), (1 << 16, 256)]),
    Group("tbsv", "UNN", [(8192, 2), (8192, 16), (8192, 512)]),
    Group("syrk", "LN", [*_squares(256, 1024, 4097), (8192, 64)]),
    Group("syrk", "UT", [(32, _MILLION), (256, 65536)]),
    Group("symm", "LU", [*_squares(256, 1024, 4097), *_FEW_OR_MANY_COLUMNS]),
    Group("trmm trsm", "LLNN", [*_squares(256, 1024, 4097), *_FEW_OR_MANY_COLUMNS]),
    Group("trsm", "RLTN", [(5001, 5001), (16, 8192), (65536, 256)]),
)


def calls(groups: Sequence[Group], types: str) -> Iterator[Call]:
    for group in groups:
        for family, sizes, flags, name in itertools.product(
            group.families.split(), group.sizes, group.flags.split() or [""], types
        ):
            if signature(routine := routine_name(family, name)) and routine not in _NOT_IN_CUBLAS:
                yield Call(family, name, flags, sizes, group.increment)


def is_timed(name: str) -> bool:
    return any(name in (x.family, x.routine) for x in calls(EVERY_FAMILY, "sdcz"))


def _cases(groups: Sequence[Group], types: str, run: Run) -> Iterator[Case]:
    run.require_cublas()
    storage, chosen = Storage(), run.options.routine
    run.summary["copy_gb_s"] = _copy_gb_s(storage, run.rounds)
    run.notes.append(f"A device copy ran at {run.summary['copy_gb_s']:.0f} GB/s.")
    for call in calls(groups, types):
        if not chosen or call.family in chosen or call.routine in chosen:
            yield Case(call.label, call.type, partial(_measure, call, storage, run))


def _copy_gb_s(storage: Storage, rounds: int) -> float:
    """The rate of a large copy within the device, counting what is read and what is written."""
    call = Call("copy", "d", "", (_COPIED_BYTES // 8,))
    job = Job(partial(copy, storage.fill(call, "y"), storage.fill(call, "x"), _COPIED_BYTES))
    seconds = take_turns({"copy": job.turn_of(_ROUND_SECONDS)}, rounds)["copy"]
    return call.moved_bytes / seconds / 1e9


def _measure(call: Call, storage: Storage, run: Run) -> list[Row]:
    """Both libraries work in the same buffers, whose outputs are restored before every round."""
    pointers = {name: storage.fill(call, name) for name in call.operands}
    outputs = peer_outputs = call.outputs
    if call.family == "trmm":
        size = call.operands["b"].size * call.precision.itemsize
        pointers["c"], peer_outputs = storage.reserve("c", size).pointer, ["c"]
    limit = MOST_TRIANGULAR_CALLS if call.is_triangular else math.inf
    arguments = call.routine, call.values(pointers)
    ours, peer = (
        Job(start, restore=lambda: [storage.fill(call, name) for name in outputs], most_calls=limit)
        for start in (bind_ours(*arguments), bind_cublas(run.require_cublas(), *arguments))
    )
    peer.seconds()
    expected = _sample(call, storage, peer_outputs, np.int32)

    def difference_u() -> float:
        return _difference_u(call, _sample(call, storage, outputs, np.int64), expected)

    contenders = {
        "ours": queued(ours, difference_u, _ROUND_SECONDS),
        "peer": queued(peer, lambda: None, _ROUND_SECONDS),
    }
    score, peer_score = race(contenders, run.rounds, run.rounds * _SLOW_CALL_SECONDS).values()
    # cuBLAS adds up a very long product in one sequence, whose error grows with its length.
    allowed = max(_ALLOWED_DIFFERENCE_U, max(call.sizes.values()) / 32 if call.operations else 0)
    is_wrong = score.error_u is None or not score.error_u <= allowed
    row = Row(call.label, score, peer_score, {}, call.operations, call.moved_bytes, is_wrong)
    rate = row.gb_s(score)
    details = {"routine": call.routine, "copy_share": rate and rate / run.summary["copy_gb_s"]}
    return [row._replace(details=details)]


def _sample(call: Call, storage: Storage, outputs: list[str], index: type[np.generic]) -> Matrix:
    dtype = np.dtype(call.precision.stored)
    if outputs != ["result"]:
        size = call.operands[call.outputs[0]].size
        return np.concatenate([storage.sample(name, size, dtype) for name in outputs])
    if call.family in ("nrm2", "asum"):
        dtype = np.finfo(dtype).dtype
    return storage.sample("result", 1, index if call.family == "iamax" else dtype)


def _difference_u(call: Call, computed: Matrix, expected: Matrix) -> float:
    """The largest difference over the largest magnitude, in units of the type's roundoff."""
    if call.family == "iamax":  # cuBLAS counts from 1
        return 0.0 if computed[0] == expected[0] - 1 else math.inf
    scale = float(abs(expected).max())
    if call.family.startswith("dot"):  # the sum may cancel, unlike its rounding errors
        scale = max(scale, math.sqrt(call.sizes["n"]))
    if not (0 < scale < math.inf and np.isfinite(computed).all()):
        return math.inf
    return float(abs(computed - expected).max()) / scale / call.precision.roundoff


def suite(title: str, types: str, groups: Sequence[Group]) -> Suite:
    cases = partial(_cases, groups, types)
    return Suite(title, cases, "cuBLAS", ["routine"], {"copy_share": "of copy"}, _LEGEND)


SUITES = {
    "routines": suite("the main BLAS routines at large sizes", "sd", _MAIN_ROUTINES),
    "levels": suite("every family of levels 1 to 3 that cuBLAS has", "sdcz", EVERY_FAMILY),
    "routine-shapes": suite("BLAS routines on odd, small and thin shapes", "sd", _OTHER_SHAPES),
}
