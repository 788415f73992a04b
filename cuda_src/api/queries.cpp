// Entry points that say what ran, and what there is to run on.
#include "api/boundary.hpp"
#include "cpu/openblas.hpp"
#include "cuda/runtime/devices.hpp"
#include "cuda/usable.hpp"
#include "opencl/devices.hpp"

using namespace blasgpu;

namespace {

const char *backend_for_large_calls(const Context &context) {
    try {
        const Placement placement = context.preferred_placement(/*starts_gpu=*/false);
        if (!placement.is_cpu()) return kBackendNames[placement.backend()];
        return cpu::OpenBlas::instance(context.settings.openblas).loaded() ? "cpu" : "none";
    } catch (const Error &) {
        return "none";
    }
}

} // namespace

const char *blasgpu_version() { return BLASGPU_VERSION_TEXT; }

const char *blasgpu_take_warning() { return take_warning(); }

const char *blasgpu_last_kernel(blasgpu_context *ctx) {
    const char *name = "";
    guarded(__func__, [&] { name = resolve(ctx).last_kernel(); });
    return name;
}

blasgpu_backend blasgpu_last_backend(blasgpu_context *ctx) {
    const Context *context = ctx ? ctx : Context::of_this_thread_if_any();
    if (!context || !context->last_routine) return BLASGPU_BACKEND_AUTO;
    return context->last_outcome.backend;
}

blasgpu_status blasgpu_last_fallback(blasgpu_context *ctx, double *share) {
    return guarded(__func__, [&] {
        require_pointer(share, "share");
        Context &context = resolve(ctx);
        *share = context.last_outcome.may_fall_back ? context.gpu.last_fallback() : 0;
    });
}

blasgpu_status blasgpu_last_transfer(blasgpu_context *ctx, blasgpu_transfer_info *info) {
    return guarded(__func__, [&] {
        require_sized(info, "info");
        const Traffic &traffic = resolve(ctx).last_outcome.traffic;
        *info = {info->size, traffic.uploaded, traffic.downloaded, traffic.staged};
    });
}

blasgpu_status blasgpu_get_info(blasgpu_context *ctx, blasgpu_info *info) {
    return guarded(__func__, [&] {
        require_sized(info, "info");
        const Context &context = resolve(ctx);
        const char *backend = backend_for_large_calls(context);
        const bool has_gpu = cuda::candidate_device(Settings::kAnyDevice) != kHost;
        *info = {info->size, backend,
                 cpu::OpenBlas::instance(context.settings.openblas).description().c_str(),
                 has_gpu ? "" : cuda::why_no_candidate(Settings::kAnyDevice), cuda::device_count()};
    });
}

blasgpu_status blasgpu_get_device_info(int device, blasgpu_device_info *info) {
    return guarded(__func__, [&] {
        require_sized(info, "info");
        if (device < 0 || device >= cuda::device_count())
            reject("device is ", device, ", but must be at least 0 and below the number of GPUs, ",
                   cuda::device_count());
        const cuda::DeviceProperties &gpu = cuda::properties(device);
        *info = {info->size,           gpu.name.c_str(),     gpu.memory_bytes,
                 gpu.capability_major, gpu.capability_minor, gpu.multiprocessors};
    });
}

blasgpu_status blasgpu_get_opencl_info(blasgpu_opencl_info *info) {
    return guarded(__func__, [&] {
        require_sized(info, "info");
        const char *problem = opencl::why_unavailable();
        *info = {info->size, problem ? problem : "", int(opencl::devices().size())};
    });
}

blasgpu_status blasgpu_get_opencl_device_info(int device, blasgpu_opencl_device_info *info) {
    return guarded(__func__, [&] {
        require_sized(info, "info");
        const std::vector<opencl::Device> &all = opencl::devices();
        if (device < 0 || size_t(device) >= all.size())
            reject("device is ", device,
                   ", but must be at least 0 and below the number of OpenCL devices, ", all.size());
        const opencl::Device &found = all[device];
        const char *kind = found.is_gpu ? "gpu" : found.is_cpu ? "cpu" : "other";
        *info = {info->size, found.name.c_str(), found.platform.c_str(),
                 kind,       found.memory_bytes, found.has_double};
    });
}

blasgpu_status blasgpu_get_opencl_device(blasgpu_context *ctx, int *device) {
    return guarded(__func__, [&] {
        require_pointer(device, "device");
        *device = int(&opencl::select_device(resolve(ctx).settings) - opencl::devices().data());
    });
}
