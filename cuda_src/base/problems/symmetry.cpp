#include "base/problems/symmetry.hpp"

namespace blasgpu {
namespace {

// The distance from row to row. A single row has none, so its views may differ in layout.
int64_t row_distance(const Matrix &x) { return x.rows == 1 ? 0 : x.row_major ? x.ld : x.step; }

bool is_transpose_of(const Matrix &a, const Matrix &b) {
    return a.data == b.data && a.type == b.type && a.rows == b.cols && a.stride == b.stride &&
           row_distance(a) == row_distance(b.transposed()) &&
           row_distance(b) == row_distance(a.transposed());
}

} // namespace

Symmetry symmetry_of(const Gemm &gemm) {
    if (!is_transpose_of(gemm.a, gemm.b) || !gemm.has_product() || gemm.reads_c() ||
        gemm.epilogue.bias)
        return Symmetry::kNone;
    if (gemm.a.conjugated == gemm.b.conjugated)
        return gemm.n() > 1 ? Symmetry::kSymmetric : Symmetry::kNone;
    const bool is_alpha_real = !gemm.alpha.on_device && gemm.alpha.im == 0;
    return is_alpha_real ? Symmetry::kHermitian : Symmetry::kNone;
}

} // namespace blasgpu
