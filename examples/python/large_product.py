"""Multiplies under a small cap on GPU memory, with progress reports. Ctrl+C stops it.

A product that is larger than the GPU's own memory is streamed in the same way, with no setting.
"""

import numpy as np

import pyblasgpu

N = 3000

random = np.random.default_rng(0)
a = random.standard_normal((N, N), dtype=np.float32)
b = random.standard_normal((N, N), dtype=np.float32)

with (
    pyblasgpu.options(memory_limit="64M"),
    pyblasgpu.progress(lambda done: print(f"{done:4.0%} done"), interval=0.05),
):
    c = pyblasgpu.matmul(a, b)
print("ran on:", pyblasgpu.last_kernel())
print(pyblasgpu.last_transfer())

assert np.allclose(c[-1], a[-1].astype(np.float64) @ b, atol=0.01)
