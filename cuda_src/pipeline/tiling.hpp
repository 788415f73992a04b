// How a product with host operands is cut: a pure function of its shape, the GPU and a budget.
//
//   for each group of items
//     for each band of columns of D
//       for each tile of rows
//         for each slab of k:       load a tile of A
//           for each tile of the band's columns:
//             load a tile of B, multiply, and after the last slab store the tile of D
//
// A group of several items is a single tile. k is cut only when memory forces it. Then a band's
// sums stay on the device from slab to slab.
//
// A mirrored product has square tiles, and skips those above the diagonal. Its tiles of B are those
// of A, wherever these are on the device already.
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

// How long tiles of D must wait on the device, because they would overwrite an input.
enum class Holding { kNone, kToEndOfGroup, kToEndOfCall };

struct Tiling {
    int64_t rows, cols, depth; // of a tile
    int64_t items;             // of a group
    int64_t slabs, band_tiles;
    // Whether it spends memory to keep the inputs that are used again, and to overlap groups.
    bool roomy;
    // Whether every tile of B is found among the slots of A.
    bool finds_b_in_a;
    Holding holding;
    blasgpu_type sum_type;
    // `out` takes C on its way in and D on its way out, but a C that a batch shares goes to `c`.
    // `partial` takes one slab's product, where the sums are wider than that. Operands that the
    // kernels use in place have no slots.
    Slots a, b, c, out, sums, partial, scratch;
    double seconds; // an estimate

    GemmShape tile() const { return {rows, cols, depth, items}; }
    double bytes() const {
        return a.bytes() + b.bytes() + c.bytes() + out.bytes() + sums.bytes() + partial.bytes() +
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
    // The seconds that one tile of each operand spends on the link.
    struct Transfers {
        double a, b, c, d;

        double up() const { return a + b + c; }
    };
    template <class Visit>
    void for_each_candidate(double budget, bool may_cut_k, Visit visit) const;
    std::optional<Tiling> fastest(double budget, bool may_cut_k) const;
    bool is_shared(const Matrix &input) const { return input.count < problem_.d.count; }
    bool has_whole_items(const Tiling &tiling) const;
    Tiling lay_out(const GemmShape &tile, bool roomy, double budget) const;
    void give_slots_to_operands(Tiling &tiling) const;
    double transfer_seconds(const Matrix &tile, blasgpu_type type) const;
    double estimate(const Tiling &tiling) const;
    double item_seconds(const Tiling &tiling, const Transfers &each, double product) const;
    double mirrored_item_seconds(const Tiling &tiling, const Transfers &each, double product) const;

    const Gemm &problem_;
    const GemmKernel &kernel_;
    const Grain grain_;
    const double link_rate_;
    const Holding holding_;
    const bool is_mirrored_;
};

} // namespace blasgpu::pipeline
