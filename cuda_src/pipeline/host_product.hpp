#pragma once

#include "pipeline/schedule.hpp"

namespace blasgpu::pipeline {

// Runs a product that has a host operand, and returns when the result is in place. It gets its
// device and pinned memory before it writes any output. It fails with BLASGPU_ERROR_OUT_OF_MEMORY
// if no tiling fits, or if memory is so tight that the product would take more than `most_seconds`.
void gemm(const Call &call, const Gemm &problem, GemmKernel &kernel, size_t memory_limit,
          double most_seconds);

} // namespace blasgpu::pipeline
