#include "api/solver_arguments.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "api/arguments.hpp"
#include "base/error.hpp"

namespace blasgpu {
namespace {

enum class Access { kRead, kWrite };

void require_at_most(const Size &size, const Size &most) {
    if (size.value > most.value)
        reject(size.name, " is ", size.value, ", but must be at most ", most.value, ", which is ",
               most.name);
}

void check_host_pivots(const Matrix &pivots) {
    if (pivots.empty() || !pivots.on_host()) return;
    for (int64_t item = 0; item < pivots.count; ++item)
        for (int64_t row = 0; row < pivots.rows; ++row) {
            const int64_t index = item * pivots.stride + row;
            int64_t pivot;
            std::memcpy(&pivot, static_cast<char *>(pivots.data) + index * 8, sizeof pivot);
            if (pivot < 1 || pivot > pivots.rows)
                reject("ipiv[", index, "] is ", pivot, ", but must be from 1 to ", pivots.rows,
                       ", which is n");
        }
}

// The members come in the order of the arguments, so that the first bad one is named.
class Reader {
public:
    explicit Reader(const SolverArguments &given) : given_(given), problem_{given.task} {}

    CheckedSolverCall read() {
        switch (given_.task) {
        case Task::kFactorLu: read_lu(m_, Access::kWrite, Access::kWrite); break;
        case Task::kSolveLu: read_lu(n_, Access::kRead, Access::kRead); break;
        case Task::kFactorAndSolveLu: read_lu(n_, Access::kWrite, Access::kWrite); break;
        case Task::kInvert: read_lu(n_, Access::kWrite, Access::kRead); break;
        case Task::kSolveCholesky: read_cholesky(Access::kRead); break;
        case Task::kFactorCholesky:
        case Task::kFactorAndSolveCholesky: read_cholesky(Access::kWrite); break;
        case Task::kSolveGeneral: read_a(n_, n_, Access::kRead), read_b(n_); break;
        case Task::kSolveTriangle: read_triangle(); break;
        case Task::kFactorQr: read_factor_qr(); break;
        case Task::kFormQ: read_form_q(); break;
        case Task::kApplyQ: read_apply_q(); break;
        case Task::kLeastSquares: read_least_squares(); break;
        }
        const Matrix info = read_info();
        if (is(Task::kSolveLu) || is(Task::kInvert)) check_host_pivots(problem_.pivots);
        if (!can_fail() || problem_.a.empty()) return {problem_, info};
        problem_.info = info;
        return {problem_};
    }

private:
    bool is(Task task) const { return given_.task == task; }
    bool can_fail() const {
        return !is(Task::kSolveLu) && !is(Task::kSolveCholesky) && !is(Task::kFactorQr) &&
               !is(Task::kFormQ) && !is(Task::kApplyQ);
    }
    bool conjugates() const { return trans_ == BLASGPU_CONJ_TRANS && is_complex(given_.type); }
    Size shorter_side(const Size &rows) const { return rows.value < n_.value ? rows : n_; }

    void read_lu(const Size &rows, Access to_a, Access to_pivots) {
        const bool is_needed = to_a == Access::kWrite || nrhs_.value > 0;
        read_a(rows, n_, to_a, is_needed);
        problem_.pivots = column("ipiv", given_.ipiv, BLASGPU_TYPE_I64, given_.strideipiv,
                                 shorter_side(rows), to_pivots, is_needed);
        if (is(Task::kSolveLu) || is(Task::kFactorAndSolveLu)) read_b(n_);
        problem_.transposed = trans_ != BLASGPU_NO_TRANS;
        problem_.a.conjugated = conjugates();
    }

    // U^H U is the conjugate of L L^H, for L = U^T.
    void read_cholesky(Access to_a) {
        read_a(n_, n_, to_a, to_a == Access::kWrite || nrhs_.value > 0);
        if (!is_lower_) problem_.a = problem_.a.transposed();
        if (is(Task::kFactorCholesky)) return;
        read_b(n_);
        problem_.a.conjugated = !is_lower_ && is_complex(given_.type);
    }

    void read_triangle() {
        read_a(n_, n_, Access::kRead);
        read_b(n_);
        const bool transposes = trans_ != BLASGPU_NO_TRANS;
        if (transposes) problem_.a = problem_.a.transposed();
        problem_.a.conjugated = conjugates();
        problem_.is_lower = is_lower_ != transposes;
        problem_.has_unit_diagonal = is_unit_;
    }

    void read_factor_qr() {
        read_a(m_, n_, Access::kWrite);
        read_tau(shorter_side(m_), Access::kWrite);
    }

    void read_form_q() {
        require_at_most(n_, m_);
        require_at_most(k_, n_);
        read_a(m_, n_, Access::kWrite);
        read_tau(k_, Access::kRead);
    }

    // C op(Q) is the transpose of op(Q)^T C^T.
    void read_apply_q() {
        const Size &order = on_right_ ? n_ : m_;
        require_at_most(k_, order);
        const bool is_needed = m_.value > 0 && n_.value > 0 && k_.value > 0;
        read_a(order, k_, Access::kRead, is_needed);
        read_tau(k_, Access::kRead, is_needed);
        const Matrix c = view({"c", Convention::kBlas, given_.c, given_.type, given_.ldc, 0}, m_,
                              n_, row_major_, Access::kWrite, is_needed);
        problem_.b = on_right_ ? c.transposed() : c;
        problem_.transposed = (trans_ != BLASGPU_NO_TRANS) != on_right_;
        problem_.a.conjugated = conjugates();
    }

    // The QR factors of A^T lie where LAPACK puts the LQ factors of A.
    void read_least_squares() {
        read_a(m_, n_, Access::kWrite, nrhs_.value > 0);
        const bool is_wide = m_.value < n_.value;
        read_b(is_wide ? n_ : m_);
        if (is_wide) problem_.a = problem_.a.transposed();
        problem_.transposed = (trans_ != BLASGPU_NO_TRANS) != is_wide;
        problem_.a.conjugated = conjugates();
    }

    void read_a(const Size &rows, const Size &cols, Access access, bool is_needed = true) {
        problem_.a =
            view({"a", Convention::kBlas, given_.a, given_.type, given_.lda, given_.stridea}, rows,
                 cols, row_major_, access, is_needed);
    }

    void read_b(const Size &rows) {
        problem_.b =
            view({"b", Convention::kBlas, given_.b, given_.type, given_.ldb, given_.strideb}, rows,
                 nrhs_, row_major_, Access::kWrite, true);
    }

    void read_tau(const Size &length, Access access, bool is_needed = true) {
        problem_.tau = column("tau", given_.tau, given_.type, 0, length, access, is_needed);
    }

    Matrix read_info() {
        return column("info", given_.info, BLASGPU_TYPE_I64, 1, {1, "1"}, Access::kWrite,
                      given_.info || can_fail());
    }

    Matrix column(const char *name, const void *data, blasgpu_type type, int64_t stride,
                  const Size &length, Access access, bool is_needed) {
        return view({name, Convention::kColumn, data, type, 0, stride}, length, {1, "1"},
                    /*row_major=*/false, access, is_needed);
    }

    Matrix view(const MatrixArgument &argument, const Size &rows, const Size &cols, bool row_major,
                Access access, bool is_needed) {
        const Extent extent{rows, cols, count_};
        const bool touched = is_needed && rows.value > 0 && cols.value > 0 && count_.value > 0;
        if (access == Access::kRead)
            return input_view(argument, extent, row_major, BLASGPU_NO_TRANS, touched);
        const Matrix output = output_view(argument, extent, row_major, touched);
        for (int i = 0; i < output_count_; ++i)
            if (share_bytes(outputs_[i].second, output))
                reject(argument.name, " overlaps ", outputs_[i].first,
                       ", but no two outputs may share memory");
        outputs_[output_count_++] = {argument.name, output};
        return output;
    }

    const SolverArguments &given_;
    const bool row_major_ = is_row_major(given_.layout);
    const bool on_right_ = is_second(given_.side, "side", {BLASGPU_LEFT, "LEFT", "RIGHT"});
    const bool is_lower_ = is_second(given_.uplo, "uplo", {BLASGPU_UPPER, "UPPER", "LOWER"});
    const blasgpu_transpose trans_ = checked(given_.trans, "trans");
    const bool is_unit_ = is_second(given_.diag, "diag", {BLASGPU_NON_UNIT, "NON_UNIT", "UNIT"});
    const Size m_{given_.m, "m"}, n_{given_.n, "n"}, k_{given_.k, "k"}, nrhs_{given_.nrhs, "nrhs"},
        count_{given_.count, "count"};
    SolverProblem problem_;
    std::pair<const char *, Matrix> outputs_[4];
    int output_count_ = 0;
};

} // namespace

CheckedSolverCall checked(const SolverArguments &given) { return Reader(given).read(); }

} // namespace blasgpu
