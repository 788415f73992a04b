"""Queries and controls on the calling thread's context."""

from typing import NamedTuple

from pyblasgpu._core.library import DEFAULT_CONTEXT, ask, check, lib, query, text
from pyblasgpu._core.pool import free_dropped_blocks


class MemoryInfo(NamedTuple):
    allocated_bytes: int
    pool_bytes: int
    free_bytes: int


class Transfer(NamedTuple):
    uploaded_bytes: int
    downloaded_bytes: int
    staged_bytes: int


def last_kernel() -> str:
    """Names the back end and path of this thread's last routine, such as "cpu sgemm openblas"."""
    return text(lib.blasgpu_last_kernel(DEFAULT_CONTEXT))


def last_fallback() -> float:
    """Returns the share (0 to 1) of the last routine's result that needed a slower method.

    That is what the FP16 split or the INT8 product did not serve, because of Inf, NaN, a single
    nonzero or a very wide range in its rows of A or columns of B. The share is 0 after any other
    kernel, and after a routine of many products, such as a solve. This waits for the routine.
    """
    return float(query(lib.blasgpu_last_fallback, "double", DEFAULT_CONTEXT))


def last_transfer() -> Transfer:
    """Returns what this thread's last routine moved between the host and the GPU.

    The named tuple holds `uploaded_bytes` and `downloaded_bytes`, as they crossed the link, and
    `staged_bytes`: those of both that were copied through the library's own pinned memory.
    """
    info = ask(lib.blasgpu_last_transfer, DEFAULT_CONTEXT)
    return Transfer(info.uploaded_bytes, info.downloaded_bytes, info.staged_bytes)


def memory_info() -> MemoryInfo:
    """Returns the state of the memory where `asarray` would put an array: a GPU's, or the host's.

    The named tuple holds `allocated_bytes`, which this process's live arrays take, `pool_bytes`,
    which the pool has taken from the GPU, in use or not, and `free_bytes`, which no process has.
    """
    free_dropped_blocks()
    info = ask(lib.blasgpu_get_memory_info, DEFAULT_CONTEXT)
    return MemoryInfo(info.allocated_bytes, info.pool_bytes, info.free_bytes)


def workspace_size() -> int:
    """Returns the bytes of GPU workspace that this thread keeps between calls."""
    return int(query(lib.blasgpu_workspace_size, "size_t", DEFAULT_CONTEXT))


def release_workspace() -> None:
    """Frees this thread's GPU workspace, and gives the pool's unused memory back to the GPU.

    The next call that needs some allocates it again.
    """
    free_dropped_blocks()
    check(lib.blasgpu_release_workspace(DEFAULT_CONTEXT))


def synchronize() -> None:
    """Waits for the GPU work that this thread has queued."""
    check(lib.blasgpu_synchronize(DEFAULT_CONTEXT))
