#include "base/problems/operand.hpp"

#include <cstdlib>
#include <utility>

namespace blasgpu {
namespace {

// It may lead outside the caller's array, or wrap around for one that is about to be refused.
void *moved(void *data, int64_t elements, blasgpu_type type) {
    return reinterpret_cast<void *>(reinterpret_cast<uintptr_t>(data) +
                                    uintptr_t(elements) * size_of(type));
}

int64_t before_diagonal(const Operand &x) { return x.matrix.row_major ? x.below : x.above; }

// A vector with gaps becomes runs of one element.
Matrix as_plain(Matrix x) {
    if (x.step == 1) return x;
    if (x.step < 0) x.data = moved(x.data, (x.rows - 1) * x.step, x.type);
    return {x.data, x.type, 1, x.rows, std::abs(x.step)};
}

} // namespace

Runs Operand::runs() const {
    const int64_t length = matrix.run_length(), count = matrix.run_count();
    const auto [before, after] =
        matrix.row_major ? std::pair{below, above} : std::pair{above, below};
    const Runs all{length,    count, std::min(before, count), std::min(after, length),
                   matrix.ld, growth};
    return structure == Structure::kUnitTriangular ? all.without_diagonal() : all;
}

Operand Operand::block(int64_t row, int64_t col, int64_t rows, int64_t cols) const {
    if (empty()) return *this;
    Operand part = *this;
    const auto [along, run] = matrix.row_major ? std::pair{col, row} : std::pair{row, col};
    part.matrix.data = moved(matrix.data, runs().start(run) + along * matrix.step, matrix.type);
    part.matrix.rows = rows, part.matrix.cols = cols;
    part.matrix.ld += growth * run;
    part.below -= row - col, part.above += row - col;
    if (row != col) part.structure = Structure::kGeneral;
    return part;
}

Matrix Operand::memory() const {
    Matrix view = matrix.runs_as_columns();
    view.conjugated = false;
    if (storage == Storage::kBand) {
        view.data = moved(view.data, -before_diagonal(*this), view.type);
        view.rows = below + above + 1, view.ld += 1;
    } else if (storage == Storage::kPacked) {
        const int64_t last = view.cols - 1;
        view.rows = runs().start(last) + view.rows, view.cols = 1;
    } else if (view.step == 0) {
        view.rows = 1;
    }
    return view.tidied();
}

Mask Operand::mask() const {
    if (storage == Storage::kBand)
        return {-1, before_diagonal(*this), before_diagonal(*this) + matrix.run_length()};
    if (storage == Storage::kPacked || is_general()) return {};
    const Runs stored = runs();
    return {1, -stored.before, stored.after + 1};
}

Operand Operand::dense_at(void *place, int device) const {
    Operand copy = *this;
    copy.matrix.data = place, copy.matrix.device = device, copy.matrix.pinned = false;
    copy.matrix.step = matrix.step != 0;
    if (storage == Storage::kDense) copy.matrix.ld = matrix.run_length();
    if (storage == Storage::kBand) {
        copy.matrix.data = moved(place, before_diagonal(*this), matrix.type);
        copy.matrix.ld = below + above;
    }
    return copy;
}

bool may_overlap(const Operand &x, const Operand &y) {
    if (x.empty() || y.empty()) return false;
    // A small call notices what the rest costs.
    if (x.storage == Storage::kDense && y.storage == Storage::kDense) {
        const AddressRange one = x.matrix.span(), other = y.matrix.span();
        if (one.end <= other.begin || other.end <= one.begin) return false;
    }
    Matrix first = as_plain(x.memory()), second = as_plain(y.memory());
    // A single run has no pitch of its own.
    if (first.cols == 1) first.ld = std::max(first.ld, second.ld);
    if (second.cols == 1) second.ld = std::max(first.ld, second.ld);
    return may_overlap(first, second);
}

} // namespace blasgpu
