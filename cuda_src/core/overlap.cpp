#include "core/overlap.hpp"

#include <algorithm>
#include <memory>

#include "core/convert.hpp"

namespace blasgpu {
namespace {

constexpr int64_t kStripBytes = 128 << 20;

// Whether the two share memory only where they have the same indices.
bool coincide(const Matrix &x, const Matrix &y) {
    const bool same_shape = x.rows == y.rows && x.cols == y.cols;
    return same_elements(x, y) && (same_shape || (x.plain() && y.plain()));
}

} // namespace

void multiply_apart(const Gemm &problem, Progress &progress,
                    const std::function<void(const Gemm &)> &multiply) {
    const auto &[alpha, beta, a, b, c, d, compute_type] = problem;
    const int64_t m = problem.m(), n = problem.n(), k = problem.k();
    const int64_t element = size_of(compute_type);

    // A row of D needs only that row of A, and a column only that column of B.
    int64_t rows = m, cols = n;
    if (!may_overlap(d, c) || coincide(d, c)) {
        if (coincide(d, a) && !may_overlap(d, b))
            rows = std::clamp<int64_t>(kStripBytes / element / n, 1, m);
        if (coincide(d, b) && !may_overlap(d, a))
            cols = std::clamp<int64_t>(kStripBytes / element / m, 1, n);
    }
    const std::unique_ptr<char[]> temporary(new char[rows * cols * element]);

    double done = 0;
    for (int64_t col = 0; col < n; col += cols) {
        for (int64_t row = 0; row < m; row += rows) {
            const Matrix strip = d.block(row, col, rows, cols);
            const Matrix result = strip.dense_at(temporary.get(), compute_type, kHost);
            const double share = double(strip.elements()) / double(d.elements());
            progress.begin_part(done, done + share);
            try {
                multiply({alpha, beta, a.block(row, 0, rows, k), b.block(0, col, k, cols),
                          c.block(row, col, rows, cols), result, compute_type});
            } catch (...) {
                progress.output_changed = done > 0; // this strip has reached only the temporary
                throw;
            }
            convert({result, strip});
            done += share;
        }
    }
}

} // namespace blasgpu
