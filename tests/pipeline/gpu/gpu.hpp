// The simulated GPU as a test sees it: how it behaves, and what it has been asked to do.
#pragma once

#include "cuda/plan/gpu.hpp"
#include "pipeline/device.hpp"

namespace simulated {

struct Gpu {
    // The seed of the order in which deferred work runs. The first kPaceMixes cover all extremes.
    unsigned order = 0;
    blasgpu::pipeline::Grain grain = tiny_grain();
    // What the planner is told. They are so slow that cutting a tiny product pays.
    double link_rate = 1e6, multiply_add_rate = 1e6;
    // Like the split kernel, or else like the FMA kernel, which needs no scratch memory.
    bool packs_operands = true;
    // Plans as for the GPU in `properties`, and touches no memory, so that any size can be tried.
    bool dry_run = false;
    // For the workspace.
    size_t free_memory = SIZE_MAX;
    blasgpu::cuda::DeviceProperties properties{"simulated", size_t(80) << 30, 9, 0, 132, 55e9};

    static blasgpu::pipeline::Grain tiny_grain() {
        blasgpu::pipeline::Grain grain;
        grain.chunk_bytes = 256, grain.chunks_each_way = 3, grain.piece_bytes = 64;
        grain.direct_bytes = 400, grain.least_direct_run_bytes = 16;
        grain.tile_unit = 4, grain.depth_unit = 2;
        return grain;
    }
};

// Each of three lanes is eager, fitful or starved.
constexpr unsigned kPaceMixes = 27;

struct Seen {
    int inquiries = 0; // the questions that would start CUDA
    int products = 0;  // that reached the back end
    int64_t m = 0, k = 0, tile_rows = 0, tile_depth = 0, tile_items = 0;
    int launches = 0, launches_with_same_a = 0, mirrors = 0;
    int gemm_kernels = 0, block_solves = 0; // that cuda/ops has queued
    int strips = 0, strips_in_clusters = 0, strips_in_workspace = 0, cholesky_blocks = 0;
    int strips_before_download = 0;
    int estimates = 0; // of the kernel's time
    int transfers = 0, transfers_with_gaps = 0;
    bool wide_sums = false; // a slab was added to sums of a wider type
    size_t uploaded = 0, downloaded = 0;
    void *offered_for_pinning = nullptr; // the latest
};

// Each thread has its own, so that callers at the same time do not disturb each other.
inline thread_local Gpu gpu;
inline thread_local Seen seen;

} // namespace simulated
