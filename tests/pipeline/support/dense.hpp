// A matrix of values in double precision, with the algebra that judges a solver.
#pragma once

#include <vector>

#include "support/elements.hpp"

class Dense {
public:
    Dense(int64_t rows, int64_t cols) : rows(rows), cols(cols), values_(rows * cols) {}
    template <class Element>
    Dense(int64_t rows, int64_t cols, Element element) : Dense(rows, cols) {
        for (int64_t col = 0; col < cols; ++col)
            for (int64_t row = 0; row < rows; ++row) (*this)(row, col) = element(row, col);
    }
    static Dense identity(int64_t rows, int64_t cols);

    Value &operator()(int64_t row, int64_t col = 0) { return values_[col * rows + row]; }
    Value operator()(int64_t row, int64_t col = 0) const { return values_[col * rows + row]; }

    Dense corner(int64_t corner_rows, int64_t corner_cols) const;
    Dense triangle(bool is_lower, bool has_unit_diagonal = false) const;
    Dense transposed() const;
    Dense conjugated() const;
    Dense adjoint() const { return transposed().conjugated(); }
    Dense op(int64_t trans) const;
    // Frobenius's.
    double norm() const;

    int64_t rows, cols;

private:
    std::vector<Value> values_;
};

Dense operator*(const Dense &x, const Dense &y);
Dense operator-(const Dense &x, const Dense &y);

// P L U, from what getrf leaves.
Dense product_of_lu(const Dense &factors, const Dense &pivots);
// Q c or Q^H c, from what geqrf leaves.
Dense reflected(const Dense &factors, const Dense &tau, Dense c, bool by_adjoint = false);
