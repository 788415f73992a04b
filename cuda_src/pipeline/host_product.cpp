#include "pipeline/host_product.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/problems/symmetry.hpp"
#include "pipeline/tiled_product.hpp"

namespace blasgpu::pipeline {
namespace {

// Leaves the driver and the host program some room.
size_t most_of(size_t bytes) { return bytes / 8 * 7; }

struct Reservation {
    Tiling tiling;
    char *memory;
};

[[noreturn]] void fail_to_fit(const Planner &planner, bool at_limit, size_t limit) {
    const auto least = uint64_t(planner.least_bytes());
    if (at_limit)
        fail(BLASGPU_ERROR_OUT_OF_MEMORY, "the call needs at least ", least,
             " bytes of GPU workspace, but memory_limit (BLASGPU_MEMORY_LIMIT) is ", limit);
    fail(BLASGPU_ERROR_OUT_OF_MEMORY, "out of memory on the GPU: the call needs at least ", least,
         " bytes of workspace");
}

Reservation reserve(const Call &call, const Planner &planner, size_t limit, double most_seconds) {
    Device &device = call.device;
    size_t budget = std::min(limit, most_of(device.total_memory()));
    std::optional<Tiling> tiling = planner.unlimited();
    for (;;) {
        if (!tiling || tiling->bytes() > double(budget)) {
            call.outcome.streamed = true;
            tiling = planner.within(budget);
            if (!tiling) fail_to_fit(planner, budget == limit, limit);
            if (tiling->seconds > most_seconds)
                fail(BLASGPU_ERROR_OUT_OF_MEMORY, "too little GPU memory to be worth using");
        }
        const auto bytes = size_t(tiling->bytes());
        try {
            return {*tiling, device.reserve(bytes, limit)};
        } catch (const Error &error) {
            if (error.status != BLASGPU_ERROR_OUT_OF_MEMORY || bytes == 0) throw;
        }
        call.outcome.short_of_memory = true;
        budget = most_of(std::min(bytes - 1, device.free_memory()));
    }
}

} // namespace

void gemm(const Call &call, const Gemm &given, GemmKernel &kernel, size_t memory_limit,
          double most_seconds) {
    Device &device = call.device;
    Gemm problem = given;
    for (Matrix *operand : {&problem.a, &problem.b, &problem.c, &problem.d})
        *operand = with_pinning_noted(device, *operand);
    if (is_mirrored(problem)) problem.b = as_transpose_of(problem.a, problem.b);

    // Before the workspace, because pinning needs a little device memory too.
    Schedule schedule(call, {problem.a, problem.b, problem.c}, {problem.d}, problem.d);
    const Reservation reserved =
        reserve(call, Planner(problem, kernel, device), memory_limit, most_seconds);
    schedule.wait_for_earlier_work();
    run_tiled_product(schedule, device, kernel, problem, reserved.tiling, reserved.memory);
}

} // namespace blasgpu::pipeline
