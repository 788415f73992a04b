"""The threads that copy host arrays for the GPU."""

import json
import os

import pytest
from python.helpers import output_of, run_python

# Prints the CPUs of each worker, and the clock ticks that they all use in an idle second.
WORKERS = """
import json, os, sys, time
from pathlib import Path

os.sched_setaffinity(0, json.loads(sys.argv[1]))
import numpy as np
import pyblasgpu

def ticks():
    fields = [(task / "stat").read_text().rpartition(")")[2].split() for task in workers]
    return sum(int(field[11]) + int(field[12]) for field in fields)  # user and system time

x = np.ones((3000, 3000), np.float32)
assert (pyblasgpu.matmul(x, x) == 3000).all()
tasks = Path("/proc/self/task").iterdir()
workers = [task for task in tasks if (task / "comm").read_text().strip() == "blasgpu-copy"]
time.sleep(0.2)
before = ticks()
time.sleep(1)
print(json.dumps([[sorted(os.sched_getaffinity(int(t.name))) for t in workers], ticks() - before]))
"""


@pytest.fixture
def cpus(gpu):
    """Some of this process's CPUs, but not all."""
    allowed = sorted(os.sched_getaffinity(0))
    if len(allowed) < 5:
        pytest.skip("needs 5 CPUs")
    return allowed[-4:]


def workers(cpus, threads):
    process = run_python("-c", WORKERS, cpus, BLASGPU_BACKEND="cuda", BLASGPU_THREADS=threads)
    return json.loads(output_of(process))


def test_workers_keep_to_the_affinity_mask_and_sleep_when_idle(cpus):
    masks, idle_ticks = workers(cpus, "auto")
    assert 1 <= len(masks) <= len(cpus)
    assert all(set(mask) <= set(cpus) for mask in masks), masks
    assert sum(map(len, masks)) == len(set().union(*masks)) < len(cpus), "each has its own CPUs"
    assert idle_ticks <= 2  # one spinning thread would take 100


@pytest.mark.parametrize("threads", [1, 2])
def test_the_setting_caps_their_number(cpus, threads):
    masks, _ = workers(cpus, str(threads))
    assert threads - 1 <= len(masks) <= threads  # the caller may be one of those that copy
