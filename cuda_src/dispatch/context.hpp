#pragma once

#include <initializer_list>
#include <limits>
#include <string>

#include "base/outcome.hpp"
#include "base/progress.hpp"
#include "cuda/backend.hpp"
#include "dispatch/cost.hpp"
#include "dispatch/options.hpp"
#include "opencl/backend.hpp"

namespace blasgpu {

struct NamedLocation {
    const char *name;
    int device;
};

constexpr const char *kDeclined = "the context leaves this call to its caller's own BLAS";

// See blasgpu_take_warning.
const char *take_warning();

struct Placement {
    int device; // the CUDA GPU to run on, or kHost
    // What the CPU would take, where the settings and operands would let it step in.
    double cpu_seconds = std::numeric_limits<double>::infinity();
    const opencl::Device *opencl_device = nullptr; // which then runs in the CPU's place

    bool is_cpu() const { return device == kHost && !opencl_device; }
    blasgpu_backend backend() const {
        if (device != kHost) return BLASGPU_BACKEND_CUDA;
        return opencl_device ? BLASGPU_BACKEND_OPENCL : BLASGPU_BACKEND_CPU;
    }
};

struct Context {
    explicit Context(bool owns_stream) : gpu(owns_stream) {}

    // The calling thread's default context.
    static Context &of_this_thread();
    // The same, or NULL if the thread has none yet or any more. It cannot fail.
    static Context *of_this_thread_if_any();

    // Where a call on these operands must run. Nothing, for host operands under auto.
    std::optional<Placement> fixed_placement(std::initializer_list<NamedLocation> operands) const;
    Placement faster_side(const Workload &work) const;
    bool declines_cpu() const { return gpu_only && settings.backend == BLASGPU_BACKEND_AUTO; }
    // The CUDA GPU that would serve a large call, or kHost.
    int preferred_device() const { return preferred_placement(/*starts_gpu=*/true).device; }
    // What would serve a large product. A GPU that has not been started may yet prove unusable.
    Placement preferred_placement(bool starts_gpu) const;

    void record(const char *routine, const Outcome &outcome) {
        last_routine = routine;
        last_outcome = outcome;
    }
    // Composed only when it is asked for, to keep small calls short.
    const char *last_kernel();

    Settings settings = settings_from_environment();
    Observer observer;
    bool gpu_only = false;
    cuda::Backend gpu;
    opencl::Backend opencl;
    const char *last_routine = nullptr;
    Outcome last_outcome;
    char kernel_text[128] = ""; // of fixed size, so that naming a success cannot fail
    std::string option_text;    // lent out by blasgpu_get_option
};

} // namespace blasgpu
