// A vector or matrix of any storage and structure.
#pragma once

#include "base/convert.hpp"
#include "base/matrix.hpp"
#include "base/storage.hpp"

namespace blasgpu {

enum class Storage { kDense, kBand, kPacked };
// All but the first are stored as one triangle.
enum class Structure { kGeneral, kSymmetric, kHermitian, kTriangular, kUnitTriangular };

struct Operand {
    // Its `data` is where element (0, 0) would be, and its `ld` is the pitch of Runs. A vector is
    // one column, with its increment as `step`.
    Matrix matrix;
    Storage storage = Storage::kDense;
    Structure structure = Structure::kGeneral;
    // Element (i, j) is stored if -above <= i - j <= below.
    int64_t below = 0, above = 0;
    int growth = 0;
    bool is_read = true, is_written = false;

    static Operand general(const Matrix &matrix) {
        return {matrix, Storage::kDense, Structure::kGeneral, matrix.rows, matrix.cols};
    }
    // A general one that is also written.
    static Operand output(const Matrix &matrix) {
        Operand x = general(matrix);
        x.is_written = true;
        return x;
    }

    int64_t rows() const { return matrix.rows; }
    int64_t cols() const { return matrix.cols; }
    bool empty() const { return matrix.empty(); }
    bool on_host() const { return !empty() && matrix.on_host(); }
    bool is_general() const { return structure == Structure::kGeneral; }
    bool is_hermitian() const { return structure == Structure::kHermitian; }
    bool is_mirrored() const { return structure == Structure::kSymmetric || is_hermitian(); }
    bool is_lower() const { return above == 0; }
    // The referenced elements, which leave out a unit diagonal.
    Runs runs() const;

    Operand transposed() const {
        return {matrix.transposed(), storage, structure, above, below, growth, is_read, is_written};
    }
    Operand conjugated_if(bool wanted) const {
        return {matrix.conjugated_if(wanted),
                storage,
                structure,
                below,
                above,
                growth,
                is_read,
                is_written};
    }
    // The part that starts at (row, col). It is general, unless it starts on the diagonal.
    Operand block(int64_t row, int64_t col, int64_t rows, int64_t cols) const;

    // The memory that it takes, with runs for columns, and what is referenced of that.
    Matrix memory() const;
    Mask mask() const;
    // The same operand in memory().bytes() at another place.
    Operand dense_at(void *place, int device) const;
};

// Never misses shared elements, and is exact for rows, columns and blocks of one array.
bool may_overlap(const Operand &x, const Operand &y);

} // namespace blasgpu
