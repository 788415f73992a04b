// The list of all kernels, for load_kernels. It is complete once the library has been loaded.
#pragma once

#include <vector>

namespace blasgpu::cuda {

enum class Needs { kNothing, kAmpere, kHopper };

struct EnlistedKernel {
    const void *address;
    int most_shared_bytes; // of dynamic shared memory, which it must be allowed beyond 48 KB
    Needs needs;
};

inline std::vector<EnlistedKernel> &enlisted_kernels() {
    static auto *kernels = new std::vector<EnlistedKernel>;
    return *kernels;
}

template <class Pointer>
Pointer enlist(Pointer kernel, int most_shared_bytes, Needs needs) {
    enlisted_kernels().push_back(
        {reinterpret_cast<const void *>(kernel), most_shared_bytes, needs});
    return kernel;
}

// Every launch names its kernel through one of these three, and that alone puts it on the list.
template <auto Kernel, int MostSharedBytes = 0>
inline const decltype(Kernel) kPortable = enlist(Kernel, MostSharedBytes, Needs::kNothing);
template <auto Kernel, int MostSharedBytes = 0>
inline const decltype(Kernel) kFromAmpere = enlist(Kernel, MostSharedBytes, Needs::kAmpere);
template <auto Kernel, int MostSharedBytes = 0>
inline const decltype(Kernel) kOnHopper = enlist(Kernel, MostSharedBytes, Needs::kHopper);

} // namespace blasgpu::cuda
