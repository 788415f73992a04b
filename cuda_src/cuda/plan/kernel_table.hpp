// The kernels that can serve a product, and every measured constant by which one is chosen.
#pragma once

#include "base/types.hpp"

namespace blasgpu::cuda {

enum class Method { kFma, kTiny, kFp64Mma, kFp64Mma3m, kSplitFp16, kWgmma, kWgmmaTf32 };

// In nanoseconds, for one tile on one multiprocessor.
struct TileTime {
    float each_step, once;

    double seconds(double steps) const { return 1e-9 * (each_step * steps + once); }
};

struct Kernel {
    const char *name;
    Method method;
    int rows, cols, step; // of a tile, which is walked along k in steps
    int multiprocessors;  // that work on one tile
    int resident;         // tiles that they hold at once
    TileTime shared;      // a tile's share of the time, when other tiles fill its pauses
    TileTime alone;
    // The share by which a step is slower if a side is no multiple of 32 bytes. Half of it applies
    // if one is no multiple of 128, since runs then tend to straddle cache lines.
    float ragged;
};

struct KernelList {
    const Kernel *first, *last;

    const Kernel *begin() const { return first; }
    const Kernel *end() const { return last; }
};

KernelList kernels_for(blasgpu_type compute_type);

// What a call costs beside its tiles. Rates are in bytes a second.
struct Overheads {
    double launch_seconds; // on the host, for each kernel
    double start_seconds, memory_rate, cache_bytes;
    double summing_seconds, summing_rate; // of the parts of cut tiles
    double packing_seconds, packing_rate;
};

extern const Overheads kOverheads;

} // namespace blasgpu::cuda
