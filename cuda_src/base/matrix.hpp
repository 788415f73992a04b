// Views of the caller's arrays. Layout and transposition are settled once, when a view is built.
#pragma once

#include <cstdint>

#include "base/types.hpp"

namespace blasgpu {

// Where an array lives: a GPU's index, or this.
constexpr int kHost = -1;
// For Matrix::block, which cuts it off at the edge.
constexpr int64_t kRest = INT64_MAX;

struct AddressRange {
    uintptr_t begin = 0, end = 0;

    uintptr_t bytes() const { return end - begin; }
};

// Memory holds `run_count()` runs, `ld` elements apart, each of `run_length()` elements that are
// `step` apart. In a batch, it holds `count` such matrices, `stride` elements apart. All three
// distances may be negative or 0.
struct Matrix {
    void *data = nullptr;
    blasgpu_type type = BLASGPU_TYPE_F32;
    int64_t rows = 0;
    int64_t cols = 0;
    int64_t ld = 1;
    bool row_major = false;
    int device = kHost;
    int64_t step = 1;
    bool pinned = false; // known to be host memory that a GPU can reach
    // Its values count as their conjugates. A copy keeps the flag, and products apply it.
    bool conjugated = false;
    int64_t count = 1;
    int64_t stride = 0; // 0 if `count` is 1

    int64_t run_length() const { return row_major ? cols : rows; }
    int64_t run_count() const { return row_major ? rows : cols; }
    int64_t elements() const { return rows * cols * count; }
    int64_t bytes() const { return elements() * size_of(type); }
    bool empty() const { return rows == 0 || cols == 0; }
    bool on_host() const { return device == kHost; }
    uintptr_t address() const { return reinterpret_cast<uintptr_t>(data); }
    bool aligned() const { return (address() & (alignment_of(type) - 1)) == 0; }
    // Whether BLAS's leading dimension describes it.
    bool plain() const { return step == 1 && ld >= run_length(); }
    bool dense() const {
        return step == 1 && (ld == run_length() || run_count() == 1) &&
               (count == 1 || stride == rows * cols);
    }
    // How many elements follow one another in memory before each gap.
    int64_t stretch() const;
    AddressRange span() const;

    Matrix transposed() const {
        return {data,   type, cols,   rows,       ld,    !row_major,
                device, step, pinned, conjugated, count, stride};
    }
    Matrix conjugated_if(bool wanted) const {
        Matrix result = *this;
        result.conjugated ^= wanted && is_complex(type);
        return result;
    }
    Matrix as_stored() const { return conjugated_if(conjugated); }
    // Itself or its transpose, whichever has runs for columns.
    Matrix runs_as_columns() const { return row_major ? transposed() : *this; }
    // The same elements, with their runs taken the other way.
    Matrix across() const {
        return {data,   type, rows,   cols,       step,  !row_major,
                device, ld,   pinned, conjugated, count, stride};
    }

    // The same elements. A side of length 1 never uses its stride, so that gets an ordinary value.
    Matrix tidied() const {
        Matrix tidy = *this;
        if (run_length() == 1) tidy.step = 1;
        if (run_count() == 1) tidy.ld = run_length();
        return tidy;
    }
    // The same elements, with runs that follow the shorter stride, unless that one goes nowhere.
    Matrix with_shortest_steps() const;
    Matrix column_major() const { return row_major ? across().tidied() : *this; }

    // The part that starts at (row, col), cut off at the matrix's edges.
    Matrix block(int64_t row, int64_t col, int64_t max_rows, int64_t max_cols) const;
    // Some matrices of a batch. A single matrix serves every item, and stays as it is.
    Matrix items(int64_t first, int64_t max_count) const;
    // The same shape and layout without padding, in other memory.
    Matrix dense_at(void *memory, blasgpu_type new_type, int new_device) const;
};

// Whether element (i, j) of one is element (i, j) of the other.
bool same_elements(const Matrix &x, const Matrix &y);
// Whether they also have the same extent.
bool same_view(const Matrix &x, const Matrix &y);
// Never misses shared bytes, and is exact for two blocks of one plain array.
bool may_overlap(const Matrix &x, const Matrix &y);
// Exact, for plain matrices, but it may have to look at each run.
bool share_bytes(const Matrix &x, const Matrix &y);
// Whether an item of the output may share bytes with what another item takes as its input.
bool may_overlap_other_items(const Matrix &output, const Matrix &input);

// to = from, for two views of one shape and layout, restated with the longest runs that both allow.
// A batch stays one only if its items cannot be taken as runs. A single source fills every item.
struct Copy {
    Copy() = default;
    Copy(const Matrix &source, const Matrix &target);

    // Cuts it into copies of at most `most_elements`: whole items, whole runs, or parts of one.
    int64_t part_count(int64_t most_elements) const;
    Copy part(int64_t index, int64_t most_elements) const;

    Matrix from, to; // of equal rows, cols and count; runs are columns
};

} // namespace blasgpu
