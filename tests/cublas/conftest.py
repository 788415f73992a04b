import shlex
import sys

import pytest
from c.installation import execute
from cublas.calls import OURS, Handle, Library

from pyblasgpu._bench.foreign import UnavailableError, load_cublas


@pytest.fixture
def handle(backend, monkeypatch):
    """A handle takes its settings from the environment."""
    monkeypatch.setenv("BLASGPU_BACKEND", backend)
    with Handle(backend) as made:
        yield made


@pytest.fixture(scope="session")
def nvidias_path():
    """Use it after the `gpu` fixture."""
    try:
        return load_cublas().path
    except UnavailableError as reason:
        pytest.skip(f"needs a GPU with cuBLAS: {reason}")


@pytest.fixture(params=["ours", "nvidias"])
def library(request, backend, monkeypatch):
    """A test that passes on both shows that it asks for what cuBLAS does."""
    monkeypatch.setenv("BLASGPU_BACKEND", backend)
    if request.param == "ours":
        return OURS
    if backend != "cuda":
        pytest.skip("needs a GPU for NVIDIA's cuBLAS")
    return Library(request.getfixturevalue("nvidias_path"))


@pytest.fixture
def either_handle(backend, library):
    with Handle(backend, library) as made:
        yield made


@pytest.fixture(scope="session")
def flags():
    command = sys.executable, "-m", "pyblasgpu", "config", "--cublas", "--cflags", "--libs"
    return shlex.split(execute(*command).stdout)
