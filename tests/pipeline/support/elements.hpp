// A matrix in memory, read and written one element at a time with none of the library's code.
#pragma once

#include <cstdint>
#include <cstring>

#include "blasgpu.h"

// Bytes that make a NaN of every floating-point type.
constexpr int kPoison = 0xff;

int64_t width_of(blasgpu_type type);

struct Elements {
    char *first;
    blasgpu_type type;
    int64_t rows, cols;
    int64_t down, along; // strides, in elements

    char *at(int64_t row, int64_t col) const {
        return first + (row * down + col * along) * width_of(type);
    }
    double get(int64_t row, int64_t col) const;
    // An integer type or a half must be able to hold the value.
    void set(int64_t row, int64_t col, double value) const;

    // Negative strides put elements before the first.
    int64_t bytes_before() const;
    int64_t bytes_spanned() const;

    template <class Visit>
    void for_each(Visit visit) const {
        for (int64_t col = 0; col < cols; ++col)
            for (int64_t row = 0; row < rows; ++row) visit(row, col);
    }
};
