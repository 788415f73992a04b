#include "cuda/runtime/launching.hpp"

#include <cstdint>

#include "cuda/runtime/calls.hpp"
#include "cuda/runtime/driver.hpp"
#include "cuda/runtime/primary_context.hpp"

namespace blasgpu::cuda {
namespace {

CUfunction function_of(const void *kernel) {
    constexpr int slots = 61;
    thread_local struct {
        const void *kernel;
        unsigned long long context;
        CUfunction function;
    } recent[slots];
    auto &slot = recent[reinterpret_cast<uintptr_t>(kernel) % slots];
    const unsigned long long context = current_context_id();
    if (slot.kernel != kernel || slot.context != context)
        slot = {kernel, context, create("finding a kernel", cudaGetFuncBySymbol, kernel)};
    return slot.function;
}

} // namespace

void launch_kernel(const void *kernel, const CUlaunchConfig &config, void **arguments) {
    const CUresult result =
        loaded_driver()->launch(&config, function_of(kernel), arguments, nullptr);
    check(cudaError_t(result), "launching a kernel"); // the two number their errors alike
}

} // namespace blasgpu::cuda
