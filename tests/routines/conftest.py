import pytest

from .examples import SMALL, large


@pytest.fixture(params=["host", "device"])
def location(request):
    return request.param


@pytest.fixture
def settings(backend):
    """The sizes and locations at which each kind of fault is looked for."""
    return [(SMALL, "host"), (SMALL, "device"), (large(backend), "device")]
