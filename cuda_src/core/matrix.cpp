#include "core/matrix.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"

namespace blasgpu {

AddressRange Matrix::span() const {
    if (empty()) return {};
    AddressRange range{address(), address() + size_of(type)};
    for (const int64_t reach : {(run_length() - 1) * step, (run_count() - 1) * ld})
        (reach < 0 ? range.begin : range.end) += reach * size_of(type);
    return range;
}

Matrix Matrix::tidied() const {
    Matrix tidy = *this;
    if (run_length() == 1) tidy.step = 1;
    if (run_count() == 1) tidy.ld = run_length();
    return tidy;
}

Matrix Matrix::block(int64_t row, int64_t col, int64_t max_rows, int64_t max_cols) const {
    if (empty()) return *this;
    Matrix part = *this;
    const int64_t offset = row_major ? row * ld + col * step : col * ld + row * step;
    part.data = static_cast<char *>(data) + offset * size_of(type);
    part.rows = std::min(max_rows, rows - row);
    part.cols = std::min(max_cols, cols - col);
    return part;
}

Matrix Matrix::dense_at(void *memory, blasgpu_type new_type, int new_device) const {
    return {memory, new_type, rows, cols, run_length(), row_major, new_device};
}

bool same_elements(const Matrix &x, const Matrix &y) {
    return x.data == y.data && x.type == y.type && x.ld == y.ld && x.step == y.step &&
           x.row_major == y.row_major;
}

bool may_overlap(const Matrix &x, const Matrix &y) {
    const AddressRange first = x.span(), second = y.span();
    if (first.end <= second.begin || second.end <= first.begin) return false;
    if (second.begin < first.begin) return may_overlap(y, x);

    const auto pitch = [](const Matrix &m) { return uint64_t(m.ld) * size_of(m.type); };
    const auto run_bytes = [](const Matrix &m) {
        return uint64_t(m.run_length()) * size_of(m.type);
    };
    if (!x.plain() || !y.plain() || pitch(x) != pitch(y)) return true;
    // Blocked algorithms pass blocks of one array, whose runs interleave without touching.
    const uint64_t phase = (second.begin - first.begin) % pitch(x);
    return phase < run_bytes(x) || phase + run_bytes(y) > pitch(x);
}

Copy::Copy(const Matrix &source, const Matrix &target)
    : from(source.runs_as_columns()), to(target.runs_as_columns()) {
    const bool one_run = from.dense() && to.dense();
    for (Matrix *side : {&from, &to}) {
        if (one_run) {
            side->ld = side->rows = side->elements();
            side->cols = 1;
        } else if (side->rows == 1) {
            *side = side->across().transposed();
        }
    }
}

int64_t Copy::part_count(int64_t most_elements) const {
    if (from.empty()) return 0;
    const int64_t rows = std::min(from.rows, most_elements);
    return ceil_div(from.rows, rows) * ceil_div(from.cols, most_elements / rows);
}

Copy Copy::part(int64_t index, int64_t most_elements) const {
    const int64_t rows = std::min(from.rows, most_elements), cols = most_elements / rows;
    const int64_t parts_per_run = ceil_div(from.rows, rows);
    const int64_t row = index % parts_per_run * rows, col = index / parts_per_run * cols;
    return {from.block(row, col, rows, cols), to.block(row, col, rows, cols)};
}

} // namespace blasgpu
