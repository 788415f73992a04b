// The kernels under the solvers. Their matrices are plain, in either layout, and may be batches.
// Pivots and `info` are as in SolverProblem. `first` is the index of a block's first row and column
// in the whole matrix. A block with a `first` of 0 writes `info`, and a later one only replaces a
// 0.
#pragma once

#include "base/problems/solver.hpp"
#include "cuda/kernels/pass.hpp"
#include "cuda/plan/strip_plan.hpp"

namespace blasgpu::cuda {

// ---- LU ----

struct LuStep {
    Matrix panel; // from the strip's first row down
    int64_t left; // the panel's columns before the strip
    Matrix pivots,
        info; // the former begins at the strip's first, and gets rows of the whole matrix
    int64_t first;

    Matrix strip(int width) const { return panel.block(0, left, panel.rows, width); }
};

// Factors a strip of plan.width columns, and swaps the rows of the whole panel. To the right of the
// strip, it also turns the top rows into rows of U.
void queue_lu_strip(Pass &pass, const StripPlan &plan, const LuStep &step);

struct Swaps {
    Matrix pivots; // all of them
    int64_t first, count;
    bool is_reversed = false; // the last comes first
};

// Swaps row i of b with the row that pivot i names, for each i in turn. One before the first of
// them, or beyond b, is ignored.
void queue_swaps(Pass &pass, const Swaps &swaps, const Matrix &b);

// ---- Cholesky ----

// Factors a lower triangle of at most most_block_order(), and does not touch the upper one.
void queue_cholesky_block(Pass &pass, const Matrix &block, const Matrix &info, int64_t first);

// ---- QR, which has no batches ----

constexpr int kSpareQrColumns = 2;

// Factors a strip of plan.width columns as geqrf does. Unless they are empty, `v` gets the
// reflectors with their ones and zeros, and the upper triangle of `s` gets that of v^H v with the
// reciprocals of tau on its diagonal. Q is then I - v s^-1 v^H.
void queue_qr_strip(Pass &pass, const StripPlan &plan, const Matrix &strip, const Matrix &tau,
                    const Matrix &v, const Matrix &s);
// The reciprocal of 0 is Inf, as it is for a strip.
void queue_reciprocals_to_diagonal(Pass &pass, const Matrix &tau, const Matrix &s);

// ---- Singular matrices ----

// `info` becomes the place of the first 0 on the diagonal, counting from 1, or else 0.
void queue_find_zero_on_diagonal(Pass &pass, const Matrix &a, const Matrix &info);
// b = saved, for the items whose `info` is not 0.
void queue_restore_if_failed(Pass &pass, const Matrix &saved, const Matrix &b, const Matrix &info);
// If `info` is 1 and the upper triangle r is all zeros, b and `info` become 0. It has no batches.
void queue_clear_if_no_rank(Pass &pass, const Matrix &r, const Matrix &b, const Matrix &info);

// ---- Small matrices ----

// Any task of LU or Cholesky, whole, for a square matrix of at most kMostSmallOrder.
void queue_small_problem(Pass &pass, const SolverProblem &problem);

} // namespace blasgpu::cuda
