"""Calls on a stream of the program's own, with scalars in memory that host and GPU both reach."""

import numpy as np
import pytest
from cublas.calls import DEVICE, DeviceArray, N
from cublas.cases import check_legacy_stream
from numpy.testing import assert_array_equal
from routines.driver import ForeignStream

pytestmark = pytest.mark.parametrize("backend", ["cuda"], indirect=True)
KINDS = pytest.mark.parametrize("kind", ["managed", "pinned"])
# Each gives c = 2 alpha + beta c, for a matrix of ones and one of twos.
ROUTINES = {
    "Dgemm_v2": lambda alpha, a, b, beta, c: (N, N, 4, 4, 1, alpha, a, 4, b, 4, beta, c, 4),
    "Dgemv_v2": lambda alpha, a, b, beta, c: (N, 16, 1, alpha, a, 16, b, 1, beta, c, 1),
    "Dgeam": lambda alpha, a, b, beta, c: (N, N, 4, 4, alpha, b, 4, beta, c, 4, c, 4),
}


@pytest.fixture
def other(either_handle):
    stream = ForeignStream()
    either_handle.run("SetStream_v2", stream.stream)
    yield stream
    stream.synchronize()


def filled(*values):
    return [DeviceArray(np.full(16, x, float)) for x in values]


@KINDS
@pytest.mark.parametrize("name", ROUTINES)
def test_the_hosts_scalars_are_read_during_the_call(either_handle, other, name, kind):
    (a, b, c), scalars = filled(1, 2, 1), other.doubles(kind, 2)
    for _ in range(2):  # the first call may wait, as it loads kernels
        scalars[:] = 5, 3
        other.delay()
        either_handle.run(name, *ROUTINES[name](scalars[:1], a, b, scalars[1:], c))
        scalars[:] = np.nan
        other.synchronize()
    either_handle.assert_ran()
    assert_array_equal(c.get(), 10 + 3 * 13)


@KINDS
@pytest.mark.parametrize("name", ROUTINES)
def test_the_devices_scalars_are_read_in_the_streams_order(either_handle, other, name, kind):
    (a, b, c), scalars = filled(1, 2, 1), other.doubles(kind, 2)
    later = DeviceArray(np.float64([5, 3]))
    either_handle.set_pointer_mode(DEVICE)
    for _ in range(2):
        scalars[:] = np.nan
        other.delay()
        other.copy_bytes(scalars.ctypes.data, later.address, scalars.nbytes)
        either_handle.run(name, *ROUTINES[name](scalars[:1], a, b, scalars[1:], c))
        other.synchronize()
    either_handle.assert_ran()
    assert_array_equal(c.get(), 10 + 3 * 13)


@KINDS
def test_the_hosts_result_is_there_when_the_call_returns(either_handle, other, kind):
    (x, *later), result = filled(1, 2, 3), other.doubles(kind, 1)
    for source, expected in zip(later, (64, 144), strict=True):
        other.delay()
        other.copy_bytes(x.address, source.address, 128)
        either_handle.run("Ddot_v2", 16, x, 1, x, 1, result)
        assert result[0] == expected
    either_handle.assert_ran()


def test_the_legacy_interface_keeps_its_stream(library):
    check_legacy_stream(library)
