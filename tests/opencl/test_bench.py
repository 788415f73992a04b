"""The benchmark's `opencl` suite."""

import pytest

from pyblasgpu import info, options
from pyblasgpu._bench import host
from pyblasgpu._bench.host import opencl as suite

PLAN = host.Plan("cpu", "", None, False, rounds=1, sizes=[41])


@pytest.mark.parametrize(
    ("kind", "ours", "met"), [("gpu", 1.14, True), ("gpu", 1.16, False), ("cpu", 1.16, None)]
)
def test_both_sides_are_right_and_only_a_gpu_has_a_target(opencl, monkeypatch, kind, ours, met):
    facts = info()
    facts["opencl_devices"] = [device | {"kind": kind} for device in facts["opencl_devices"]]
    monkeypatch.setattr(suite, "info", lambda: facts)
    monkeypatch.setattr(suite, "take_turns", lambda *_: {"ours": ours, "peer": 1.0})
    results = host.run("opencl", PLAN).results
    assert [result.kernel for result in results] == [f"opencl {x}gemm clblast" for x in "sd"]
    for result in results:
        assert result.met is met
        assert 0 < result.ours.error_u < 16 and 0 < result.peer.error_u < 16


def test_a_missing_device_skips_it(opencl):
    with options(opencl_device=999):
        assert host.run("opencl", PLAN).notes[0].startswith("Skipped: opencl_device is 999")
