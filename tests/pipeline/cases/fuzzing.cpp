// Every function of the C interface, with arguments that are legal, nearly so, or far from it.
// BLASGPU_TEST_SCALE multiplies the number of calls, and BLASGPU_TEST_SEED draws other ones.
#include <cstdio>
#include <thread>

#include "cuda/plan/plan.hpp"
#include "fuzz/fuzzer.hpp"
#include "gpu/faults.hpp"
#include "gpu/gpu.hpp"
#include "gpu/memory.hpp"
#include "gpu/system.hpp"

extern "C" [[gnu::weak]] void __sanitizer_set_death_callback(void (*)());

namespace {

constexpr int kStepsInRound = 4800;

double variable(const char *name, double usual) {
    const char *text = std::getenv(name);
    return text && *text ? std::atof(text) : usual;
}

// On a thread of its own, whose default context ends with it.
void run_round(uint64_t seed, fuzz::Tallies &tallies) {
    std::thread([&] {
        using namespace fuzz;
        Fuzzer fuzzer(seed, tallies);
        for (int step = 0; step < kStepsInRound; ++step) {
            trying = "round " + std::to_string(seed) + " step " + std::to_string(step) + " ";
            fuzzer.begin_call();
            fuzzer.pick({call_routine, call_routine, call_routine, call_routine, call_routine,
                         call_routine, call_gemm, call_gemm, call_gemm, call_elementwise,
                         call_on_views, call_on_views, call_solver, call_solver, call_solver,
                         call_settings, call_services})(fuzzer);
        }
        CHECK(blasgpu_release_workspace(nullptr) == BLASGPU_SUCCESS);
    }).join();
}

} // namespace

CASE(any_arguments_give_a_result_or_a_clear_error) {
    __sanitizer_set_death_callback([] { dprintf(1, "trying: %s\n", trying.c_str()); });
    stderr = std::tmpfile(); // for the log. A sanitizer still writes to the real one.
    simulated::pretend_cores(1);
    // These are made once, and the first round may not reach them all.
    for (const blasgpu::Kernels kernels : {blasgpu::Kernels::kSm80, blasgpu::Kernels::kSm86}) {
        blasgpu::Settings settings;
        settings.kernels = kernels;
        blasgpu::cuda::as_planned(blasgpu::cuda::reference_gpu(), settings);
        blasgpu::cuda::as_planned(simulated::gpu.properties, settings);
    }
    fuzz::Tallies tallies;
    for (const char *function : kPublicFunctions) tallies[function] = {};

    const int rounds = std::max(5, int(5 * variable("BLASGPU_TEST_SCALE", 1)));
    const uint64_t first = uint64_t(variable("BLASGPU_TEST_SEED", 0)) * 1000000;
    run_round(first, tallies);
    const long kept_for_good = simulated::live_allocations();
    for (int round = 1; round < rounds; ++round) {
        run_round(first + round, tallies);
        CHECK(simulated::live_allocations() == kept_for_good);
        CHECK(simulated::holdings().device_bytes + simulated::holdings().pinned_bytes == 0);
    }

    fuzz::Tally all;
    for (const auto &[function, tally] : tallies) {
        trying = function;
        const bool needs_graphs =
            trying.find("_capture_") != trying.npos || trying == "blasgpu_graph_launch";
        const bool needs_opencl = trying.find("_get_opencl_device") != trying.npos;
        CHECK((needs_graphs || needs_opencl ? tally.failed : tally.succeeded) > 0);
        all.succeeded += tally.succeeded, all.failed += tally.failed;
    }
    std::printf("%zu functions: %ld calls succeeded and %ld failed\n", tallies.size(),
                all.succeeded, all.failed);
    CHECK(all.succeeded > all.failed / 2 && all.failed > all.succeeded / 4);
}
