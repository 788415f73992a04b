import pytest
from numerics.kernels import generation

import pyblasgpu


def _with_kernels(gpu, kernels, generations, what):
    with pyblasgpu.options(kernels=kernels):
        if generation(gpu) not in generations:
            pytest.skip(f"needs a GPU with {what}")
        yield gpu


# Hopper runs each of these on both of its main loops.
@pytest.fixture(params=[None, "sm80"])
def split_gpu(gpu, request):
    yield from _with_kernels(gpu, request.param, ("sm90", "sm80"), "the split-precision kernel")


@pytest.fixture(params=[None, "sm86"])
def int8_gpu(gpu, request):
    yield from _with_kernels(gpu, request.param, ("sm90", "sm86"), "the INT8 product")
