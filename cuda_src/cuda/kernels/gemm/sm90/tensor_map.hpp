// Tensor maps, through which TMA reads and writes boxes of a matrix, and clips them at its edges.
#pragma once

#include <cuda.h>

#include "cuda/kernels/gemm/formats/dense_lines.hpp"

namespace blasgpu::cuda::sm90 {

// In shared memory, a box is made of swizzled runs of 128 bytes. wgmma takes 64 of them.
constexpr int kBoxRuns = 64, kBoxRunBytes = 128;
struct alignas(1024) Box {
    char runs[kBoxRuns][kBoxRunBytes];
};

// It must have readable runs. Floats are rounded to TF32 as they are read, and a complex double
// counts as two elements.
CUtensorMap tensor_map(const Matrix &matrix, int box_runs = kBoxRuns);

} // namespace blasgpu::cuda::sm90
