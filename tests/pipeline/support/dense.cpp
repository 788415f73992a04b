#include "support/dense.hpp"

#include <algorithm>
#include <cmath>

#include "support/check.hpp"

Dense Dense::identity(int64_t rows, int64_t cols) {
    return {rows, cols, [](int64_t i, int64_t j) { return double(i == j); }};
}

Dense Dense::corner(int64_t corner_rows, int64_t corner_cols) const {
    return {corner_rows, corner_cols,
            [&](int64_t i, int64_t j) { return i < rows && j < cols ? (*this)(i, j) : 0; }};
}

Dense Dense::triangle(bool is_lower, bool has_unit_diagonal) const {
    return {rows, cols, [&](int64_t i, int64_t j) -> Value {
                if (i == j && has_unit_diagonal) return 1;
                return (is_lower ? i >= j : i <= j) ? (*this)(i, j) : 0;
            }};
}

Dense Dense::transposed() const {
    return {cols, rows, [&](int64_t i, int64_t j) { return (*this)(j, i); }};
}

Dense Dense::conjugated() const {
    return {rows, cols, [&](int64_t i, int64_t j) { return conj((*this)(i, j)); }};
}

Dense Dense::op(int64_t trans) const {
    return trans == BLASGPU_TRANS ? transposed() : trans == BLASGPU_CONJ_TRANS ? adjoint() : *this;
}

double Dense::norm() const {
    double sum = 0;
    for (const Value x : values_) sum += x.real() * x.real() + x.imag() * x.imag();
    return std::sqrt(sum);
}

Dense operator*(const Dense &x, const Dense &y) {
    CHECK(x.cols == y.rows);
    Dense product(x.rows, y.cols);
    for (int64_t j = 0; j < y.cols; ++j)
        for (int64_t k = 0; k < y.rows; ++k)
            if (const Value factor = y(k, j); factor != 0.0)
                for (int64_t i = 0; i < x.rows; ++i) product(i, j) += x(i, k) * factor;
    return product;
}

Dense operator-(const Dense &x, const Dense &y) {
    CHECK(x.rows == y.rows && x.cols == y.cols);
    return {x.rows, x.cols, [&](int64_t i, int64_t j) { return x(i, j) - y(i, j); }};
}

Dense product_of_lu(const Dense &factors, const Dense &pivots) {
    const int64_t k = pivots.rows;
    Dense a = factors.corner(factors.rows, k).triangle(true, true) *
              factors.corner(k, factors.cols).triangle(false);
    for (int64_t i = k - 1; i >= 0; --i) {
        const double pivot = pivots(i).real();
        if (pivot < 1 || pivot > double(a.rows)) continue;
        for (int64_t j = 0; j < a.cols; ++j) std::swap(a(i, j), a(int64_t(pivot) - 1, j));
    }
    return a;
}

Dense reflected(const Dense &factors, const Dense &tau, Dense c, bool by_adjoint) {
    CHECK(factors.rows == c.rows);
    const Dense v = factors.corner(factors.rows, tau.rows).triangle(true, true);
    for (int64_t turn = 0; turn < tau.rows; ++turn) {
        const int64_t k = by_adjoint ? turn : tau.rows - 1 - turn;
        for (int64_t j = 0; j < c.cols; ++j) {
            Value sum = 0;
            for (int64_t i = k; i < c.rows; ++i) sum += conj(v(i, k)) * c(i, j);
            sum *= by_adjoint ? conj(tau(k)) : tau(k);
            for (int64_t i = k; i < c.rows; ++i) c(i, j) -= v(i, k) * sum;
        }
    }
    return c;
}
