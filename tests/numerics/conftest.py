import pytest
from numerics.kernels import on_hopper


@pytest.fixture
def hopper(gpu):
    if not on_hopper(gpu):
        pytest.skip("needs a Hopper GPU")
    return gpu
