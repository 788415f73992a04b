import shlex
import sys

import pytest
from c.installation import execute
from cublas.calls import Handle


@pytest.fixture
def handle(backend, monkeypatch):
    """A handle takes its settings from the environment."""
    monkeypatch.setenv("BLASGPU_BACKEND", backend)
    with Handle(backend) as made:
        yield made


@pytest.fixture(scope="session")
def flags():
    command = sys.executable, "-m", "pyblasgpu", "config", "--cublas", "--cflags", "--libs"
    return shlex.split(execute(*command).stdout)
