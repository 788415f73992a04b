#include "core/context.hpp"

#include <cstring>

#include "core/error.hpp"
#include "cuda/plan.hpp"

namespace blasgpu {
namespace {

// The first operand on a GPU, or NULL.
const NamedLocation *device_operand(std::initializer_list<NamedLocation> operands) {
    const NamedLocation *first = nullptr;
    for (const NamedLocation &operand : operands) {
        if (operand.device == kHost) continue;
        if (!first) first = &operand;
        if (operand.device != first->device)
            reject(first->name, " is on GPU ", first->device, " and ", operand.name, " on GPU ",
                   operand.device, ", but they must be on the same one");
    }
    return first;
}

} // namespace

Context &Context::of_this_thread() {
    thread_local Context context(/*owns_stream=*/false);
    return context;
}

Placement Context::place(std::initializer_list<NamedLocation> operands,
                         const Workload *work) const {
    if (settings.backend == BLASGPU_BACKEND_OPENCL)
        fail(BLASGPU_ERROR_BACKEND_UNAVAILABLE,
             "backend is opencl, which this version does not have; use auto, cuda or cpu");

    if (const NamedLocation *operand = device_operand(operands)) {
        if (settings.backend == BLASGPU_BACKEND_CPU)
            reject(operand->name, " is in device memory, but backend is cpu; use auto or cuda");
        if (settings.device != Settings::kAnyDevice && settings.device != operand->device)
            reject(operand->name, " is on GPU ", operand->device, ", but the device setting is ",
                   settings.device);
        return {cuda::select_device(operand->device)};
    }

    if (settings.backend == BLASGPU_BACKEND_CUDA) return {cuda::select_device(settings.device)};
    if (settings.backend == BLASGPU_BACKEND_CPU) return {kHost};

    const std::optional<double> on_cpu = work ? cpu_seconds_unless_brief(*work) : 0;
    if (!on_cpu) return {kHost};
    const auto beats_cpu = [&](const cuda::DeviceProperties &gpu) {
        return !work || gpu_seconds(*work, settings, gpu) < *on_cpu;
    };
    // Asking for a GPU starts CUDA, so that waits until a fast one would win.
    if (!beats_cpu(cuda::reference_gpu()) || cuda::why_unavailable()) return {kHost};
    const int device = cuda::select_device(settings.device);
    return {beats_cpu(cuda::properties(device)) ? device : kHost, *on_cpu};
}

void Context::record(const Outcome &outcome) {
    last_outcome = outcome;
    std::strcpy(last_kernel, outcome.path);
    if (outcome.streamed) std::strcat(last_kernel, " (streamed)");
    if (outcome.short_of_memory) std::strcat(last_kernel, " (low memory on the GPU)");
}

} // namespace blasgpu
