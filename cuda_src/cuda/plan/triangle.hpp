// A product of which one matrix is a triangle, and what that means for each tile of the result.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/arithmetic.hpp"

namespace blasgpu::cuda {

struct Triangle {
    // In a factor, the other triangle must hold zeros. In the result, it is left as it is.
    enum Place { kNowhere, kInA, kInB, kInResult };

    Place place = kNowhere;
    bool is_lower = false;
    bool has_real_diagonal = false; // in the result
    // Without a list of its tiles, a result gets all those of its square, and each has a mask.
    bool is_listed = true;

    explicit constexpr operator bool() const { return place != kNowhere; }
    constexpr bool is_in_factor() const { return place == kInA || place == kInB; }
    constexpr bool holds(int64_t row, int64_t col) const {
        return place != kInResult || (is_lower ? row >= col : row <= col);
    }
};

// The tiles of a triangular result. Those that its diagonal crosses wait in the workspace like cut
// ones, so that only the kernel that finishes them needs a mask.
struct TriangleOfTiles {
    int64_t order;
    int tile_rows, tile_cols;
    bool is_lower;

    // Lines of tiles are rows if it is lower, and else columns. From the start of a line, this many
    // lie off the diagonal, and this many are needed at all.
    constexpr int64_t inside(int64_t line) const { return line * thickness() / length(); }
    constexpr int64_t needed(int64_t line) const {
        return ceil_div(std::min(order, (line + 1) * thickness()), length());
    }
    constexpr int64_t lines() const { return ceil_div(order, thickness()); }

    struct Counts {
        int64_t inside = 0, needed = 0;
    };
    constexpr Counts counts() const {
        Counts all;
        for (int64_t line = 0; line < lines(); ++line)
            all.inside += inside(line), all.needed += needed(line);
        return all;
    }

private:
    constexpr int thickness() const { return is_lower ? tile_rows : tile_cols; }
    constexpr int length() const { return is_lower ? tile_cols : tile_rows; }
};

} // namespace blasgpu::cuda
