// The kernels that need nothing but to be put on a GPU. Each adds itself as the library is loaded.
#pragma once

#include <vector>

namespace blasgpu::cuda {

inline std::vector<const void *> &enlisted_kernels() {
    static auto *kernels = new std::vector<const void *>;
    return *kernels;
}

inline bool enlist_kernel(const void *kernel) {
    enlisted_kernels().push_back(kernel);
    return true;
}

} // namespace blasgpu::cuda
