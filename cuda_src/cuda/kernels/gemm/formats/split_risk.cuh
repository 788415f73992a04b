// Whether a scaled sum keeps the accuracy promise, in each of the two formats.
//
// A format describes each line by a `Risk`, and two of those give the least sum that passes. The
// sums of a lone line need none, since they are gathered.
#pragma once

#include "cuda/kernels/gemm/formats/split_format.cuh"

namespace blasgpu::cuda {

// In both members, more is worse.
using Risk = float2;

__device__ inline Risk worse(Risk a, Risk b) { return {fmaxf(a.x, b.x), fmaxf(a.y, b.y)}; }

// A tiny entry adds an error of at most 2^-33 times the entry that it meets, and never more than
// 2^-19. The least sum is 2^23 times the total of those, which makes them two roundings' worth.
struct SplitFormat {
    __device__ static float root(LineInfo line) { return line.root_scale; }

    // What its own tiny entries can ask for, and what those that meet it can.
    __device__ static Risk risk(LineInfo line, LineRange range) {
        const bool needs_none = line.is_lone() || line.root_scale == 0;
        return {needs_none ? -INFINITY : 16 * float(line.tiny_entries()), 0x1p-10f * range.norm};
    }
    __device__ static float least_sum(Risk row, Risk col, float) {
        return fminf(row.x, col.y) + fminf(col.x, row.y);
    }
    __device__ static bool may_invent_nan(Risk, Risk) { return false; }
};

// Three BF16 parts hold every bit down to the least normal number, and so do their products.
struct WideFormat {
    __device__ static float root(LineInfo line) { return wide_root(line.root_scale); }

    // Minus its grain, and its root.
    __device__ static Risk risk(LineInfo line, LineRange range) {
        const bool needs_none = line.is_lone() || line.root_scale == 0;
        return {needs_none ? -INFINITY : -range.grain, root(line)};
    }
    __device__ static float least_sum(Risk row, Risk col, float depth) {
        // For each k, an entry's last bits times its partner, or else products that underflow.
        const float lost = depth * (loses_entries(row, col) ? 0x1p-76f : 0x1p-122f);
        const float root = row.y * col.y;
        const bool shows_in_result = lost * root * root > 0;
        return row.x * col.x < kLeastNormal && shows_in_result ? lost * 0x1p23f : 0;
    }
    // Inf times an entry that has vanished.
    __device__ static bool may_invent_nan(Risk row, Risk col) { return loses_entries(row, col); }

private:
    static constexpr float kLeastNormal = 0x1p-126f;

    __device__ static bool loses_entries(Risk row, Risk col) {
        return fmaxf(row.x, col.x) > -kLeastNormal;
    }
};

template <class Format>
__device__ Risk risk_of(const PackedOperand &operand, int64_t line) {
    return Format::risk(operand.lines[line], operand.ranges[line]);
}

} // namespace blasgpu::cuda
