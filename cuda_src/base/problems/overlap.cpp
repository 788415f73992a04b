#include "base/problems/overlap.hpp"

#include <algorithm>
#include <memory>

#include "base/convert.hpp"

namespace blasgpu {
namespace {

constexpr int64_t kStripBytes = 128 << 20;

// Whether the two share memory only where they have the same indices.
bool coincide(const Matrix &x, const Matrix &y) {
    const bool same_shape = x.rows == y.rows && x.cols == y.cols;
    return same_elements(x, y) && (same_shape || (x.plain() && y.plain()));
}

// A part of the output that can be stored before the inputs of later parts are read.
struct Strip {
    int64_t rows, cols, items;
};

Strip strip_of(const Gemm &problem) {
    Strip strip{problem.m(), problem.n(), problem.d.count};
    if (!problem.items_are_independent()) return strip;
    const int64_t most = kStripBytes / size_of(problem.result_type());
    strip.items = std::clamp<int64_t>(most / (strip.rows * strip.cols), 1, strip.items);

    // A row of D needs only that row of A, and a column only that column of B.
    const Gemm item = problem.items(0, 1);
    const Matrix &a = item.a, &b = item.b, &c = item.c, &d = item.d;
    if (may_overlap(d, c) && !coincide(d, c)) return strip;
    if (coincide(d, a) && !may_overlap(d, b))
        strip.rows = std::clamp<int64_t>(most / d.cols, 1, d.rows);
    if (coincide(d, b) && !may_overlap(d, a))
        strip.cols = std::clamp<int64_t>(most / d.rows, 1, d.cols);
    return strip;
}

} // namespace

void multiply_apart(const Gemm &problem, Progress &progress,
                    const std::function<void(const Gemm &)> &multiply) {
    const auto [rows, cols, items] = strip_of(problem);
    const blasgpu_type type = problem.result_type();
    const std::unique_ptr<char[]> temporary(new char[rows * cols * items * size_of(type)]);

    double done = 0;
    for_each_part(problem, rows, cols, items, [&](Gemm part) {
        const Matrix strip = part.d;
        part.d = strip.dense_at(temporary.get(), type, kHost);
        const double share = double(strip.elements()) / double(problem.d.elements());
        progress.begin_part(done, done + share);
        try {
            multiply(part);
        } catch (...) {
            progress.output_changed = done > 0; // this strip has reached only the temporary
            throw;
        }
        convert({part.d, strip});
        done += share;
    });
}

} // namespace blasgpu
