"""Every suite, in the order of `--suite all`."""

from pyblasgpu._bench.suites import (
    arrays,
    elementwise,
    gemm,
    host,
    host_calls,
    octave,
    opencl,
    resident,
    routines,
    solvers,
    streamed,
    unchanged,
    whole_programs,
)

SUITES = {
    **gemm.SUITES,
    **routines.SUITES,
    "solvers": solvers.SUITE,
    "resident": resident.SUITE,
    "arrays": arrays.SUITE,
    "programs": whole_programs.SUITE,
    "elementwise": elementwise.SUITE,
    "host": host.SUITE,
    **host_calls.SUITES,
    "streamed": streamed.SUITE,
    "octave": octave.SUITE,
    "unchanged": unchanged.SUITE,
    "opencl": opencl.SUITE,
}
