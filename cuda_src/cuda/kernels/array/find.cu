// The places of the flags that are set. Each warp counts those of its stretch, a scan of the counts
// tells it where they go, and it then reads the stretch again.
#include "cuda/kernels/array/launches.hpp"
#include "cuda/kernels/views.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kStretch = 512, kWarps = kBlockThreads / 32;

// Without `out`, it only fills `counts`.
__global__ void __launch_bounds__(kBlockThreads)
    find(const uint8_t *flags, int64_t length, int64_t *counts, int64_t *out, int64_t room,
         int64_t step) {
    const int lane = threadIdx.x % 32;
    const int64_t stretch = int64_t(blockIdx.x) * kWarps + threadIdx.x / 32;
    follow_previous_kernel();
    if (stretch * kStretch >= length) return;
    const int64_t first = stretch * kStretch + lane;
    bool is_set[kStretch / 32];
#pragma unroll
    for (int turn = 0; turn < kStretch / 32; ++turn)
        is_set[turn] = first + 32 * turn < length && flags[first + 32 * turn];
    int64_t found = out && stretch > 0 ? counts[stretch - 1] : 0;
#pragma unroll
    for (int turn = 0; turn < kStretch / 32; ++turn) {
        const unsigned votes = __ballot_sync(~0u, is_set[turn]);
        const int64_t slot = found + __popc(votes & ((1u << lane) - 1));
        if (out && is_set[turn] && slot < room) out[slot * step] = first + 32 * turn;
        found += __popc(votes);
    }
    if (!out && lane == 0) counts[stretch] = found;
}

} // namespace

void queue_verb(Pass &pass, const Find &problem) {
    const View &out = problem.out;
    const int64_t length = problem.x.length(0), stretches = ceil_div(length, kStretch),
                  adjacent = 1;
    const auto take_counts = [&] {
        return View{pass.take(stretches * sizeof(int64_t)),
                    BLASGPU_TYPE_I64,
                    false,
                    1,
                    &stretches,
                    &adjacent};
    };
    const auto launch_with = [&](const View &counts, void *places) {
        launch<find>(pass, ceil_div(stretches, kWarps),
                     static_cast<const uint8_t *>(problem.x.data), length,
                     static_cast<int64_t *>(counts.data), static_cast<int64_t *>(places),
                     out.length(0), out.stride(0));
    };
    const View counts = take_counts(), running = take_counts();
    launch_with(counts, nullptr);
    queue_verb(pass, Scan{{running, counts}, BLASGPU_SUM, 0});
    queue_map(pass, Map::filling(out, -1));
    launch_with(running, out.data);
}

} // namespace blasgpu::cuda
