// The work of a kernel, numbered: first the whole tiles, and then the parts of the cut ones.
#pragma once

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "cuda/kernels/divisor.cuh"
#include "cuda/kernels/kernel_call.hpp"

namespace blasgpu::cuda {

struct Piece {
    static constexpr int kWhole = -1;

    int item;
    int row, col; // counted in tiles
    int64_t first_k, depth;
    int partial; // where its sums wait for the other parts, or kWhole
};

struct alignas(16) ListedTile {
    int row, col, first_k, depth;
};
static_assert(sizeof(ListedTile) == KernelChoice::kListedTileBytes);

class Pieces {
public:
    int tile_rows, tile_cols;
    unsigned whole_tiles;
    Divisor cut_tiles;
    unsigned parts;
    void *partials; // [part][cut tile][column][row]

    explicit Pieces(const KernelCall &call)
        : Pieces(call, checked(call.choice.division),
                 ceil_div(call.gemm.m(), call.choice.kernel->rows),
                 ceil_div(call.gemm.n(), call.choice.kernel->cols)) {}

    __host__ __device__ unsigned count() const { return whole_tiles + cut_tiles.value() * parts; }

    // Neighbouring parts cover the same range of k, and so share their operands in the L2 cache.
    __device__ Piece operator[](unsigned index) const {
        const bool is_cut = index >= whole_tiles;
        const unsigned partial = index - whole_tiles;
        Piece piece = tile(is_cut ? whole_tiles + cut_tiles.remainder(partial) : index);
        if (is_cut) {
            piece.first_k = cut_tiles.quotient(partial) * part_depth_;
            piece.depth = min(part_depth_, k_ - piece.first_k);
            piece.partial = partial;
        }
        return piece;
    }

    // Whether the list gives its tile no depth, since the INT8 product has served it.
    __device__ bool is_dropped(unsigned index) const {
        if (index >= whole_tiles) index = whole_tiles + cut_tiles.remainder(index - whole_tiles);
        return list_ && __ldcg(&list_[index].depth) == 0;
    }

    // Tiles are taken in bands of a few rows, column by column, so that those in progress at one
    // time form a near-square patch and share their operands in the L2 cache.
    __device__ Piece tile(unsigned index) const {
        if (list_) {
            const int4 listed = __ldcg(reinterpret_cast<const int4 *>(list_ + index));
            return {0, listed.x, listed.y, listed.z, listed.w, Piece::kWhole};
        }
        const unsigned in_item = item_tiles_.remainder(index);
        const unsigned first_row = band_tiles_.quotient(in_item) * band_.value();
        const unsigned in_band = band_tiles_.remainder(in_item);
        const Divisor height = first_row + band_.value() > down_ ? last_band_ : band_;
        return {int(item_tiles_.quotient(index)),
                int(first_row + height.remainder(in_band)),
                int(height.quotient(in_band)),
                0,
                k_,
                Piece::kWhole};
    }

private:
    Pieces(const KernelCall &call, const Division &division, unsigned down, unsigned across)
        : tile_rows(call.choice.kernel->rows), tile_cols(call.choice.kernel->cols),
          whole_tiles(division.whole_tiles), cut_tiles(division.cut_tiles), parts(division.parts),
          partials(call.partials), list_(static_cast<const ListedTile *>(call.tile_list)),
          k_(call.gemm.k()), part_depth_(division.part_depth), down_(down),
          band_(band_rows(call, down)), last_band_(down % band_.value()),
          band_tiles_(band_.value() * across), item_tiles_(down * across) {}

    static const Division &checked(const Division &division) {
        if (division.pieces() > INT32_MAX / 2)
            fail(BLASGPU_ERROR_NOT_SUPPORTED, "the result is too large for one kernel launch");
        return division;
    }

    static unsigned band_rows(const KernelCall &call, unsigned down) {
        // If A stays in the cache anyway, whole columns of D are the fastest to write.
        const Matrix &a = call.gemm.a;
        if (double(a.rows) * a.cols * size_of(a.type) < kOverheads.cache_bytes / 8) return down;
        const Kernel &kernel = *call.choice.kernel;
        const int in_progress = call.choice.tiles_in_progress();
        const float rows = std::sqrt(float(in_progress * kernel.cols) / float(kernel.rows));
        return std::clamp(unsigned(rows + 0.5f), 1u, down);
    }

    const ListedTile *list_; // or NULL
    int64_t k_, part_depth_;
    unsigned down_;
    Divisor band_, last_band_, band_tiles_, item_tiles_;
};

} // namespace blasgpu::cuda
