#include "cpu/product.hpp"

#include <algorithm>

#include "array/map.hpp"
#include "base/arithmetic.hpp"
#include "base/elements.hpp"
#include "base/error.hpp"
#include "base/problems/block_buffer.hpp"
#include "base/problems/overlap.hpp"
#include "base/problems/scalar_value.hpp"
#include "base/problems/symmetry.hpp"
#include "cpu/call_gate.hpp"
#include "cpu/long_sums.hpp"
#include "cpu/map.hpp"
#include "cpu/mirror.hpp"
#include "cpu/openblas.hpp"

namespace blasgpu::cpu {
namespace {

// OpenBLAS cannot be interrupted, so it gets a long product in blocks. These keep it at full speed.
constexpr double kMostBlockWork = 0x1p35; // in multiply-adds of floats
constexpr double kMostConvertedElements = 2048 * 2048;
// Small items go in groups, which share the cost of converting and still fit in the cache.
constexpr double kGroupElements = 1 << 15;
// Narrower panels of a triangle would lose more speed in OpenBLAS than they save work.
constexpr int64_t kLeastPanelWidth = 64, kPanelWidthPerThread = 16;

// Whether A or B must be rounded to half precision on its way to float.
bool needs_rounding(const Matrix &factor, blasgpu_type compute_type) {
    return is_half(compute_type) && factor.type != compute_type;
}

// Gives blocks of A or B as OpenBLAS can take them.
class FactorBlocks {
public:
    FactorBlocks(const Matrix &factor, blasgpu_type compute_type, bool converts, int64_t elements)
        : rounded_(needs_rounding(factor, compute_type), elements, compute_type),
          summable_(converts, elements, sum_type_of(compute_type)) {}

    // A matrix that a batch shares is converted once.
    const Matrix &usable(const Matrix &block) {
        if (!same_view(block, source_)) ready_ = summable_.usable(rounded_.usable(block));
        source_ = block;
        return ready_;
    }

private:
    const BlockBuffer rounded_, summable_;
    Matrix source_, ready_;
};

struct Blocking {
    Blocking(const Gemm &problem, bool converts_a, bool converts_b, bool converts_d)
        : converts_a(converts_a), converts_b(converts_b), converts_d(converts_d), rows(problem.m()),
          cols(problem.n()), depth(problem.k()),
          has_totals(!is_double(problem.compute_type) && depth > kMostFloatTerms) {
        if (has_totals) depth = ceil_div(depth, ceil_div(depth, kMostFloatTerms));
        while (!is_small_enough(problem.compute_type)) {
            int64_t &longest = side_to_cut(rows, cols, depth);
            longest = ceil_div(longest, 2);
        }
        if (is_mirrored(problem)) rows = cols = std::min(rows, cols);
        if (problem.d.count == 1 || has_totals) return;
        const double elements = double(rows) * cols + (double(rows) + cols) * depth;
        items = std::clamp<int64_t>(int64_t(kGroupElements / elements), 1, problem.d.count);
    }

    bool is_small_enough(blasgpu_type type) const {
        const double m = double(rows), n = double(cols), k = double(depth);
        return m * n * k * cost_in_floats(type) <= kMostBlockWork &&
               std::max({converts_a * m * k, converts_b * k * n,
                         (converts_d || has_totals) * m * n}) <= kMostConvertedElements;
    }

    bool converts_a, converts_b, converts_d;
    int64_t rows, cols, depth, items = 1;
    bool has_totals; // in double, over the blocks of a long sum
};

void apply_epilogue(const Epilogue &epilogue, const Matrix &sums) {
    const int64_t shape[] = {sums.count, sums.cols, sums.rows};
    const int64_t strides[] = {sums.stride, sums.ld, sums.step};
    const int64_t bias_strides[] = {0, !epilogue.per_row, epilogue.per_row};
    const View out{sums.data, sums.type, false, 3, shape, strides};
    const View bias{const_cast<void *>(epilogue.bias), sums.type, false, 3, shape, bias_strides};
    if (epilogue.bias) map({BLASGPU_ADD, out, {Term{{1}, out}, Term{{1}, bias}}});
    if (epilogue.relu) map({BLASGPU_MAXIMUM, out, {Term{{1}, out}, Term{{0}}}});
}

// Calls `compute(part, image, sums, report)` for each block of D, with the part of the problem that
// gives it, and with the block of C in `sums` if that is read.
template <class Compute>
void for_each_block(const Gemm &problem, const Blocking &blocks, int most_threads,
                    Progress &progress, Compute compute) {
    const BlockBuffer buffer(blocks.converts_d, blocks.rows * blocks.cols * blocks.items,
                             sum_type_of(problem.compute_type));
    const double whole = double(problem.d.elements());
    double before = 0;
    progress.report(0);
    const auto visit = [&](const Gemm &part, const Image &image) {
        const Matrix sums = buffer.place_for(part.d);
        const auto report = [&](double share_of_block) {
            const double done = before + share_of_block * image.elements_with(part);
            if (done < whole) progress.report(done / whole);
        };

        progress.output_changed |= !blocks.converts_d;
        if (part.reads_c() && !same_elements(part.c, sums)) convert({part.c, sums});
        compute(part, image, sums, report);
        if (image.is_within_part()) mirror(sums, sums, image.is_hermitian(), most_threads);
        apply_epilogue(part.epilogue, sums);
        if (blocks.converts_d) convert({sums, part.d});
        progress.output_changed = true;
        if (!image.opposite.empty())
            mirror(part.d, image.opposite, image.is_hermitian(), most_threads);
        report(1);
        before += image.elements_with(part);
    };
    for_each_needed_part(problem, blocks.rows, blocks.cols, blocks.items, visit);
}

// By gemm, which unlike syrk has kernels for small sizes, and takes any conjugation.
void multiply_lower_triangle(const OpenBlas &blas, const Gemm &whole) {
    const int64_t least_width = std::max(kLeastPanelWidth, kPanelWidthPerThread * blas.threads());
    for_each_panel(whole, /*is_lower=*/true, least_width,
                   [&](const Gemm &panel) { blas.gemm(panel); });
}

void multiply(const OpenBlas &blas, const Gemm &problem, Progress &progress) {
    if (!blas.loaded()) fail(BLASGPU_ERROR_BACKEND_UNAVAILABLE, blas.description());
    const blasgpu_type type = problem.compute_type, sum_type = sum_type_of(type);
    const auto converts = [&](const Matrix &factor) {
        return needs_rounding(factor, type) || !blas.accepts(factor, sum_type);
    };
    const Blocking blocks(problem, converts(problem.a), converts(problem.b),
                          !blas.accepts(problem.d, sum_type));
    FactorBlocks a(problem.a, type, blocks.converts_a, blocks.rows * blocks.depth * blocks.items);
    FactorBlocks b(problem.b, type, blocks.converts_b, blocks.depth * blocks.cols * blocks.items);

    const PoolShare share = blas.share_for({blocks.rows, blocks.cols, blocks.depth}, sum_type);

    const auto compute = [&](const Gemm &part, const Image &image, const Matrix &sums,
                             auto report) {
        const auto add_terms = [&](int64_t first, int64_t end, const Scalar &first_beta) {
            for (int64_t k = first; k < end; k += blocks.depth) {
                if (k > 0) report(double(k) / double(part.k()));
                const Scalar beta = k == first ? first_beta : Scalar{1};
                const Matrix &left = a.usable(part.a.block(0, k, blocks.rows, blocks.depth));
                const OpenBlasCall call(share);
                if (image.is_within_part())
                    multiply_lower_triangle(
                        blas, {part.alpha, beta, left, as_transpose_of(left, part.b), sums, sums});
                else
                    blas.gemm(part.alpha, left,
                              b.usable(part.b.block(k, 0, blocks.depth, blocks.cols)), beta, sums);
            }
        };
        if (!blocks.has_totals) return add_terms(0, part.k(), part.beta);
        WideTotals totals;
        const int64_t slice = kMostFloatTerms / blocks.depth * blocks.depth;
        for (int64_t k = 0; k < part.k(); k += slice) {
            if (k > 0) totals.add(Operand::general(sums));
            add_terms(k, std::min(k + slice, part.k()), k == 0 ? part.beta : Scalar{0});
        }
        totals.finish(Operand::general(sums));
    };
    for_each_block(problem, blocks, blas.threads(), progress, compute);
}

// Not left to OpenBLAS, whose kernels for small sizes read A and B even when alpha is 0.
void scale(const Gemm &problem, Progress &progress) {
    const Blocking blocks(problem, false, false, true);
    for_each_block(problem, blocks, 1, progress, [&](const Gemm &, auto, const Matrix &sums, auto) {
        with_sum_type(sums.type, [&](auto zero) {
            const auto beta = value_of<decltype(zero)>(problem.beta);
            auto *first = static_cast<decltype(zero) *>(sums.data), *last = first + sums.elements();
            if (problem.reads_c())
                std::transform(first, last, first, [=](auto c) { return c * beta; });
            else
                std::fill(first, last, zero);
        });
    });
}

// A product with a vector is slow on a copy whose gemv cannot be trusted.
const OpenBlas &library_for(const Gemm &problem, const Settings &settings) {
    const OpenBlas &usual = OpenBlas::instance(settings.openblas);
    const bool falls_short =
        usual.reads_past_vectors(problem.compute_type) && std::min(problem.m(), problem.n()) == 1;
    return falls_short ? OpenBlas::instance(OpenBlasCopy::kBundled) : usual;
}

// Returns false, with nothing done, unless OpenBLAS can take all of a small product as it is. The
// general way would then take longer than the product.
bool multiplied_at_once(const Gemm &problem, const Settings &settings, Progress &progress) {
    constexpr int64_t most_side = 64;
    const Matrix &a = problem.a, &b = problem.b, &d = problem.d;
    const blasgpu_type type = problem.compute_type;
    if (std::max({problem.m(), problem.n(), problem.k()}) > most_side || d.count > 1 ||
        !problem.has_product() || problem.epilogue || is_half(type) ||
        (problem.reads_c() && !same_elements(problem.c, d)))
        return false;
    const OpenBlas &blas = library_for(problem, settings);
    if (!blas.loaded() || !blas.accepts(a, type) || !blas.accepts(b, type) ||
        !blas.accepts(d, type) || is_mirrored(problem) || may_overlap(d, a) || may_overlap(d, b))
        return false;
    progress.report(0);
    progress.output_changed = true;
    const OpenBlasCall call(blas.share_for(problem.shape(), type));
    blas.gemm(problem);
    return true;
}

} // namespace

const char *gemm(const Gemm &given, const Settings &settings, Progress &progress) {
    if (multiplied_at_once(given, settings, progress)) return "openblas";
    const WithSafeBias problem(given);
    const auto compute = [&](const Gemm &part) {
        if (!part.has_product()) return scale(part, progress);
        const OpenBlas &blas = library_for(part, settings);
        if (part.is_one_wide_product()) return multiply(blas, part.as_one_wide_product(), progress);
        multiply(blas, part, progress);
    };
    if (problem.output_overlaps_input())
        multiply_apart(problem, progress, compute);
    else
        compute(problem);
    return problem.has_product() ? "openblas" : "scale";
}

} // namespace blasgpu::cpu
