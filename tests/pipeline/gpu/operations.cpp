// Each kind as base/problems/operation.hpp defines it. Like the real kernels, these copy their
// inputs first.
#include "gpu/operations.hpp"

#include <algorithm>
#include <vector>

#include "base/elements.hpp"
#include "base/problems/make_rotation.hpp"
#include "gpu/memory.hpp"
#include "support/check.hpp"

namespace simulated {
namespace {

using blasgpu::Kind;
using blasgpu::Operand;
using blasgpu::Operation;

Elements element(const Operand &x, int64_t row, int64_t col) {
    const auto [along, run] = x.matrix.row_major ? std::pair(col, row) : std::pair(row, col);
    const int64_t width = width_of(x.matrix.type);
    const int64_t offset = (x.runs().start(run) + along * x.matrix.step) * width;
    return {reach(static_cast<char *>(x.matrix.data) + offset, width), x.matrix.type, 1, 1, 1, 1};
}

Value read(const Operand &x, int64_t row, int64_t col = 0) {
    CHECK(x.is_read);
    const Value value = element(x, row, col).get(0, 0);
    if (x.is_hermitian() && row == col) return value.real();
    return x.matrix.conjugated ? conj(value) : value;
}

void write(const Operand &x, int64_t row, int64_t col, Value value) {
    CHECK(x.is_written && !x.matrix.conjugated);
    element(x, row, col).set(0, 0, x.is_hermitian() && row == col ? value.real() : value);
}

template <class Visit>
void for_each_stored(const Operand &x, Visit visit) {
    if (x.empty()) return;
    const blasgpu::Runs runs = x.runs();
    for (int64_t j = 0; j < runs.count; ++j)
        for (int64_t i = runs.first(j); i < runs.end(j); ++i)
            x.matrix.row_major ? visit(j, i) : visit(i, j);
}

// The matrix that an operand stands for, without the zeros of its structure.
struct Entry {
    int64_t col;
    Value value;
};
using Rows = std::vector<std::vector<Entry>>;

Rows rows_of(const Operand &x) {
    Rows rows(x.rows());
    for_each_stored(x, [&](int64_t row, int64_t col) {
        const Value value = read(x, row, col);
        rows[row].push_back({col, value});
        if (x.is_mirrored() && row != col)
            rows[col].push_back({row, x.is_hermitian() ? conj(value) : value});
    });
    if (x.structure == blasgpu::Structure::kUnitTriangular)
        for (int64_t i = 0; i < std::min(x.rows(), x.cols()); ++i) rows[i].push_back({i, 1});
    return rows;
}

// A copy of a general operand.
class Copied {
public:
    explicit Copied(const Operand &x) : cols_(x.cols()), values_(x.rows() * x.cols()) {
        CHECK(x.is_general());
        for_each_stored(x, [&](int64_t i, int64_t j) { (*this)(i, j) = read(x, i, j); });
    }
    Value &operator()(int64_t row, int64_t col = 0) { return values_[row * cols_ + col]; }

private:
    int64_t cols_;
    std::vector<Value> values_;
};

// c = term + beta c
void update(const Operand &c, Value beta, const std::function<Value(int64_t, int64_t)> &term) {
    for_each_stored(c, [&](int64_t row, int64_t col) {
        write(c, row, col, term(row, col) + (beta == 0.0 ? 0 : beta * read(c, row, col)));
    });
}

void make_rotation(Operation operation) {
    for (Operand *x : operation.operands())
        if (!x->empty()) x->matrix.data = reach(x->matrix).first;
    operation.alpha = {value_of(operation.alpha).real()};
    blasgpu::with_sum_type(
        operation.type, [&](auto value) { blasgpu::RotationMaker<decltype(value)>{operation}(); });
}

void reduce(const Operation &operation) {
    const auto &[kind, type, alpha, beta, a, b, c, d, first_index] = operation;
    Value sum = d.empty() ? 0 : Value(read(d, 0).real(), read(d, 1).real());
    double largest = d.empty() ? 0 : read(d, 2).real(), index = d.empty() ? 0 : read(d, 3).real();
    for_each_stored(a, [&, &operation = operation](int64_t i, int64_t) {
        const Value x = read(operation.a, i);
        const double size = std::abs(x.real()) + std::abs(x.imag());
        if (size > largest) largest = size, index = double(operation.first_index + i);
        sum += !operation.b.empty()            ? x * read(operation.b, i)
               : operation.kind == Kind::kNorm ? norm(x)
                                               : size;
    });
    const double total[Operation::kTotalDoubles] = {sum.real(), sum.imag(), largest, index};
    for (int64_t i = 0; i < d.rows(); ++i) write(d, i, 0, total[i]);
    if (kind == Kind::kWideDot) sum += value_of(alpha);
    write(c, 0, 0, kind == Kind::kLargest ? index : kind == Kind::kNorm ? sqrt(sum) : sum);
}

// (a, c) = (aa a + ac c, ca a + cc c)
void rotate(const Operation &operation, Value aa, Value ca, Value ac, Value cc) {
    for (int64_t i = 0; i < operation.c.rows(); ++i) {
        const Value a = read(operation.a, i), c = read(operation.c, i);
        write(operation.a, i, 0, aa * a + ac * c);
        write(operation.c, i, 0, ca * a + cc * c);
    }
}

void rotate_scaled(const Operation &operation) {
    Copied given(operation.b);
    if (given(0) == -1.0) rotate(operation, given(1), given(2), given(3), given(4));
    if (given(0) == 0.0) rotate(operation, 1, given(2), given(3), 1);
    if (given(0) == 1.0) rotate(operation, given(1), -1, 1, given(4));
}

void add(Value alpha, const Operand &a, Value beta, const Operand &c) {
    CHECK(a.rows() == c.rows() && a.cols() == c.cols());
    Copied x(a);
    update(c, beta, [&](int64_t row, int64_t col) { return alpha * x(row, col); });
}

void multiply(Value alpha, const Operand &a, const Operand &b, Value beta, const Operand &c) {
    CHECK(a.rows() == c.rows() && a.cols() == b.rows() && b.cols() == c.cols());
    const Rows rows = rows_of(a);
    Copied x(b);
    update(c, beta, [&](int64_t row, int64_t col) {
        Value sum = 0;
        for (const Entry &entry : rows[row]) sum += entry.value * x(entry.col, col);
        return alpha * sum;
    });
}

void update_rank(const Operation &operation, Value alpha, bool has_two_terms) {
    const Operand &a = operation.a, &b = operation.b.empty() ? a : operation.b, &c = operation.c;
    CHECK(a.rows() == c.rows() && b.rows() == c.cols() && a.cols() == b.cols());
    Copied x(a), y(b);
    const auto mirrored = [&](Value value) { return c.is_hermitian() ? conj(value) : value; };
    const auto term = [&](int64_t row, int64_t col) {
        Value sum = 0;
        for (int64_t i = 0; i < a.cols(); ++i) sum += x(row, i) * mirrored(y(col, i));
        return alpha * sum;
    };
    update(c, 1, [&](int64_t row, int64_t col) {
        return term(row, col) + (has_two_terms ? mirrored(term(col, row)) : 0);
    });
}

} // namespace

void solve(Value alpha, const Operand &a, const Operand &c) {
    CHECK(a.rows() == c.rows() && a.cols() == c.rows() && !a.is_general());
    const Rows rows = rows_of(a);
    Copied x(c);
    for (int64_t col = 0; col < c.cols(); ++col) {
        for (int64_t turn = 0; turn < c.rows(); ++turn) {
            const int64_t row = a.is_lower() ? turn : c.rows() - 1 - turn;
            Value rest = alpha * x(row, col), diagonal = 0;
            for (const Entry &entry : rows[row])
                entry.col == row ? diagonal = entry.value : rest -= entry.value * x(entry.col, col);
            // The reciprocal of Inf is 0, as in the real kernels.
            x(row, col) = diagonal.imag() == 0 ? rest / diagonal.real() : rest / diagonal;
            write(c, row, col, x(row, col));
        }
    }
}

void multiply_in_place(Value alpha, const Operand &a, const Operand &c) {
    const Rows rows = rows_of(a);
    Copied x(c);
    for_each_stored(c, [&](int64_t row, int64_t col) {
        Value::value_type sum = 0;
        for (const Entry &entry : rows[row]) sum += entry.value.real() * x(entry.col, col).real();
        write(c, row, col, alpha == 0.0 ? 0 : alpha.real() * sum);
    });
}

void pack(Value alpha, Operand from, Operand to) {
    CHECK(from.rows() == to.rows() && from.cols() == to.cols());
    const bool is_in_place =
        from.is_hermitian() && to.is_hermitian() && from.matrix.data == to.matrix.data;
    if (is_in_place && alpha == 1.0) return;
    from.is_read = to.is_written = true, to.matrix.conjugated = false;
    std::vector<Value> values(to.rows() * to.cols());
    const Rows rows = alpha == 0.0 ? Rows() : rows_of(from);
    for (size_t row = 0; row < rows.size(); ++row)
        for (const auto &[col, value] : rows[row])
            values[row * to.cols() + col] = alpha == 1.0 ? value : alpha * value;
    for_each_stored(
        to, [&](int64_t row, int64_t col) { write(to, row, col, values[row * to.cols() + col]); });
}

void repair(const Operation &product) {
    Rows rows;
    for_each_stored(product.c, [&](int64_t row, int64_t col) {
        if (!std::isnan(norm(read(product.c, row, col)))) return;
        if (rows.empty()) rows = rows_of(product.a);
        Value sum = 0;
        for (const Entry &entry : rows[row]) sum += entry.value * read(product.b, entry.col, col);
        write(product.c, row, col, value_of(product.alpha) * sum);
    });
}

void perform(const Operation &operation) {
    if (makes_rotation(operation.kind)) return make_rotation(operation);
    if (is_reduction(operation.kind)) return reduce(operation);
    const Operand &a = operation.a, &b = operation.b, &c = operation.c;
    const Value alpha = value_of(operation.alpha), beta = value_of(operation.beta);
    // Scalars in device memory get their quick returns only now.
    if (operation.kind == Kind::kRescale || (has_product(operation.kind) && alpha == 0.0)) {
        if (beta != 1.0) update(c, beta, [](int64_t, int64_t) { return Value(); });
        return;
    }
    switch (operation.kind) {
    case Kind::kCopy: return add(1, a, 0, c);
    case Kind::kSwap: return rotate(operation, 0, 1, 1, 0);
    case Kind::kRotate: return rotate(operation, alpha, -beta, beta, alpha);
    case Kind::kRotateScaled: return rotate_scaled(operation);
    case Kind::kScale: return add(alpha, c, 0, c);
    case Kind::kAdd: return add(alpha, a, beta, c);
    case Kind::kMatrixVector: return multiply(alpha, a, b, beta, c);
    case Kind::kTriangularVector: return multiply(1, a, c, 0, c);
    case Kind::kSolveVector: return solve(1, a, c);
    case Kind::kRank1: return update_rank(operation, alpha, false);
    case Kind::kRank2: return update_rank(operation, alpha, true);
    default: CHECK(!"a kind that has a kernel of its own");
    }
}

} // namespace simulated
