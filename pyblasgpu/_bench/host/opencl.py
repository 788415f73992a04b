"""The `opencl` suite: `matmul` on that back end, against CLBlast with the same transfers."""

from functools import partial

import pyblasgpu
from pyblasgpu._bench import targets
from pyblasgpu._bench.data import normal_pair
from pyblasgpu._bench.host.calls import Call, batch_seconds, error_of, take_turns
from pyblasgpu._bench.host.clblast import ClBlast
from pyblasgpu._bench.host.plan import Findings, Plan, UnavailableError, host_case
from pyblasgpu._bench.measure import last_path
from pyblasgpu._bench.oracle import Oracle
from pyblasgpu._bench.product import Product
from pyblasgpu._bench.progress import Announce
from pyblasgpu._bench.results import Result, Score
from pyblasgpu._bench.suites import Case
from pyblasgpu._bench.timing import let_threads_sleep
from pyblasgpu._core.info import info, opencl_device_in_use
from pyblasgpu._core.library import BlasGpuError

_GPU_SIZES, _CPU_SIZES = (1024, 3000, 4097, 8192), (256, 1024)


def measure(plan: Plan, announce: Announce) -> Findings:
    plan.require_type("s", "d")
    try:
        index = opencl_device_in_use()
    except BlasGpuError as error:
        raise UnavailableError(str(error).removeprefix("backend is opencl, but ")) from error
    device = info()["opencl_devices"][index]
    is_gpu = device["kind"] == "gpu"
    target = targets.Target(1 / targets.OPENCL_TIME) if is_gpu else None
    results = []
    with pyblasgpu.options(backend="opencl", opencl_device=index), ClBlast(index) as peer:
        for type_name in filter(plan.wants, "sd" if device["has_double"] else "s"):
            for n in plan.sizes or (_GPU_SIZES if is_gpu else _CPU_SIZES):
                case = host_case(Product(n, n, n, type=type_name), target)
                announce(case.product.label)
                results.append(_measure_case(case, peer, plan.rounds))
    pyblasgpu.release_workspace()
    return results, [
        f"On OpenCL device {index}, {device['name']}. Both sides keep their buffers, upload A and "
        "B, and download into a new array."
    ]


def _measure_case(case: Case, peer: ClBlast, rounds: int) -> Result:
    a, b = normal_pair(case.product)
    oracle = Oracle(case.product, a, b)
    let_threads_sleep()
    with peer.product(a, b) as direct:
        calls: dict[str, Call] = {"peer": direct, "ours": partial(pyblasgpu.matmul, a, b)}
        errors = {key: error_of(call, oracle) for key, call in calls.items()}
        seconds = take_turns({key: partial(batch_seconds, x) for key, x in calls.items()}, rounds)
    ours, theirs = (Score.of(case.product, seconds[key], errors[key]) for key in ("ours", "peer"))
    return Result(case, ours, theirs, None, *last_path())
