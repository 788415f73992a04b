// Where the elements of a dense, band or packed matrix lie. Kernels use this too.
#pragma once

#include <algorithm>
#include <cstdint>

namespace blasgpu {

// A run is a column, or a row in row-major storage. Element i of run j is at start(j) + i, and
// exists for first(j) <= i < end(j).
struct Runs {
    int64_t length, count; // the sides of the matrix, along and across its runs
    int64_t before, after; // how far a run reaches from the diagonal, either way
    int64_t pitch;
    int64_t growth; // by which each run's pitch exceeds the last one's: 1 or -1 if it is packed

    constexpr int64_t start(int64_t j) const { return j * pitch + growth * (j * (j + 1) >> 1); }
    constexpr int64_t first(int64_t j) const { return std::max<int64_t>(0, j - before); }
    constexpr int64_t end(int64_t j) const { return std::min(length, j + after + 1); }
    constexpr bool holds(int64_t i, int64_t j) const {
        return j < count && i >= first(j) && i < end(j);
    }
    // The most that a run holds.
    constexpr int64_t width() const { return std::min(length, before + after + 1); }

    // For a triangle.
    constexpr Runs without_diagonal() const {
        Runs rest = *this;
        (before == 0 ? rest.before : rest.after) = -1;
        return rest;
    }
};

} // namespace blasgpu
