// What the kernels of the matrix-vector family share. They take a triangle's diagonal apart from
// the rest.
#pragma once

#include "cuda/kernels/views.cuh"
#include "cuda/plan/line_plan.hpp"

namespace blasgpu::cuda {

template <class T>
struct MatrixVector {
    Stored<T> a;
    Vector<T> x, y;
    Factor<T> alpha, beta;
    int64_t outputs;
    Directions goes;
    bool conjugates_down, conjugates_across;
    T *partials = nullptr; // [part][output], if the sums are found in parts

    explicit MatrixVector(const Operation &operation)
        : a(operation.a), x(operation.b.empty() ? operation.c : operation.b), y(operation.c),
          alpha(operation.alpha), beta(operation.beta), outputs(operation.c.rows()),
          goes{!a.row_major || operation.a.is_mirrored(), a.row_major || operation.a.is_mirrored()},
          conjugates_down(a.conjugated != (operation.a.is_hermitian() && a.row_major)),
          conjugates_across(a.conjugated != (operation.a.is_hermitian() && !a.row_major)) {
        if (!operation.a.is_general() && a.structure != Structure::kUnitTriangular)
            a.runs = a.runs.without_diagonal();
    }

    __device__ T diagonal_term(int64_t output) const {
        return a.structure == Structure::kGeneral ? T{} : scale(a.diagonal(output), *x.at(output));
    }

    // Returns the output's new value.
    __device__ T write(int64_t output, T sum) const {
        const T on_sum = alpha.get(), on_y = beta.get();
        if (is_zero(on_sum) && is_one(on_y)) return *y.at(output);
        const T result = is_zero(on_sum) ? T{} : scale(on_sum, sum);
        return *y.at(output) = is_zero(on_y) ? result : scale_add(on_y, *y.at(output), result);
    }
};

// For a large symmetric or Hermitian matrix, which it reads once. Returns the number of parts.
template <class T>
int64_t queue_mirrored_parts(Pass &pass, MatrixVector<T> &product);

} // namespace blasgpu::cuda
