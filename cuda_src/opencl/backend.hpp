// The OpenCL back end, as one context sees it. It serves level 3 on host arrays.
#pragma once

#include <memory>

#include "base/outcome.hpp"
#include "base/problems/operation.hpp"
#include "base/progress.hpp"
#include "opencl/devices.hpp"

namespace blasgpu::opencl {

class Session;

class Backend {
public:
    Backend();
    ~Backend();

    Outcome run(const Device &, const Settings &, const Gemm &, Progress &);
    Outcome run(const Device &, const Settings &, const Operation &level_3, Progress &);

    size_t workspace_size() const;
    void release_workspace();

private:
    template <class Problem>
    Outcome run_as(blasgpu_type type, const char *method, const Device &, const Settings &,
                   const Problem &, Progress &);

    std::unique_ptr<Session> session_; // on the device of the last call
};

[[noreturn]] void refuse_routine();

} // namespace blasgpu::opencl
