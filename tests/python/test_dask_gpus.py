"""How the processes of a host share out its GPUs, with stand-ins for their number."""

import os
import sys

import pytest
from python.helpers import output_of, run_python

pytest.importorskip("dask.array")

from pyblasgpu import options
from pyblasgpu.dask import _claims, assign_gpus


@pytest.fixture
def claim(monkeypatch):
    """Claims a GPU as a worker would, on a machine with so many."""
    monkeypatch.setattr(_claims, "_NAMESPACE", f"pyblasgpu-test-{os.getpid()}")
    claims = []

    def make(gpus, device="auto"):
        monkeypatch.setattr(_claims, "usable_gpu_count", lambda: gpus)
        with options(device=device):
            claims.append(_claims.claim_gpu())
        return claims[-1]

    yield make
    for held in filter(None, claims):
        held.release()


@pytest.mark.parametrize(
    ("gpus", "expected"), [(8, [0, 1, 2]), (4, [0, 1, 2, 3]), (2, [0, 1, 0, 1, 0]), (1, [0, 0])]
)
def test_gpus_are_shared_only_when_all_are_taken(claim, gpus, expected):
    assert [claim(gpus).gpu for _ in expected] == expected


def test_a_newcomer_takes_the_gpu_that_was_left(claim):
    claims = [claim(4) for _ in range(4)]
    claims[2].release()
    assert [claim(4).gpu, claim(4).gpu] == [2, 0]


def test_a_gpu_named_by_the_workers_own_setting_is_kept_and_avoided(claim):
    assert claim(3, device="1").gpu == 1
    assert [claim(3).gpu, claim(3).gpu] == [0, 2]


def test_workers_that_see_other_gpus_do_not_compete(claim, monkeypatch):
    found = []
    for visible in ("0,1", "2,3", "0,1", "2,3"):
        with monkeypatch.context() as patch:
            patch.setattr(os, "environb", {b"CUDA_VISIBLE_DEVICES": visible.encode()})
            found.append(claim(2).gpu)
    assert found == [0, 0, 1, 1]


def test_an_unusable_gpu_is_not_claimed(old_driver):
    script = "from pyblasgpu.dask._claims import claim_gpu; print(claim_gpu())"
    assert output_of(run_python("-c", script, **old_driver)) == "None\n"


def test_the_real_machine(backend):
    script = (
        "import pyblasgpu; from pyblasgpu.dask._claims import claim_gpu;"
        "held, facts = claim_gpu(), pyblasgpu.info();"
        "print(held is None if facts['gpu_problem'] else held.gpu < len(facts['devices']))"
    )
    assert output_of(run_python("-c", script, BLASGPU_BACKEND=backend)) == "True\n"


def test_only_a_client_is_taken():
    pytest.importorskip("distributed")
    with pytest.raises(TypeError, match=r"client must be a distributed\.Client, not str"):
        assign_gpus("a scheduler's address")


def test_distributed_is_needed_for_this(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ImportError, match=r"needs distributed.*pyblasgpu\[dask\]"):
        assign_gpus(None)
