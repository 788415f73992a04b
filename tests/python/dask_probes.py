"""Watches the Dask tasks from inside the process that runs them. Workers preload this module."""

import contextlib
import os
import signal
import threading
import time
import weakref

import dask.array as da
import numpy as np

import pyblasgpu
from pyblasgpu._core.settings import get_setting
from pyblasgpu.dask import _claims, _step

_multiply = _step.multiply_any


class Probe:
    def __init__(self):
        self.lock = threading.RLock()
        self.reset()

    def reset(self, pause=0.0, fatal_call=None, ticket=None):
        self.kernels, self.settings, self.calls = set(), [], 0
        self.blocks, self.most_blocks, self.loads = weakref.WeakValueDictionary(), 0, 0
        self.pause, self.fatal_call, self.ticket = pause, fatal_call, ticket

    def multiply(self, *arguments):
        _multiply(*arguments)
        with self.lock:
            self.kernels.add(" ".join(pyblasgpu.last_kernel().split()[:2]))
            self.settings.append({name: get_setting(name) for name in ("device", "accuracy")})
            self.calls += 1
            if self.calls == self.fatal_call:  # the sum has changed, and Dask has not been told
                with contextlib.suppress(FileNotFoundError):
                    self.ticket.unlink()  # which only one process can do
                    os.kill(os.getpid(), signal.SIGKILL)
        time.sleep(self.pause)  # lets any loading that is free to run ahead do so

    def count(self, block):
        with self.lock:
            self.loads += 1
            self.blocks[self.loads] = block
            self.most_blocks = max(self.most_blocks, len(self.blocks))
        return block


PROBE = Probe()


def reset(**plan):
    PROBE.reset(**plan)


def read(name):
    return getattr(PROBE, name)


def _load(seed, block_info=None):
    place = block_info[None]
    random = np.random.default_rng([seed, *place["chunk-location"]])
    return PROBE.count(random.standard_normal(place["chunk-shape"], np.float32))


def lazy(rows, columns, seed=0, side=8):
    """A matrix of so many blocks, which are made on demand and counted while they live."""
    chunks = (side,) * rows, (side,) * columns
    return da.map_blocks(_load, seed, chunks=chunks, meta=np.empty((0, 0), np.float32))


def dask_setup(worker):
    _step.multiply_any = PROBE.multiply
    _claims.usable_gpu_count = lambda: 2
    _claims._NAMESPACE = f"pyblasgpu-test-{worker.scheduler.address}"
