// A call of a solver, with checked arguments, and with layout, side and triangle settled.
#pragma once

#include "base/matrix.hpp"

namespace blasgpu {

// op(a) is a, its transpose if `transposed`, and the conjugate of either if a is `conjugated`.
// A step that factors a takes it as it is stored, whatever those two say.
enum class Task {
    kFactorLu,
    kSolveLu, // b = op(P L U)^-1 b
    kFactorAndSolveLu,
    kInvert,         // from the factors of LU, in their place
    kFactorCholesky, // of the lower triangle. An upper one comes as its transpose
    kSolveCholesky,  // b = op(L L^H)^-1 b, never transposed
    kFactorAndSolveCholesky,
    kSolveGeneral,  // as kFactorAndSolveLu, but a is only read, and there are no pivots
    kSolveTriangle, // b = op(a)^-1 b, never transposed
    kFactorQr,
    kFormQ,        // in the place of a, of whose columns the first tau.rows hold reflectors
    kApplyQ,       // b = op(Q) b, where a has one column for each reflector
    kLeastSquares, // a has no more columns than rows, and b has as many rows as a
};

// Up to this order, a GPU does a whole task of LU or Cholesky in one kernel.
constexpr int kMostSmallOrder = 32;

struct SolverProblem {
    Task task;
    // What a task does not use is empty. Each matrix is plain, in either layout. In a batch, an
    // input has as many items as `info`, or one for all.
    Matrix a{}, b{};
    Matrix pivots{}; // a column of int64_t, which count from 1
    Matrix tau{};    // a column. kLeastSquares has none
    // 1 x 1 of int64_t, for each item. Tasks that cannot fail have none, and their count is b's.
    // Where it comes out above 0, a solve with a triangle or with new factors leaves b as it was.
    Matrix info{};
    bool transposed = false;
    bool is_lower = false, has_unit_diagonal = false; // for kSolveTriangle
};

// Lets a host matrix cross the link while the kernels of its LU are being queued.
class Crossing {
public:
    virtual ~Crossing() = default;

    // The kernels queued from now on may use the columns before `end`.
    virtual void await_columns(int64_t end) = 0;
    // None of them will change this block. Each element is released once.
    virtual void release(int64_t row, int64_t col, int64_t max_rows, int64_t max_cols) = 0;
};

} // namespace blasgpu
