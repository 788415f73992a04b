// Whether a call is worth taking from a library that uses the GPU's own arithmetic, as cuBLAS does
// by default.
#pragma once

#include "cuda/plan/plan.hpp"

namespace blasgpu::cuda {

// The routine that the rival would run. A rank-2k update is as efficient as a gemm.
enum class Rival { kGemm, kRankK, kMirroredProduct, kTriangular };

// `shape` is that of a general product with as much work. With `is_copied`, the operands are
// copied once beside it.
bool beats(Rival rival, const GemmShape &shape, const KernelList &kernels, const Settings &settings,
           const DeviceProperties &gpu, bool is_copied);

} // namespace blasgpu::cuda
