#include "cpu/gemm.hpp"

#include <algorithm>
#include <memory>

#include "core/arithmetic.hpp"
#include "core/convert.hpp"
#include "core/error.hpp"
#include "core/overlap.hpp"
#include "cpu/openblas.hpp"

namespace blasgpu::cpu {
namespace {

// OpenBLAS cannot be interrupted, so it gets a long product in blocks. These keep it at full speed.
constexpr double kMostBlockVolume = 0x1p35;
constexpr double kMostConvertedElements = 2048 * 2048;

// Room for one block of an operand in floats, unless it can be used where it is.
class BlockBuffer {
public:
    BlockBuffer(bool needed, int64_t elements) : values_(needed ? new float[elements] : nullptr) {}

    Matrix place_for(const Matrix &block) const {
        return values_ ? block.dense_at(values_.get(), BLASGPU_TYPE_F32, kHost) : block;
    }
    Matrix usable(const Matrix &block) const {
        if (values_) convert({block, place_for(block)});
        return place_for(block);
    }

private:
    std::unique_ptr<float[]> values_;
};

struct Blocking {
    bool converts_a, converts_b, converts_d;
    int64_t rows, cols, depth;

    bool is_small_enough() const {
        const double m = double(rows), n = double(cols), k = double(depth);
        return m * n * k <= kMostBlockVolume &&
               std::max({converts_a * m * k, converts_b * k * n, converts_d * m * n}) <=
                   kMostConvertedElements;
    }
    void shrink() {
        while (!is_small_enough()) {
            // Cutting k makes OpenBLAS repeat no work, so that comes first.
            int64_t &longest = depth >= std::max(rows, cols) ? depth : rows > cols ? rows : cols;
            longest = ceil_div(longest, 2);
        }
    }
};

// Calls `compute(row, col, sums, report)` for each block of D, with the block of C in `sums` if
// that is read.
template <class Compute>
void for_each_block(const Gemm &problem, const Blocking &blocks, Progress &progress,
                    Compute compute) {
    const BlockBuffer buffer(blocks.converts_d, blocks.rows * blocks.cols);
    progress.report(0);
    for (int64_t col = 0; col < problem.n(); col += blocks.cols) {
        for (int64_t row = 0; row < problem.m(); row += blocks.rows) {
            const Matrix c = problem.c.block(row, col, blocks.rows, blocks.cols);
            const Matrix d = problem.d.block(row, col, blocks.rows, blocks.cols);
            const Matrix sums = buffer.place_for(d);
            const double before = double(col) * problem.m() + double(row) * d.cols;
            const auto report = [&](double share_of_block) {
                const double done = before + share_of_block * double(d.elements());
                if (done < double(problem.d.elements()))
                    progress.report(done / double(problem.d.elements()));
            };

            progress.output_changed |= !blocks.converts_d;
            if (problem.reads_c() && !same_elements(c, sums)) convert({c, sums});
            compute(row, col, sums, report);
            if (blocks.converts_d) convert({sums, d});
            progress.output_changed = true;
            report(1);
        }
    }
}

void multiply(const OpenBlas &blas, const Gemm &problem, Progress &progress) {
    if (!blas.loaded()) fail(BLASGPU_ERROR_BACKEND_UNAVAILABLE, blas.description());
    Blocking blocks{!blas.accepts(problem.a),
                    !blas.accepts(problem.b),
                    !blas.accepts(problem.d),
                    problem.m(),
                    problem.n(),
                    problem.k()};
    blocks.shrink();
    const BlockBuffer a(blocks.converts_a, blocks.rows * blocks.depth);
    const BlockBuffer b(blocks.converts_b, blocks.depth * blocks.cols);

    for_each_block(problem, blocks, progress,
                   [&](int64_t row, int64_t col, const Matrix &sums, auto report) {
                       for (int64_t k = 0; k < problem.k(); k += blocks.depth) {
                           if (k > 0) report(double(k) / double(problem.k()));
                           blas.sgemm(problem.alpha.value,
                                      a.usable(problem.a.block(row, k, blocks.rows, blocks.depth)),
                                      b.usable(problem.b.block(k, col, blocks.depth, blocks.cols)),
                                      k == 0 ? problem.beta.value : 1, sums);
                       }
                   });
}

// Not left to OpenBLAS, whose kernels for small sizes read A and B even when alpha is 0.
void scale(const Gemm &problem, Progress &progress) {
    Blocking blocks{false, false, true, problem.m(), problem.n(), 0};
    blocks.shrink();
    const float beta = problem.beta.value;
    for_each_block(problem, blocks, progress, [&](int64_t, int64_t, const Matrix &sums, auto) {
        float *first = static_cast<float *>(sums.data), *last = first + sums.elements();
        if (problem.reads_c())
            std::transform(first, last, first, [=](float c) { return beta * c; });
        else
            std::fill(first, last, 0.0f);
    });
}

} // namespace

const char *gemm(const Gemm &problem, const Settings &settings, Progress &progress) {
    const auto compute = [&](const Gemm &part) {
        if (!part.has_product()) return scale(part, progress);
        multiply(OpenBlas::instance(settings.openblas), part, progress);
    };
    if (problem.output_overlaps_input())
        multiply_apart(problem, progress, compute);
    else
        compute(problem);
    return problem.has_product() ? "cpu sgemm openblas" : "cpu sgemm scale";
}

} // namespace blasgpu::cpu
