// The plain format of FP16, BF16 and TF32: real lines, as the rows of a matrix with aligned runs.
// An operand that is no such thing is packed, with each line padded to whole chunks.
#pragma once

#include "cuda/kernels/kernel_call.hpp"

namespace blasgpu::cuda {

// Whether 16 bytes at a time can reach them, and TMA too.
inline bool has_readable_runs(const Matrix &matrix) {
    const auto is_allowed = [&](int64_t stride) {
        const int64_t bytes = stride * size_of(matrix.type);
        return bytes >= 0 && bytes < int64_t(1) << 40 && bytes % 16 == 0;
    };
    return matrix.address() % 16 == 0 && is_allowed(matrix.ld) && is_allowed(matrix.stride);
}

size_t dense_packed_bytes(const Gemm &gemm);
size_t most_dense_packed_bytes(const GemmShape &shape, blasgpu_type type);

struct DenseLines {
    Matrix a, b;
};
// Queues whatever packing they need.
DenseLines dense_lines(const KernelCall &call);

} // namespace blasgpu::cuda
