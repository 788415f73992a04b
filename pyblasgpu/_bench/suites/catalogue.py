"""Every suite, in the order of `--suite all`."""

from pyblasgpu._bench.suites import (
    arrays,
    elementwise,
    frameworks,
    gemm,
    host,
    host_calls,
    octave,
    octave_arrays,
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
    "octave-arrays": octave_arrays.SUITE,
    "unchanged": unchanged.SUITE,
    "frameworks": frameworks.SUITE,
    "opencl": opencl.SUITE,
}
