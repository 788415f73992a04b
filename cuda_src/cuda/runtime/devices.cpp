#include "cuda/runtime/devices.hpp"

#include <vector>

#include "cuda/runtime/calls.hpp"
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

bool is_too_old(const DeviceProperties &gpu) {
    return gpu.architecture() < BLASGPU_OLDEST_ARCHITECTURE;
}

std::string why_too_old(const DeviceProperties &gpu) {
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
                                 gpu.multiProcessorCount, link_rate(gpu),
                                 int(std::max(gpu.sharedMemPerBlock, gpu.sharedMemPerBlockOptin))});
        any_usable |= !is_too_old(found.devices.back());
    }
    if (!any_usable) found.problem = why_too_old(found.devices.front());
    return found;
}

const Inventory &inventory() {
    static const Inventory *found = new Inventory(take_inventory()); // outlives exit handlers
    return *found;
}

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

int current_device() {
    const Driver &driver = *loaded_driver();
    CUcontext context = nullptr;
    CUdevice device = 0;
    driver.get_current_context(&context);
    return context && driver.get_current_device(&device) == CUDA_SUCCESS ? device : 0;
}

int existing_device(int device) {
    if (device >= device_count())
        reject("device is ", device, ", but must be below the number of GPUs, ", device_count());
    return device;
}

int select_device(int wanted) {
    if (const char *problem = why_unavailable())
        fail(BLASGPU_ERROR_BACKEND_UNAVAILABLE, "the cuda back end has no usable GPU: ", problem);
    wanted = existing_device(wanted < 0 ? current_device() : wanted);
    if (const DeviceProperties &gpu = properties(wanted); is_too_old(gpu))
        fail(BLASGPU_ERROR_BACKEND_UNAVAILABLE, why_too_old(gpu));
    return wanted;
}

} // namespace blasgpu::cuda
