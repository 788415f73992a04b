// The workspace and the time of a double product on INT8 tensor cores, which both the planner and
// the kernels must know. docs/internals/int8.md explains the method.
#pragma once

#include "base/arithmetic.hpp"
#include "base/problems/gemm.hpp"
#include "cuda/plan/rates.hpp"
#include "cuda/plan/triangle.hpp"

namespace blasgpu::cuda {

struct Int8Plan {
    // The guard judges square tiles, and the tensor cores take blocks of bytes along k.
    static constexpr int kTileLines = 256, kBlockDepth = 128;
    // A level counts the moduli beyond the fewest.
    static constexpr int kMostModuli = 16, kLevels = 3;
    // The longer side of D is worked through in panels, which share their memory.
    static constexpr int kMostPanels = 7;
    // Sums of this many products of bytes fit 32 bits.
    static constexpr int kMostDepth = (1 << 17) - kBlockDepth;
    static constexpr int kLineNoteBytes = 16, kTileNoteBytes = 96, kHeaderBytes = 4096;

    int reals; // in an element. Each modulus has as many planes of residues
    int64_t down, across, k_blocks, sample_blocks, panel_tiles;
    int least_level;
    bool b_is_a; // but for a transpose and a conjugation, so that it is packed once

    // It takes the fewest panels that keep it and `taken` within `most_bytes`, or else the most.
    Int8Plan(const GemmShape &shape, blasgpu_type type, bool b_is_a = false, double taken = 0);
    Int8Plan(const Gemm &gemm, size_t partial_bytes);
    static double most_bytes(const GemmShape &shape, blasgpu_type type, bool b_is_a = false);

    static constexpr int fewest_moduli(int reals) { return reals == 1 ? 14 : 15; }
    constexpr int moduli(int level) const { return fewest_moduli(reals) + level; }
    constexpr bool has_panels_of_a() const { return down > across; }
    constexpr int64_t long_tiles() const { return std::max(down, across); }
    constexpr int64_t short_tiles() const { return std::min(down, across); }
    int panels() const { return int(ceil_div(long_tiles(), panel_tiles)); }
    int64_t tiles(Triangle triangle) const;

    double bytes() const;
    // At least that of any product up to this size.
    static double bytes_up_to(const GemmShape &shape, blasgpu_type type);

    // What follows the guard, in seconds.
    struct Times {
        float packing, each_tile, each_block;
    };
    Times times(int level, Triangle triangle, const DeviceProperties &gpu) const;
    // With the guard, on data that needs no more than the least level.
    double seconds(Triangle triangle, const DeviceProperties &gpu) const;

    // Whether it comes near the speed of Hopper's FP64 kernel, as any larger product then does too.
    static bool may_pay(const GemmShape &shape, blasgpu_type type);
};

} // namespace blasgpu::cuda
