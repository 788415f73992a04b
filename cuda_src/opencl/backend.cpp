#include "opencl/backend.hpp"

#include "base/error.hpp"
#include "opencl/call.hpp"

namespace blasgpu::opencl {

Backend::Backend() = default;
Backend::~Backend() = default;

template <class Problem>
Outcome Backend::run_as(blasgpu_type type, const char *method, const Device &device,
                        const Settings &settings, const Problem &problem, Progress &progress) {
    if (!device.can_compute(type))
        fail(BLASGPU_ERROR_NOT_SUPPORTED, "the OpenCL device ", device.name,
             " has no double precision; use single, or the back end auto");
    if (!session_ || &session_->device() != &device) session_ = std::make_unique<Session>(device);
    session_->begin_call(settings);
    Outcome outcome{method};
    outcome.streamed = opencl::run(*session_, problem, progress);
    outcome.traffic = session_->traffic;
    return outcome;
}

Outcome Backend::run(const Device &device, const Settings &settings, const Gemm &gemm,
                     Progress &progress) {
    return run_as(gemm.compute_type, gemm.has_product() ? "clblast" : "scale", device, settings,
                  gemm, progress);
}

Outcome Backend::run(const Device &device, const Settings &settings, const Operation &level_3,
                     Progress &progress) {
    return run_as(level_3.type, level_3.kind == Kind::kRescale ? "scale" : "clblast", device,
                  settings, level_3, progress);
}

size_t Backend::workspace_size() const { return session_ ? session_->held_bytes() : 0; }

void Backend::release_workspace() { session_.reset(); }

void refuse_routine() {
    fail(BLASGPU_ERROR_NOT_SUPPORTED,
         "backend is opencl, which serves only the matrix products and solves of level 3; under "
         "auto, the CPU does the rest");
}

} // namespace blasgpu::opencl
