"""The speed of the link between host and GPU, and the least time that it allows a call."""

import statistics
from contextlib import ExitStack
from time import perf_counter
from typing import Any, NamedTuple

from pyblasgpu._bench.host import cudart

_BYTES = 128 << 20
_ROUNDS = 9


class Link(NamedTuple):
    """Bytes per second, from and to pinned memory."""

    up: float
    down: float
    both_ways: float

    def floor_seconds(self, uploaded: int, downloaded: int) -> float:
        total = uploaded + downloaded
        return max(uploaded / self.up, downloaded / self.down, total / self.both_ways)

    def describe(self) -> str:
        up, down, both_ways = (f"{rate / 1e9:.1f}" for rate in self)
        return (
            f"The floor is the largest of A and B at {up} GB/s up, C at {down} GB/s down, and all "
            f"three at {both_ways} GB/s both ways: the pinned rates of this run."
        )


def measure() -> Link:
    runtime = cudart.load()

    def rate(*copies: tuple[Any, ...]) -> float:
        times = []
        for _ in range(_ROUNDS):
            begin = perf_counter()
            for copy in copies:
                runtime.call("cudaMemcpyAsync", *copy)
            runtime.call("cudaDeviceSynchronize")
            times.append(perf_counter() - begin)
        return len(copies) * _BYTES / statistics.median(times)

    with ExitStack() as cleanup:

        def hold(create: str, destroy: str, *arguments: int) -> Any:
            pointer = runtime.create(create, *arguments)
            cleanup.callback(runtime.call, destroy, pointer)
            return pointer

        host = [hold("cudaMallocHost", "cudaFreeHost", _BYTES) for _ in range(2)]
        device = [hold("cudaMalloc", "cudaFree", _BYTES) for _ in range(2)]
        streams = [hold("cudaStreamCreate", "cudaStreamDestroy") for _ in range(2)]
        up = device[0], host[0], _BYTES, cudart.HOST_TO_DEVICE, streams[0]
        down = host[1], device[1], _BYTES, cudart.DEVICE_TO_HOST, streams[1]
        return Link(rate(up), rate(down), rate(up, down))
