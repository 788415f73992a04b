"""Shares out a host's GPUs among its processes, with no one to keep the books.

A claim is a name in Linux's abstract namespace of sockets. Only one socket can have it, and the
kernel frees it when its process dies, so a restarted worker finds the GPU that it left. The socket
never listens, and leaves no file behind.
"""

import errno
import hashlib
import itertools
import os
import socket
from typing import NamedTuple

from pyblasgpu._core.info import usable_gpu_count
from pyblasgpu._core.settings import get_setting

_NAMESPACE = "pyblasgpu"


class Claim(NamedTuple):
    gpu: int
    holder: socket.socket

    def release(self) -> None:
        self.holder.close()


def claim_gpu() -> Claim | None:
    """Takes a GPU that no one has, or else a share of one. Returns None if none is usable."""
    count, chosen = usable_gpu_count(), get_setting("device")
    if not count:
        return None
    gpus = range(count) if chosen == "auto" else [int(chosen)]
    # An index means the same GPU only to processes that see the same ones.
    visible = hashlib.sha256(os.environb.get(b"CUDA_VISIBLE_DEVICES", b"")).hexdigest()[:16]
    return next(
        Claim(gpu, holder)
        for seat in itertools.count()
        for gpu in gpus
        if (holder := _hold(f"\0{_NAMESPACE}/{visible}/{gpu}/{seat}"))
    )


def _hold(name: str) -> socket.socket | None:
    holder = socket.socket(socket.AF_UNIX)
    try:
        holder.bind(name)
    except OSError as error:
        holder.close()
        if error.errno != errno.EADDRINUSE:
            raise
        return None
    return holder
