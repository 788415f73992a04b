#include "pipeline/tiled_product.hpp"

#include <algorithm>
#include <vector>

#include "base/problems/symmetry.hpp"

namespace blasgpu::pipeline {
namespace {

constexpr Scalar kZero{0}, kOne{1};

// Part of an operand, where the kernels can use it.
struct Tile {
    Matrix matrix;
    Buffer *buffer = nullptr; // none for the caller's own device memory
};

struct Slot {
    char *memory;
    Buffer buffer{};
    Matrix holds{}; // the part of an input that was last loaded into it
};

class Ring {
public:
    // Takes its memory from the front of `workspace`.
    Ring(const Slots &slots, char *&workspace) {
        for (int64_t i = 0; i < slots.count; ++i, workspace += size_t(slots.bytes_each))
            slots_.push_back({workspace});
    }

    Slot &operator[](size_t index) { return slots_[index]; }
    Slot &next() { return slots_[turn_++ % slots_.size()]; }

private:
    std::vector<Slot> slots_;
    size_t turn_ = 0;
};

class TiledProduct {
public:
    TiledProduct(Schedule &schedule, Device &device, GemmKernel &kernel, const Gemm &problem,
                 const Tiling &tiling, char *workspace)
        : schedule_(schedule), device_(device), kernel_(kernel), problem_(problem), tiling_(tiling),
          symmetry_(symmetry_of(problem)), a_(tiling.a, workspace), b_(tiling.b, workspace),
          c_(tiling.c, workspace), out_(tiling.out, workspace), sums_(tiling.sums, workspace),
          partial_(tiling.partial, workspace), scratch_(workspace) {}

    void run() {
        const int64_t band_cols = tiling_.band_tiles * tiling_.cols;
        for (int64_t item = 0; item < problem_.d.count; item += tiling_.items) {
            group_ = problem_.items(item, tiling_.items);
            for (int64_t band = 0; band < group_.n(); band += band_cols)
                run_band(band, std::min(group_.n(), band + band_cols));
            if (tiling_.holding == Holding::kToEndOfGroup) store_held_tiles();
        }
        store_held_tiles();
        schedule_.finish();
    }

private:
    bool mirrors() const { return symmetry_ != Symmetry::kNone; }

    void run_band(int64_t begin, int64_t end) {
        for (int64_t row = mirrors() ? begin : 0; row < group_.m(); row += tiling_.rows)
            for (int64_t slab = 0; slab < tiling_.slabs; ++slab)
                sweep(row, slab, begin, mirrors() ? std::min(end, row + tiling_.rows) : end);
    }

    // One tile of A meets each of the band's tiles of B.
    void sweep(int64_t row, int64_t slab, int64_t band_begin, int64_t band_end) {
        const int64_t first_k = slab * tiling_.depth;
        const blasgpu_type type = problem_.compute_type;
        const Tile a = load(a_, group_.a.block(row, first_k, tiling_.rows, tiling_.depth), type);
        for (int64_t col = band_begin; col < band_end; col += tiling_.cols) {
            const Tile b = mirrors() && col == row
                               ? Tile{as_transpose_of(a.matrix, group_.b), a.buffer}
                               : tile_of_b(first_k, col);
            const Matrix part = group_.d.block(row, col, tiling_.rows, tiling_.cols);
            const bool same_a = col > band_begin;
            if (tiling_.slabs == 1) {
                const auto [c, d] = begin_output(row, col);
                multiply(problem_.alpha, a, b, problem_.beta, c, d, same_a, !d.buffer,
                         group_.epilogue.from(row, col));
                end_output(d, row, col);
            } else {
                Slot &slot = sums_[(col - band_begin) / tiling_.cols];
                const Tile sums = in_slot(slot, part, tiling_.sum_type);
                add_slab(a, b, sums, slab == 0, same_a);
                if (slab + 1 == tiling_.slabs) finish_sums(sums, row, col);
            }
            done_ += double(part.elements()) * (mirrors() && col != row ? 2 : 1);
            schedule_.note_share(done_ / double(problem_.d.elements()) / double(tiling_.slabs));
        }
    }

    Tile in_slot(Slot &slot, const Matrix &shape, blasgpu_type type) const {
        return {shape.dense_at(slot.memory, type, device_.index()), &slot.buffer};
    }

    Tile load(Ring &ring, const Matrix &part, blasgpu_type type) {
        if (!needs_copy(part, type)) return {part};
        Slot &slot = ring.next();
        const Tile tile = in_slot(slot, part, type);
        if (!same_view(slot.holds, part)) schedule_.load(part, tile.matrix, slot.buffer);
        slot.holds = part;
        return tile;
    }

    Tile tile_of_b(int64_t first_k, int64_t col) {
        const Matrix part = group_.b.block(first_k, col, tiling_.depth, tiling_.cols);
        if (!tiling_.finds_b_in_a || !problem_.copies_a())
            return load(b_, part, problem_.compute_type);
        return in_slot(a_[col / tiling_.cols], part, problem_.compute_type);
    }

    // Returns C and D. Those that need a slot share one, unless all items have the same C.
    std::pair<Tile, Tile> begin_output(int64_t row, int64_t col) {
        const blasgpu_type type = problem_.result_type();
        Tile c{group_.c.block(row, col, tiling_.rows, tiling_.cols)};
        Tile d{group_.d.block(row, col, tiling_.rows, tiling_.cols)};
        if (tiling_.c.count > 0) c = load(c_, c.matrix, type);
        if (tiling_.out.count == 0) return {c, d};
        const Tile shared = in_slot(out_.next(), d.matrix, type);
        if (tiling_.c.count == 0 && problem_.copies_c()) {
            schedule_.load(c.matrix, shared.matrix, *shared.buffer);
            c = shared;
        }
        if (tiling_.holding != Holding::kNone || problem_.copies_d()) d = shared;
        return {c, d};
    }

    void end_output(const Tile &d, int64_t row, int64_t col) {
        if (!mirrors()) return store(d, row, col);
        const Tile image = col == row ? d : begin_output(col, row).second;
        schedule_.compute({d.buffer, image.buffer}, !image.buffer, [=] {
            device_.mirror(d.matrix, image.matrix, symmetry_ == Symmetry::kHermitian);
        });
        store(d, row, col);
        if (col != row) store(image, col, row);
    }

    void store(const Tile &d, int64_t row, int64_t col) {
        const Matrix part = group_.d.block(row, col, tiling_.rows, tiling_.cols);
        if (tiling_.holding != Holding::kNone)
            held_.emplace_back(d, part);
        else if (d.buffer)
            schedule_.store(d.matrix, part, *d.buffer);
    }

    void store_held_tiles() {
        // A store waits only for the inputs of its own tile.
        if (held_.size() > 1) schedule_.finish();
        for (const auto &[tile, part] : held_) schedule_.store(tile.matrix, part, *tile.buffer);
        held_.clear();
    }

    void add_slab(const Tile &a, const Tile &b, const Tile &sums, bool is_first, bool same_a) {
        const Tile earlier = is_first ? Tile{} : sums;
        if (tiling_.partial.count == 0)
            return multiply(kOne, a, b, is_first ? kZero : kOne, earlier, sums, same_a, false);
        const Tile partial = in_slot(partial_[0], sums.matrix, sum_type_of(problem_.compute_type));
        multiply(kOne, a, b, kZero, {}, partial, same_a, false);
        combine(kOne, partial, kOne, earlier, sums, false);
    }

    // Alpha, beta and the epilogue come in here alone, so each is applied once however k is cut.
    void finish_sums(const Tile &sums, int64_t row, int64_t col) {
        const auto [c, d] = begin_output(row, col);
        combine(problem_.alpha, sums, problem_.beta, c, d, !d.buffer,
                group_.epilogue.from(row, col));
        end_output(d, row, col);
    }

    void multiply(Scalar alpha, const Tile &a, const Tile &b, Scalar beta, const Tile &c,
                  const Tile &d, bool same_a, bool writes_output, const Epilogue &epilogue = {}) {
        const Gemm tile{
            alpha, beta, a.matrix, b.matrix, c.matrix, d.matrix, problem_.compute_type, epilogue};
        schedule_.compute({a.buffer, b.buffer, c.buffer, d.buffer}, writes_output,
                          [=] { kernel_.launch(tile, scratch_, same_a); });
    }

    void combine(Scalar alpha, const Tile &x, Scalar beta, const Tile &y, const Tile &to,
                 bool writes_output, const Epilogue &epilogue = {}) {
        schedule_.compute({x.buffer, y.buffer, to.buffer}, writes_output, [=] {
            device_.combine(alpha, x.matrix, beta, y.matrix, to.matrix, epilogue);
        });
    }

    Schedule &schedule_;
    Device &device_;
    GemmKernel &kernel_;
    const Gemm &problem_;
    const Tiling &tiling_;
    const Symmetry symmetry_;
    Gemm group_; // the items that are being added
    Ring a_, b_, c_, out_, sums_, partial_;
    char *const scratch_;
    std::vector<std::pair<Tile, Matrix>> held_;
    double done_ = 0;
};

} // namespace

void run_tiled_product(Schedule &schedule, Device &device, GemmKernel &kernel, const Gemm &problem,
                       const Tiling &tiling, char *workspace) {
    TiledProduct(schedule, device, kernel, problem, tiling, workspace).run();
}

} // namespace blasgpu::pipeline
