#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/mirror.hpp"
#include "base/problems/block_buffer.hpp"
#include "base/problems/overlap.hpp"
#include "base/problems/symmetry.hpp"
#include "opencl/call.hpp"
#include "opencl/clblast.hpp"
#include "opencl/kernels.hpp"
#include "opencl/transfer.hpp"

namespace blasgpu::opencl {
namespace {

// Blocks with shorter sides would take next to for ever.
constexpr int64_t kLeastSide = 16;

// The largest part of a product whose operands the device can hold.
struct Blocking {
    Blocking(const Session &session, const Gemm &gemm)
        : gemm(gemm), rows(gemm.m()), cols(gemm.n()), depth(gemm.k()), items(gemm.d.count) {
        while (!session.fits(needs())) {
            int64_t &longest = side_to_cut(rows, cols, depth);
            if (items == 1 && longest <= kLeastSide) session.fail_for_lack_of_room();
            int64_t &cut = items > 1 ? items : longest;
            cut = ceil_div(cut, 2);
            is_cut = true;
        }
        if (is_mirrored(gemm)) rows = cols = std::min(rows, cols);
    }

    Needs needs() const {
        // A view that repeats elements can have more of them than an integer holds.
        const auto bytes = [&](const Matrix &x, double elements) {
            const double all = elements * double(std::min(x.count, items));
            return size_t(std::min(all * size_of(sum_type_of(gemm.compute_type)), 0x1p60));
        };
        const int64_t biases = !gemm.epilogue.bias ? 0 : gemm.epilogue.per_row ? rows : cols;
        return {bytes(gemm.a, double(rows) * depth), bytes(gemm.b, double(depth) * cols),
                bytes(gemm.d, double(rows) * cols), bytes({}, double(biases))};
    }

    const Gemm &gemm;
    int64_t rows, cols, depth, items;
    bool is_cut = false;
};

// Uploads the blocks of a factor, except one that is there already.
struct Factor {
    Matrix on_device(Matrix block) {
        // CLBlast conjugates only what it transposes.
        if (block.conjugated && !block.row_major) block = block.across();
        const Matrix copy = block.dense_at(Session::address_of(slot), sum_type_of(type), kHost);
        if (!same_view(block, uploaded)) upload(session, block, copy, type);
        uploaded = block;
        return copy;
    }

    Session &session;
    Slot slot;
    blasgpu_type type;
    Matrix uploaded{};
};

// For a part on the diagonal of a mirrored product, one upload serves both factors unless both are
// conjugated.
std::pair<Matrix, Matrix> on_device(Factor &a, Factor &b, const Matrix &left, const Matrix &right,
                                    const Image &image) {
    if (!image.is_within_part() || (left.conjugated && right.conjugated))
        return {a.on_device(left), b.on_device(right)};
    if (right.conjugated) {
        const Matrix copy = b.on_device(right);
        return {as_transpose_of(copy, left), copy};
    }
    const Matrix copy = a.on_device(left);
    return {copy, as_transpose_of(copy, right)};
}

void mirror_lower_triangle(Session &session, const Matrix &sums, bool is_hermitian) {
    const Structure structure = is_hermitian ? Structure::kHermitian : Structure::kSymmetric;
    const Operand lower{sums, Storage::kDense, structure, sums.rows, 0};
    fill_other_triangle(session, lower);
    if (is_hermitian) make_diagonal_real(session, lower);
}

void finish_sums(Session &session, const Gemm &part, const Matrix &sums) {
    Epilogue epilogue = part.epilogue;
    if (epilogue.bias) {
        epilogue.bias = Session::address_of(kBias);
        upload(session, part.epilogue.values(part.d), epilogue.values(sums), sums.type);
    }
    if (epilogue) apply_epilogue(session, sums, epilogue);
}

bool run_in_blocks(Session &session, const Gemm &whole, Progress &progress) {
    const Blocking blocks(session, whole);
    session.reserve(blocks.needs());
    const blasgpu_type type = sum_type_of(whole.compute_type);
    Factor a{session, kA, whole.compute_type}, b{session, kB, whole.compute_type};
    double done = 0;
    const auto visit = [&](const Gemm &part, const Image &image) {
        const double share = image.elements_with(part) / double(whole.d.elements());
        const Matrix sums = part.d.dense_at(Session::address_of(kC), type, kHost);
        // Zeros keep an earlier call's NaN out, whether or not CLBlast reads C when beta is 0.
        if (part.reads_c()) upload(session, part.c, sums, type);
        if (!part.reads_c() || !part.has_product()) scale(session, sums, part.beta);
        for (int64_t k = 0; k < part.k(); k += blocks.depth) {
            progress.report(done + share * double(k) / double(part.k()));
            const auto [left, right] = on_device(a, b, part.a.block(0, k, part.m(), blocks.depth),
                                                 part.b.block(k, 0, blocks.depth, part.n()), image);
            const Gemm slab{part.alpha, k == 0 ? part.beta : Scalar{1}, left, right, sums, sums,
                            type};
            if (image.is_within_part())
                multiply_triangle(session, slab, /*is_lower=*/true);
            else
                multiply(session, slab);
        }
        if (image.is_within_part()) mirror_lower_triangle(session, sums, image.is_hermitian());
        finish_sums(session, part, sums);
        session.finish();
        progress.output_changed = true;
        download(session, part.d, sums);
        if (!image.opposite.empty())
            mirror_columns(part.d, image.opposite, image.is_hermitian(), 0, image.opposite.cols);
        done += share;
    };
    for_each_needed_part(whole, blocks.rows, blocks.cols, blocks.items, visit);
    return blocks.is_cut;
}

} // namespace

bool run(Session &session, const Gemm &given, Progress &progress) {
    const WithSafeBias gemm(given);
    // A single block has read all its inputs before it writes.
    if (!gemm.output_overlaps_input() || !Blocking(session, gemm).is_cut)
        return run_in_blocks(session, gemm, progress);
    multiply_apart(gemm, progress,
                   [&](const Gemm &part) { run_in_blocks(session, part, progress); });
    return true;
}

} // namespace blasgpu::opencl
