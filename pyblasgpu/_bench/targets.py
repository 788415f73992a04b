"""The project's speed targets. They hold on Hopper, with default settings."""

from typing import NamedTuple

HOPPER = 9  # its major compute capability

# Speed-up over cublasSgemm for n x n operands on the device, with every pass counted.
SPEEDUP_BY_SIZE = {512: 0.9, 1024: 1.1, 2048: 2.0, 3000: 2.7, 4096: 3.0, 4097: 2.7, 8192: 3.3}
LAYOUT_SHARE = 0.9  # of the figures above, for every transpose and layout
ODD_SHAPE_SPEEDUP = 2.5

REFERENCE_SIZE = 4096  # where the next four apply
PORTABLE_SPEEDUP = 0.75
ORDINARY_DATA_TIME = 1.15  # relative to normally distributed data
FORMED_MEAN_SPEEDUP = 2.5  # the geometric mean over the matrices that users form
SPEEDUP_BY_DATA = {
    **dict.fromkeys(("kernel-0.02", "kernel-0.1", "kernel-0.5", "softmax-4", "decay"), 3.0),
    **dict.fromkeys(("one-nan", "one-inf", "one-hot-row"), 3.5),
}

DEEP_SHAPE = 1024, 1024, 131072
ANY_DATA_SPEEDUP = {  # by shape, real or complex
    **{(n, n, n): 0.85 for n in (1024, 1033, 1536, 2048)},
    **{(n, n, n): 1.5 for n in (4096, 8192)},
    DEEP_SHAPE: 0.85,
}
GRAM_SIZE = 8192
GRAM_SPEEDUP = 1.6  # of an array times its own transpose, over our product of two arrays

# Over cuBLAS's routine for the same type, by type and n. At 4096, DGEMM's holds for all transposes.
SPEEDUP_BY_TYPE = {
    "d": {1024: 0.85, 4097: 1.15} | dict.fromkeys((2048, 2304, 3000, 4096, 6000, 8192), 0.95),
    "z": {4096: 0.95},
    "c": {4096: 3.0},
    "h": {4096: 0.95, 8192: 0.95},
    "bf16": {4096: 0.95, 8192: 0.95},
}
SKINNY_SPEEDUP = {
    "s": {(16, 16, 1 << 20): 3.0, (1 << 20, 16, 16): 1.3, (8192, 8192, 128): 1.5},
    "d": {(16, 16, 1 << 20): 1.0, (1 << 20, 16, 16): 1.15},
}
BATCH_ELEMENTS = 1 << 26  # in each operand
BATCH_SPEEDUP = {"s": {8: 5.0, 16: 1.8, 32: 0.95}, "d": {8: 5.0}}
SWEEP_SPEEDUP = 0.7  # for every shape

# Pageable host arrays in, and a newly allocated one out.
HOST_SPEEDUP = {  # over the faster of CuPy and cuBLASXt
    "s": {1024: 1.5, 3000: 3.0, 8192: 3.0},
    "d": {3000: 3.0, 8192: 3.0},
}
OCTAVE_SPEEDUP_BY_SIZE = {3000: 6.0, 8192: 6.0}  # over the classic gateway
DASK_SPEEDUP = {16384: 3.0}  # in float32, over dask.array.matmul on NumPy blocks

# Unchanged programs in double, on the drop-in library.
NVBLAS_SPEEDUP_INSIDE = {3000: 3.0, 8192: 3.0}  # of Octave's A*B, inside dgemm_
NVBLAS_SPEEDUP = {3000: 1.0, 8192: 1.0}  # the same from end to end
UNCHANGED_NUMPY_SPEEDUP = {8192: 8.0}  # over NumPy alone
SMALL_LOOP_TIME = 1.1  # relative to the program alone

AUTO_TIME = 1.15  # relative to NumPy, plus the next
AUTO_EXTRA_SECONDS = 5e-6

OPENCL_TIME = 1.15  # relative to CLBlast called directly, on any GPU

TUNED_SPEEDUP = 0.97  # over no tuning, on any GPU: no slower, within the spread of timings

STREAMED_SIZE = 20_000
STREAMED_LIMIT = 1 << 30
STREAMED_SPEED = 0.5  # relative to no limit
EXTRA_HOST_BYTES = 300_000_000

THREADED_SIZE = 1500
THREAD_COUNTS = 8, 48
THREADED_SPEED = 1.0  # of all threads together, relative to one

# Programs on Arrays.
SMALL_CALL_TIME_OF_TORCH = 1.0
SMALL_CALL_TIME_OF_CUPY = 0.7
SOLVER_SIZE = 4096
SOLVER_SPEEDUP = 1.5  # over the same loop in CuPy
FUSED_LENGTH = 1 << 26
FUSED_SPEEDUP = 1.3  # of axpy with nrm2, over cuBLAS's two calls
TEMPORARIES = 100_000


class Target(NamedTuple):
    min_speedup: float
    max_relative_time: float | None = None

    def is_met(self, speedup: float, relative_time: float | None) -> bool:
        if self.max_relative_time is not None and relative_time is not None:
            return speedup >= self.min_speedup and relative_time <= self.max_relative_time
        return speedup >= self.min_speedup
