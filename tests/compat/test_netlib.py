"""Netlib's 24 testers pass on the drop-in library, and would be seen to fail."""

import pytest
from compat.netlib import TESTERS, passed_routines
from compat.preloading import forwarded, served


@pytest.mark.parametrize("name", TESTERS)
def test_tester_passes(library, backend, tmp_path, name):
    report, log = TESTERS[name].run(tmp_path, backend, library)
    assert TESTERS[name].faults(report, log, backend) == [], report


@pytest.mark.sampled
@pytest.mark.parametrize("name", [name for name in TESTERS if TESTERS[name].level == 3])
def test_level_3_tester_passes_on_opencl(library, opencl, tmp_path, name):
    test_tester_passes(library, opencl, tmp_path, name)


@pytest.mark.parametrize("name", ["xzcblat1", "xdcblat2", "xdcblat3"])
def test_under_auto_netlibs_own_library_passes_behind_us(library, reference, tmp_path, name):
    """Its CBLAS calls its Fortran routines, and its error handlers, by names that we export."""
    tester = TESTERS[name]
    report, log = tester.run(tmp_path, "auto", library, reference)
    assert report == tester.run(tmp_path, "auto", reference)[0]
    assert len(passed_routines(report)) == tester.routine_count
    assert not served(log, r"\w+")
    assert bool(forwarded(log)) == (tester.level == 3)


def faults_of(name, folder, *preloaded, backend="cpu"):
    tester = TESTERS[name]
    return "\n".join(tester.faults(*tester.run(folder, "cpu", *preloaded), backend))


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("xblat1d", "FAIL"),
        ("xdcblat1", "FAIL"),
        ("xblat3d", "DSYMM  FAILED ON CALL"),
        ("xdcblat3", "cblas_dsymm FAILED THE TESTS OF ERROR-EXITS"),
    ],
)
def test_a_wrong_routine_is_noticed(library, build, tmp_path, name, complaint):
    faults = faults_of(name, tmp_path, build("wrong_blas", shared=True), library)
    assert complaint in faults
    assert "passes are missing" in faults


def test_another_library_serving_the_calls_is_noticed(tmp_path):
    assert "cpu served 0 calls of ddot" in faults_of("xblat1d", tmp_path)


def test_another_back_end_serving_the_calls_is_noticed(library, tmp_path):
    faults = faults_of("xblat1d", tmp_path, library, backend="cuda")
    assert "ddot ran on cpu" in faults
    assert "cuda served 0 calls of ddot" in faults
