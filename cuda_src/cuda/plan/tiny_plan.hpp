// How the kernel for tiny products shares out a batch.
#pragma once

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/problems/gemm.hpp"

namespace blasgpu::cuda {

// Each thread multiplies a square patch of one item, and moves as many elements of each matrix.
// Sixteen complex doubles would leave room for too few threads.
constexpr int tiny_patch_side(int64_t element_bytes) { return element_bytes < 16 ? 4 : 2; }
constexpr int tiny_threads(int64_t element_bytes) { return element_bytes < 16 ? 128 : 256; }

// What a block takes at once. There are no items if one would be too much.
struct TinyGroup {
    int items = 0, depth = 0;

    TinyGroup(const GemmShape &shape, blasgpu_type type) {
        constexpr int most_depth = 32;
        const int side = tiny_patch_side(size_of(type)), threads = tiny_threads(size_of(type));
        const int room = threads * side * side;
        const int64_t lines = round_up(std::max(shape.m, shape.n), side);
        if (lines > threads * side) return;
        const int busy_items = threads / (ceil_div(shape.m, side) * ceil_div(shape.n, side));
        if (busy_items == 0) return;
        // Memory is the limit, so it pays to leave threads without a patch and read longer runs.
        const int wanted_depth = std::clamp<int64_t>(shape.k, side, most_depth);
        items = std::clamp<int>(room / (lines * wanted_depth), 1, busy_items);
        depth = std::min<int64_t>({shape.k, most_depth, room / (lines * items)});
    }
};

} // namespace blasgpu::cuda
