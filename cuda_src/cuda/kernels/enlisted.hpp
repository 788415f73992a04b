// The list of all kernels, for load_kernels. It is complete once the library has been loaded.
#pragma once

#include <vector>

namespace blasgpu::cuda {

struct EnlistedKernel {
    const void *address;
    int most_shared_bytes; // of dynamic shared memory, which it must be allowed beyond 48 KB
    bool needs_hopper;
};

inline std::vector<EnlistedKernel> &enlisted_kernels() {
    static auto *kernels = new std::vector<EnlistedKernel>;
    return *kernels;
}

template <class Pointer>
Pointer enlist(Pointer kernel, int most_shared_bytes, bool needs_hopper) {
    enlisted_kernels().push_back(
        {reinterpret_cast<const void *>(kernel), most_shared_bytes, needs_hopper});
    return kernel;
}

// Every launch names its kernel through one of these two, and that alone puts it on the list.
template <auto Kernel, int MostSharedBytes = 0>
inline const decltype(Kernel) kPortable = enlist(Kernel, MostSharedBytes, false);
template <auto Kernel, int MostSharedBytes = 0>
inline const decltype(Kernel) kOnHopper = enlist(Kernel, MostSharedBytes, true);

} // namespace blasgpu::cuda
