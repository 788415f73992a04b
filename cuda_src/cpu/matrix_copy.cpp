#include "cpu/matrix_copy.hpp"

namespace blasgpu::cpu {

void copy_matrix(const Matrix &from, const Matrix &to, const Mask &mask) {
    if (!mask && from.row_major == to.row_major) return convert({from, to});
    // So few rows stay in the cache from one column to the next.
    constexpr int64_t rows = 128;
    for (int64_t row = 0; row < from.rows; row += rows)
        convert(from.block(row, 0, rows, from.cols).column_major(),
                to.block(row, 0, rows, to.cols).column_major(), mask.from(row, 0));
}

UsableMatrix::UsableMatrix(const OpenBlas &library, const Matrix &original, Form form,
                           const Mask &mask)
    : Matrix(original), original_(original), mask_(mask) {
    if (empty()) return;
    const bool has_form = form == Form::kAnyLayout || (form == Form::kColumnMajor && !row_major);
    if (has_form && library.accepts(original, type) && (dense() || !has_distant_runs(original)))
        return;
    memory_.reset(new char[bytes()]);
    data = memory_.get(), row_major = false, ld = rows;
    copy_matrix(original_, *this, mask_);
}

void UsableMatrix::write_back() const {
    if (memory_) copy_matrix(*this, original_, mask_);
}

} // namespace blasgpu::cpu
