#include "cuda/runtime/devices.hpp"

#include <vector>

#include "cuda/runtime/calls.hpp"
#include "cuda/runtime/capture.hpp"
#include "cuda/runtime/driver.hpp"
#include "os/gpus.hpp"
#include "os/start.hpp"

namespace blasgpu::cuda {
namespace {

using Start = os::Start<struct Cuda>;

struct Inventory {
    std::vector<DeviceProperties> devices;
    std::string problem;
    bool has_gpu = true; // usable or not
};

std::string version_text(int version) { return concat(version / 1000, ".", version % 1000 / 10); }

std::string explain(cudaError_t result, int driver) {
    if (driver == 0)
        return concat("no NVIDIA driver is installed (", kDriverLibrary, " is missing)");
    if (result == cudaErrorInsufficientDriver)
        return concat("the NVIDIA driver supports CUDA ", version_text(driver),
                      ", but this build needs ", CUDART_VERSION / 1000, ".0");
    if (result == cudaErrorNoDevice)
        return "the NVIDIA driver sees no GPU (CUDA_VISIBLE_DEVICES may hide it)";
    return concat("CUDA cannot start: ", cudaGetErrorString(result));
}

Inventory none_because(cudaError_t result) {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    const bool driver_may_have_one = driver != 0 && result != cudaErrorNoDevice;
    return {{},
            explain(result, driver),
            !os::are_gpus_hidden() && (driver_may_have_one || os::has_nvidia_card())};
}

// Why this build has no kernels for a GPU, or "".
std::string why_too_old(const DeviceProperties &gpu) {
    if (gpu.capability_major * 10 + gpu.capability_minor >= BLASGPU_OLDEST_ARCHITECTURE) return "";
    return concat(gpu.name, " has compute capability ", gpu.capability_major, ".",
                  gpu.capability_minor, ", but this build needs ", BLASGPU_OLDEST_ARCHITECTURE / 10,
                  ".", BLASGPU_OLDEST_ARCHITECTURE % 10);
}

double link_rate(const cudaDeviceProp &gpu) {
    // Where the system does not say: 16 lanes of the PCIe generation that came with the GPU.
    const double usual = gpu.major >= 9 ? 55e9 : gpu.major == 8 ? 27e9 : 13e9;
    return os::pcie_rate(gpu.pciDomainID, gpu.pciBusID, gpu.pciDeviceID).value_or(usual);
}

Inventory take_inventory() {
    const Start start;
    int count = 0;
    cudaError_t result = cudaGetDeviceCount(&count);
    if (result == cudaSuccess && count == 0) result = cudaErrorNoDevice;
    if (result != cudaSuccess) return none_because(result);
    if (!loaded_driver()) return none_because(cudaErrorInsufficientDriver);
    os::call_in_forked_children(Start::count_as_cut); // nor does it survive a later fork

    Inventory found;
    bool any_usable = false;
    for (int device = 0; device < count; ++device) {
        cudaDeviceProp gpu;
        result = cudaGetDeviceProperties(&gpu, device);
        if (result != cudaSuccess) return none_because(result);
        found.devices.push_back({gpu.name, gpu.totalGlobalMem, gpu.major, gpu.minor,
                                 gpu.multiProcessorCount, link_rate(gpu)});
        any_usable |= why_too_old(found.devices.back()).empty();
    }
    if (!any_usable) found.problem = why_too_old(found.devices.front());
    return found;
}

const Inventory &inventory() {
    static const Inventory *found = new Inventory(take_inventory()); // outlives exit handlers
    return *found;
}

void release_when_idle(int device, cudaError_t (*release)(void *), void *memory) noexcept {
    if (lost_by_fork()) return;
    try {
        const DeviceScope scope(device);
        // Releasing alone is not promised to wait.
        if (!Capture::is_any_in_progress()) cudaDeviceSynchronize();
        release(memory);
    } catch (const std::exception &) {
        // CUDA has shut down or failed, and its hold on the memory went with it.
    }
}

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

bool lost_by_fork() { return Start::was_cut_by_fork(); }

std::optional<int> device_of(const void *pointer) {
    // The runtime's own query would start CUDA.
    const Driver *driver = loaded_driver();
    if (!driver) return std::nullopt;
    unsigned memory_type = 0, managed = 0;
    int device = 0;
    CUpointer_attribute wanted[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                    CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                    CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    void *answers[] = {&memory_type, &managed, &device};
    const CUresult result =
        driver->get_pointer_attributes(3, wanted, answers, reinterpret_cast<CUdeviceptr>(pointer));
    const bool on_device = memory_type == CU_MEMORYTYPE_DEVICE || managed;
    return result == CUDA_SUCCESS && on_device ? device : kHost;
}

const char *why_unavailable() {
    if (lost_by_fork())
        return "this process was forked after CUDA had started, and CUDA does not survive that";
    return inventory().problem.empty() ? nullptr : inventory().problem.c_str();
}

bool is_any_gpu_present() { return lost_by_fork() || inventory().has_gpu; }

int device_count() { return lost_by_fork() ? 0 : static_cast<int>(inventory().devices.size()); }

const DeviceProperties &properties(int device) { return inventory().devices.at(device); }

int existing_device(int device) {
    if (device >= device_count())
        reject("device is ", device, ", but must be below the number of GPUs, ", device_count());
    return device;
}

int select_device(int wanted) {
    if (const char *problem = why_unavailable())
        fail(BLASGPU_ERROR_BACKEND_UNAVAILABLE, "the cuda back end has no usable GPU: ", problem);
    wanted = existing_device(wanted < 0 ? current_device() : wanted);
    if (const std::string problem = why_too_old(properties(wanted)); !problem.empty())
        fail(BLASGPU_ERROR_BACKEND_UNAVAILABLE, problem);
    return wanted;
}

size_t free_bytes(int device) {
    const DeviceScope scope(device);
    size_t free = 0, total = 0;
    check(cudaMemGetInfo(&free, &total), "asking for free memory");
    return free;
}

void *allocate(int device, size_t bytes) {
    const DeviceScope scope(device);
    void *pointer = nullptr;
    cudaError_t result = cudaMalloc(&pointer, bytes);
    if (result == cudaErrorMemoryAllocation && trim_pool(device))
        result = cudaMalloc(&pointer, bytes);
    if (result == cudaErrorMemoryAllocation)
        fail(BLASGPU_ERROR_OUT_OF_MEMORY, "out of memory on GPU ", device, " for ", bytes,
             " bytes");
    check(result, "allocating memory");
    return pointer;
}

void deallocate(int device, void *pointer) noexcept {
    if (!lost_by_fork() && !Capture::leave_to_those_in_progress(device, pointer))
        release_when_idle(device, cudaFree, pointer);
}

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
