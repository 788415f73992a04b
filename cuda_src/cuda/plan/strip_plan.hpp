// How a team of blocks shares a strip: the few columns that LU or QR factors in one kernel.
#pragma once

#include "base/matrix.hpp"
#include "base/settings.hpp"
#include "cuda/plan/gpu.hpp"

namespace blasgpu::cuda {

// Each block keeps a slab of the strip's rows, and all exchange a letter for every column.
struct StripPlan {
    static constexpr int kMostClusterBlocks = 16;
    static constexpr int kMostSlabBytes = 211 << 10;
    static constexpr int kPackBytes = 16; // a slab holds neighbouring columns in packs
    static constexpr int most_width(int64_t element_bytes) { return element_bytes > 8 ? 16 : 32; }

    // For the strip at the left of `a`. A block may want room for more columns than it holds.
    StripPlan(const Matrix &a, int spare_columns, const Settings &settings,
              const DeviceProperties &gpu);

    int width;
    int blocks, rows_each; // for each item of a batch
    bool is_cluster;       // whose letters go straight to each other's shared memory
    bool is_in_shared_memory;
    int64_t slab_bytes;
};

// A batch of taller matrices goes item by item, since each of its items has only one block.
constexpr int64_t kMostRowsInBatch = 2048;

} // namespace blasgpu::cuda
