#include "base/problems/gemm.hpp"

#include <utility>

namespace blasgpu {

Epilogue Epilogue::from(int64_t row, int64_t col) const {
    Epilogue rest = *this;
    if (bias) rest.bias = static_cast<const char *>(bias) + (per_row ? row : col) * size_of(type);
    return rest;
}

Matrix Epilogue::values(const Matrix &result) const {
    const int64_t count = !bias ? 0 : per_row ? result.rows : result.cols;
    return {const_cast<void *>(bias), type, count, 1, count, false, device};
}

Gemm Gemm::with_column_major_output() const {
    Gemm gemm = *this;
    // A row-major D is a column-major D', and D' = alpha B' A' + beta C'.
    if (d.row_major) {
        std::swap(gemm.a, gemm.b);
        gemm.epilogue.per_row = !epilogue.per_row;
        for (Matrix *operand : {&gemm.a, &gemm.b, &gemm.c, &gemm.d})
            *operand = operand->transposed();
    }
    if (gemm.c.row_major) gemm.c = gemm.c.column_major();
    return gemm;
}

Gemm Gemm::items(int64_t first, int64_t max_count) const {
    Gemm part = *this;
    for (Matrix *x : {&part.a, &part.b, &part.c, &part.d}) *x = x->items(first, max_count);
    return part;
}

Gemm Gemm::block(int64_t row, int64_t col, int64_t max_rows, int64_t max_cols) const {
    Gemm part = *this;
    part.a = a.block(row, 0, max_rows, k());
    part.b = b.block(0, col, k(), max_cols);
    for (Matrix *x : {&part.c, &part.d}) *x = x->block(row, col, max_rows, max_cols);
    part.epilogue = epilogue.from(row, col);
    return part;
}

bool Gemm::is_one_wide_product() const {
    const auto continues = [&](const Matrix &x) {
        return x.empty() || (!x.row_major && x.count == d.count && x.plain() &&
                             x.stride == __int128(x.cols) * x.ld);
    };
    return d.count > 1 && a.count == 1 && continues(b) && continues(c) && continues(d) &&
           (!epilogue.bias || epilogue.per_row);
}

Gemm Gemm::as_one_wide_product() const {
    Gemm wide = *this;
    for (Matrix *x : {&wide.b, &wide.c, &wide.d}) {
        x->cols *= x->count;
        x->count = 1;
        x->stride = 0;
    }
    return wide;
}

} // namespace blasgpu
