#include "dispatch/context.hpp"

#include <atomic>
#include <cmath>
#include <cstdio>

#include "base/error.hpp"
#include "cuda/runtime/devices.hpp"
#include "cuda/usable.hpp"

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

enum class Warning { kNone, kDueForCpu, kDueForOpenCl, kTaken };
std::atomic<Warning> warning{Warning::kNone};
std::atomic<const char *> cause_of_warning{nullptr};

// For auto, where CUDA has no usable GPU. With NULL, the CPU does everything.
const opencl::Device *opencl_gpu_instead(const Settings &settings) {
    // NVIDIA's OpenCL stands on the same driver as CUDA, which a fork has broken.
    const opencl::Device *gpu = cuda::lost_by_fork() ? nullptr : opencl::gpu_for_auto(settings);
    Warning none = Warning::kNone;
    cause_of_warning = cuda::why_no_candidate(settings.device);
    if (cuda::is_any_gpu_present())
        warning.compare_exchange_strong(none, gpu ? Warning::kDueForOpenCl : Warning::kDueForCpu);
    return gpu;
}

thread_local Context *live_default_context;

struct DefaultContext : Context {
    DefaultContext() : Context(/*owns_stream=*/false) { live_default_context = this; }
    ~DefaultContext() { live_default_context = nullptr; }
};

} // namespace

const char *take_warning() {
    Warning due = warning;
    if (due == Warning::kNone || due == Warning::kTaken) return nullptr;
    if (!warning.compare_exchange_strong(due, Warning::kTaken)) return nullptr;
    const bool has_opencl = due == Warning::kDueForOpenCl;
    static char text[512];
    std::snprintf(text, sizeof text,
                  "this machine's NVIDIA GPU is unusable, so blasgpu runs on %s: %s. "
                  "BLASGPU_BACKEND=%s turns this warning off",
                  has_opencl ? "OpenCL and the CPU" : "the CPU", cause_of_warning.load(),
                  has_opencl ? "opencl or cpu" : "cpu");
    return text;
}

Context &Context::of_this_thread() {
    if (Context *known = live_default_context) return *known;
    thread_local DefaultContext context;
    return context;
}

Context *Context::of_this_thread_if_any() { return live_default_context; }

std::optional<Placement>
Context::fixed_placement(std::initializer_list<NamedLocation> operands) const {
    if (const NamedLocation *operand = device_operand(operands)) {
        if (settings.backend == BLASGPU_BACKEND_CPU || settings.backend == BLASGPU_BACKEND_OPENCL)
            reject(operand->name, " is in device memory, but backend is ",
                   kBackendNames[settings.backend], "; use auto or cuda");
        if (settings.device != Settings::kAnyDevice && settings.device != operand->device)
            reject(operand->name, " is on GPU ", operand->device, ", but the device setting is ",
                   settings.device);
        return Placement{cuda::select_device(operand->device)};
    }

    if (settings.backend == BLASGPU_BACKEND_CUDA)
        return Placement{cuda::select_device(settings.device)};
    if (settings.backend == BLASGPU_BACKEND_CPU) return Placement{kHost};
    if (settings.backend == BLASGPU_BACKEND_OPENCL)
        return Placement{kHost, INFINITY, &opencl::select_device(settings)};
    return std::nullopt;
}

Placement Context::faster_side(const Workload &work) const {
    if (!is_worth_a_gpu(work, settings)) return {kHost};
    for (int device; (device = cuda::candidate_device(settings.device)) != kHost;) {
        const auto on_cpu = cpu_seconds_if_slower(work, settings, cuda::properties(device));
        if (!on_cpu) return {kHost};
        if (cuda::is_usable(device)) return {device, *on_cpu};
    }
    const opencl::Device *other = opencl_gpu_instead(settings);
    const auto on_cpu = other ? cpu_seconds_if_slower(work, settings, *other) : std::nullopt;
    return on_cpu ? Placement{kHost, *on_cpu, other} : Placement{kHost};
}

Placement Context::preferred_placement(bool starts_gpu) const {
    if (const std::optional<Placement> fixed = fixed_placement({})) return *fixed;
    for (int device; (device = cuda::candidate_device(settings.device)) != kHost;)
        if (!starts_gpu || cuda::is_usable(device)) return {device};
    return {kHost, INFINITY, opencl_gpu_instead(settings)};
}

const char *Context::last_kernel() {
    const Outcome &last = last_outcome;
    if (last_routine)
        std::snprintf(kernel_text, sizeof kernel_text, "%s %s %s%s%s%s%s",
                      kBackendNames[last.backend], last_routine, last.method,
                      last.split_k ? " split-k" : "", last.symmetric ? " symmetric" : "",
                      last.streamed ? " (streamed)" : "",
                      last.short_of_memory ? " (low memory on the GPU)" : "");
    return kernel_text;
}

} // namespace blasgpu
