// The cost model by which `auto` chooses a side for host arrays. It reads the routine, the shape,
// the machine and its tuning file, but never a clock or earlier calls, so that the same call always
// gives the same bits.
#pragma once

#include <functional>
#include <optional>

#include "base/problems/operation.hpp"
#include "base/problems/solver.hpp"
#include "base/settings.hpp"
#include "cuda/plan/gpu.hpp"
#include "opencl/devices.hpp"

namespace blasgpu {

// What a routine asks of either side.
struct Workload {
    blasgpu_type type;
    double multiply_adds = 0;   // counted in those of floats
    double calls = 1;           // to OpenBLAS, one after another
    double result_elements = 0; // of each: OpenBLAS shares out only those among its threads
    double host_bytes = 0;      // read and written in the caller's arrays
    double converted_bytes = 0; // those of them that OpenBLAS cannot take as they are
    double link_bytes = 0;
    double serial_seconds = 0; // that one core spends while the others wait
    std::function<double(const cuda::DeviceProperties &)> kernel_seconds;
};

// Each refers to its arguments.
Workload workload_of(const Gemm &gemm, const Settings &settings);
Workload workload_of(const Operation &level_3, const Settings &settings);
Workload workload_of(const SolverProblem &problem, const Settings &settings);

// A quick test for a call that is_worth_a_gpu would turn down.
bool is_plainly_brief(const Gemm &gemm, const Settings &settings);
bool is_plainly_brief(const SolverProblem &problem);
// Whether a fast GPU would win, or one that was tuned. Asking which there is starts CUDA.
bool is_worth_a_gpu(const Workload &work, const Settings &settings);
// Nothing, unless that GPU is faster.
std::optional<double> cpu_seconds_if_slower(const Workload &work, const Settings &settings,
                                            const cuda::DeviceProperties &gpu);
std::optional<double> cpu_seconds_if_slower(const Workload &work, const Settings &settings,
                                            const opencl::Device &gpu);

} // namespace blasgpu
