// How a product with host operands is cut: a pure function of its shape, the GPU and a budget.
//
//   for each band of columns of D
//     for each tile of rows
//       for each slab of k:       load a tile of A
//         for each tile of the band's columns:
//           load a tile of B, multiply, and after the last slab store the tile of D
//
// k is cut only when memory forces it. Then a band's sums stay on the device from slab to slab.
#pragma once

#include <optional>

#include "pipeline/device.hpp"

namespace blasgpu::pipeline {

// A ring of equal buffers in the workspace.
struct Slots {
    int64_t count = 0;
    double bytes_each = 0; // a double, since candidates may be of any size

    double bytes() const { return double(count) * bytes_each; }
};

struct Tiling {
    int64_t rows, cols, depth; // of a tile
    int64_t slabs, band_tiles;
    // Whether no part of D may be stored until all inputs have been read.
    bool holds_output;
    blasgpu_type sum_type;
    // `out` takes C on its way in and D on its way out. `partial` takes one slab's product, where
    // the sums are wider than that. Operands that the kernels use in place have no slots.
    Slots a, b, out, sums, partial, scratch;
    double seconds; // an estimate

    double bytes() const {
        return a.bytes() + b.bytes() + out.bytes() + sums.bytes() + partial.bytes() +
               scratch.bytes();
    }
};

class Planner {
public:
    Planner(const Gemm &problem, const GemmKernel &kernel, const Device &device);

    // The fastest tiling with k uncut, whatever memory it takes. There is none for absurd sizes.
    std::optional<Tiling> unlimited() const;
    std::optional<Tiling> within(size_t budget) const;
    // The least budget for which there is a tiling.
    double least_bytes() const;

private:
    struct Sides {
        int64_t rows, cols, depth;
    };
    template <class Visit>
    void for_each_candidate(double budget, bool may_cut_k, Visit visit) const;
    std::optional<Tiling> fastest(double budget, bool may_cut_k) const;
    Tiling lay_out(Sides tile, bool keeps_b, double budget) const;
    double transfer_seconds(const Matrix &whole, int64_t rows, int64_t cols) const;
    double estimate(const Tiling &tiling, bool keeps_b) const;

    const Gemm &problem_;
    const GemmKernel &kernel_;
    const Grain grain_;
    const double link_rate_;
    const bool holds_output_;
};

} // namespace blasgpu::pipeline
