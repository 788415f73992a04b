// Stands in for cuda/usable.cpp, and for the devices and the memory of cuda/runtime.
#include "cuda/runtime/devices.hpp"
#include "base/error.hpp"
#include "cuda/runtime/pinned.hpp"
#include "cuda/runtime/pool.hpp"
#include "cuda/usable.hpp"
#include "gpu/faults.hpp"
#include "gpu/gpu.hpp"
#include "gpu/memory.hpp"

namespace blasgpu::cuda {

using simulated::seen;

bool lost_by_fork() { return false; }
std::optional<int> device_of(const void *pointer) {
    return simulated::is_device_address(pointer) ? 0 : kHost;
}

const char *why_unavailable() { return ++seen.inquiries, nullptr; }
bool is_any_gpu_present() { return true; }
int device_count() { return ++seen.inquiries, 1; }
const DeviceProperties &properties(int) { return ++seen.inquiries, simulated::gpu.properties; }
int select_device(int wanted) {
    if (wanted > 0) reject("device is ", wanted, ", but there is only one simulated GPU");
    return ++seen.inquiries, 0;
}
int current_device() { return 0; }
int candidate_device(int wanted) { return select_device(wanted); }
const char *why_no_candidate(int) { return nullptr; }
bool is_usable(int) { return true; }

size_t free_bytes(int) { return simulated::gpu.free_memory; }
void *allocate(int, size_t bytes) {
    if (bytes > simulated::gpu.properties.memory_bytes)
        fail(BLASGPU_ERROR_OUT_OF_MEMORY, "out of memory on the simulated GPU");
    return simulated::allocate(bytes);
}
void deallocate(int, void *pointer) noexcept { simulated::deallocate(pointer); }

void pin(int, void *memory, size_t bytes) {
    seen.offered_for_pinning = memory;
    simulated::pass(simulated::Site::kPin);
    simulated::pin(memory, bytes);
}
void unpin(int, void *memory) noexcept { simulated::unpin(memory); }
bool is_pinned(AddressRange range) { return simulated::is_pinned(range); }

} // namespace blasgpu::cuda
