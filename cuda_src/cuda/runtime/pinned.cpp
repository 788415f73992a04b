#include "cuda/runtime/pinned.hpp"

#include "cuda/runtime/capture.hpp"
#include "cuda/runtime/driver.hpp"

namespace blasgpu::cuda {
namespace {

// Of a byte of host memory.
struct Pinning {
    unsigned memory_type = 0;
    CUdeviceptr on_gpu = 0, range_start = 0;

    explicit Pinning(uintptr_t address) {
        CUpointer_attribute wanted[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                        CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                                        CU_POINTER_ATTRIBUTE_RANGE_START_ADDR};
        void *answers[] = {&memory_type, &on_gpu, &range_start};
        loaded_driver()->get_pointer_attributes(3, wanted, answers, address);
    }

    explicit operator bool() const { return memory_type == CU_MEMORYTYPE_HOST && on_gpu; }
};

} // namespace

void pin(int device, void *memory, size_t bytes) {
    const DeviceScope scope(device);
    const cudaError_t result =
        cudaHostRegister(memory, bytes, cudaHostRegisterPortable | cudaHostRegisterMapped);
    // A limit on locked memory has several codes. A broken GPU will show in the next call to it.
    if (result != cudaSuccess)
        fail(BLASGPU_ERROR_OUT_OF_MEMORY, "cannot pin ", bytes,
             " bytes of host memory: ", cudaGetErrorString(result));
}

void unpin(int device, void *memory) noexcept {
    release_when_idle(device, cudaHostUnregister, memory);
}

bool is_pinned(AddressRange range) {
    const Pinning first(range.begin);
    if (!first) return false;
    // CUDA refuses a copy that crosses the end of one pinned range, even into another.
    const Pinning last(range.end - 1);
    return last && last.range_start == first.range_start;
}

void *address_on_gpu(const void *pinned) {
    return reinterpret_cast<void *>(Pinning(reinterpret_cast<uintptr_t>(pinned)).on_gpu);
}

} // namespace blasgpu::cuda
