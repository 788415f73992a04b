// How the sums of a matrix-vector product are shared among threads: a pure function of its shape.
//
// A block finds the sums of a few outputs. Its threads form slices, which take the terms of a sum
// in turns. Long sums are also cut into parts, which a second kernel adds in a fixed order.
#pragma once

#include "base/storage.hpp"

namespace blasgpu::cuda {

// Element i of run j can count in two ways. Going *down*, it adds A(i, j) x(j) to output i. Going
// *across*, it adds A(i, j) x(i) to output j. A symmetric or Hermitian matrix counts in both.
struct Directions {
    bool down, across;
};

// The loads that a thread has on their way, and the blocks that then fit on a multiprocessor.
constexpr int batch_of(bool is_short, int element_bytes) {
    return is_short ? 4 : element_bytes == 4 ? 16 : 96 / element_bytes;
}
constexpr int blocks_of(bool is_short, int element_bytes) {
    return is_short ? (element_bytes > 8 ? 4 : 6) : (element_bytes == 4 ? 4 : 3);
}

struct Sharing {
    static constexpr int kBlockBits = 8;

    int slice_bits;
    // Going down, this many neighbouring outputs walk the same runs, so that their loads coalesce.
    int abreast = 1;
    int turns = 0;      // of each slice, in one part
    int64_t groups = 0; // of outputs
    int64_t parts = 1;
    bool is_short = false; // a slice has only a few turns

    constexpr int slices() const { return 1 << slice_bits; }
    constexpr int outputs() const { return 1 << (kBlockBits - slice_bits); }
};

Sharing share_product(const Runs &runs, Directions goes, int element_bytes, int multiprocessors);
// For the kernel that adds the parts.
Sharing share_parts(int64_t outputs, int64_t parts);

} // namespace blasgpu::cuda
