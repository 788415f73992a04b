// Stands in for CUDA's runtime and for cuda/runtime/driver.cpp, as far as a product needs them.
// Work is done at once, on the simulated GPU's memory.
#include <cstring>

#include "cuda/runtime/driver.hpp"
#include "gpu/memory.hpp"
#include "mock_cuda/machine.hpp"

using mock::machine;

namespace {

thread_local int current = -1;

CUcontext context_of(int device) { return reinterpret_cast<CUcontext>(uintptr_t(device + 1)); }
int device_of(CUcontext context) { return int(reinterpret_cast<uintptr_t>(context)) - 1; }

template <class Handle>
cudaError_t make(Handle *handle) {
    *handle = reinterpret_cast<Handle>(uintptr_t(256));
    return cudaSuccess;
}

CUresult pointer_attributes(unsigned count, CUpointer_attribute *wanted, void **answers,
                            CUdeviceptr address) {
    const bool on_device = simulated::is_device_address(reinterpret_cast<void *>(address));
    const uintptr_t start = simulated::start_of_range(address);
    const uintptr_t shift = on_device ? 0 : machine.pinned_shift;
    for (unsigned i = 0; i < count; ++i) {
        const auto answer = [&](auto value) { std::memcpy(answers[i], &value, sizeof value); };
        switch (wanted[i]) {
        case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
            answer(on_device ? CU_MEMORYTYPE_DEVICE : CUmemorytype(start ? CU_MEMORYTYPE_HOST : 0));
            break;
        case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: answer(start ? address + shift : 0); break;
        case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
            answer(start && machine.shifts_range_start ? start + shift : start);
            break;
        case CU_POINTER_ATTRIBUTE_IS_MANAGED:
        case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: answer(0); break;
        default: return CUDA_ERROR_NOT_SUPPORTED;
        }
    }
    return CUDA_SUCCESS;
}

} // namespace

const blasgpu::cuda::Driver *blasgpu::cuda::loaded_driver() {
    static const Driver driver = [] {
        Driver made{};
        made.get_pointer_attributes = pointer_attributes;
        made.get_current_context = [](CUcontext *to) {
            return *to = context_of(current), CUDA_SUCCESS;
        };
        made.set_current_context = [](CUcontext context) {
            return current = device_of(context), CUDA_SUCCESS;
        };
        made.get_context_id = [](CUcontext context, unsigned long long *id) {
            return *id = device_of(context), CUDA_SUCCESS;
        };
        made.get_current_device = [](CUdevice *device) { return *device = current, CUDA_SUCCESS; };
        return made;
    }();
    return &driver;
}

// ---- Devices ----

const char *cudaGetErrorString(cudaError_t error) {
    switch (error) {
    case cudaErrorNoKernelImageForDevice: return "no kernel image";
    case cudaErrorUnsupportedPtxVersion: return "unsupported PTX";
    case cudaErrorDevicesUnavailable: return "busy or unavailable";
    case cudaErrorHostMemoryAlreadyRegistered: return "already registered";
    default: return "another error";
    }
}

cudaError_t cudaGetDeviceCount(int *count) {
    return *count = int(machine.gpus.size()), cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
    *properties = {};
    std::strcpy(properties->name, "Mock");
    properties->major = machine.gpus[device].capability / 10;
    properties->minor = machine.gpus[device].capability % 10;
    properties->multiProcessorCount = 80, properties->totalGlobalMem = size_t(8) << 30;
    properties->pciDomainID = 0xffff; // of no real device
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
    mock::Gpu &gpu = machine.gpus[device];
    if (gpu.on_starting == cudaSuccess) current = device, gpu.was_started = true;
    return gpu.on_starting;
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *, const void *) { return cudaErrorNotSupported; }
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *, const void *) {
    return machine.gpus[current].on_loading_kernels;
}

// It has no memory pools.
cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr, int) {
    return *value = 0, cudaSuccess;
}
cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }

// ---- Memory ----

cudaError_t cudaMalloc(void **pointer, size_t bytes) {
    return *pointer = simulated::allocate(bytes), cudaSuccess;
}
cudaError_t cudaFree(void *pointer) { return simulated::deallocate(pointer), cudaSuccess; }

cudaError_t cudaHostRegister(void *memory, size_t bytes, unsigned) {
    if (simulated::start_of_range(uintptr_t(memory))) return cudaErrorHostMemoryAlreadyRegistered;
    ++machine.registrations;
    return simulated::pin(memory, bytes), cudaSuccess;
}
cudaError_t cudaHostUnregister(void *memory) { return simulated::unpin(memory), cudaSuccess; }

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind,
                            cudaStream_t) {
    // A copy that begins in pinned memory must end there.
    const auto reach = [&](const void *address) {
        return simulated::start_of_range(uintptr_t(address)) ? simulated::reach(address, bytes)
                                                             : const_cast<void *>(address);
    };
    std::memcpy(reach(to), reach(from), bytes);
    return cudaSuccess;
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
    for (size_t row = 0; row < height; ++row)
        cudaMemcpyAsync(static_cast<char *>(to) + row * to_pitch,
                        static_cast<const char *>(from) + row * from_pitch, width, kind, stream);
    return cudaSuccess;
}

// ---- Streams and events ----

cudaError_t cudaStreamCreate(cudaStream_t *stream) { return make(stream); }
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned) { return make(stream); }
cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
cudaError_t cudaStreamSynchronize(cudaStream_t) { return cudaSuccess; }
cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned) { return cudaSuccess; }
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t, cudaStreamCaptureStatus *, unsigned long long *,
                                     cudaGraph_t *, const cudaGraphNode_t **,
                                     const cudaGraphEdgeData **, size_t *) {
    return cudaSuccess;
}
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *) { return cudaSuccess; }
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned) { return make(event); }
cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t) { return cudaSuccess; }
cudaError_t cudaEventQuery(cudaEvent_t) { return cudaSuccess; }
