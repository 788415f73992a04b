#pragma once

namespace blasgpu::cuda {

// Puts every kernel on the current GPU, `device`, unless an earlier call has since its last reset.
//
// CUDA would load each at its first launch. But if the GPU is full at that moment, the kernel stays
// unusable for the rest of the process, even after memory is freed.
void load_kernels(int device);

} // namespace blasgpu::cuda
