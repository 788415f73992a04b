#pragma once

#include "base/gemm_shape.hpp"
#include "base/matrix.hpp"

namespace blasgpu {

// A factor whose value is known now, or will be in device memory when the kernel runs.
struct Scalar {
    double re = 0, im = 0;
    const void *on_device = nullptr;
    blasgpu_type type = BLASGPU_TYPE_F32; // of the value on the device
    int device = kHost;
    bool conjugated = false; // the value on the device

    bool is(double wanted) const { return !on_device && re == wanted && im == 0; }
    Scalar conjugate() const { return {re, -im, on_device, type, device, !conjugated}; }
};

// The most terms of a product in floats, whose kernels may keep one running sum for each result.
constexpr int64_t kMostFloatTerms = 1 << 16;

// Whether kernels that take `type` must get a copy of an operand, or of a part of one.
inline bool needs_copy(const Matrix &operand, blasgpu_type type) {
    const bool usable = !operand.on_host() && operand.type == type && operand.plain() &&
                        operand.address() % size_of(type) == 0;
    return !operand.empty() && !usable;
}

// What follows a product: a bias for each row or each column, and then ReLU.
struct Epilogue {
    const void *bias = nullptr;
    blasgpu_type type = BLASGPU_TYPE_F32; // of the bias, which is that of the sums
    int device = kHost;
    bool per_row = false, relu = false;

    constexpr explicit operator bool() const { return bias || relu; }
    // For the block of the result that starts here.
    Epilogue from(int64_t row, int64_t col) const;
    // The bias of this result, as a column.
    Matrix values(const Matrix &result) const;
};

// What a solver asks of its products.
enum class Tolerance {
    kUsual,
    kNormwise, // an error need be small only beside the norms of its row of A and column of B
    kTight,    // errors add up, so more digits are worth a little time
};

// D = alpha A B + beta C and then the epilogue, with checked arguments. C and D are column-major,
// and an operand that must not be read is an empty view. In a batch, an input has as many matrices
// as D, or one for all.
struct Gemm {
    Scalar alpha, beta;
    Matrix a, b, c, d;
    blasgpu_type compute_type = BLASGPU_TYPE_F32;
    Epilogue epilogue{};
    Tolerance tolerance = Tolerance::kUsual;
    int64_t workspace_taken = 0; // by its routine, in bytes

    int64_t m() const { return d.rows; }
    int64_t n() const { return d.cols; }
    int64_t k() const { return a.cols; }
    GemmShape shape() const { return {m(), n(), k(), d.count}; }
    // The type in which the kernels read C and write D. Half precision serves only if both have it.
    blasgpu_type result_type() const {
        const bool as_given = d.type == compute_type && (c.empty() || c.type == compute_type);
        return as_given ? compute_type : sum_type_of(compute_type);
    }
    bool has_product() const { return !a.empty(); }
    bool reads_c() const { return !c.empty(); }
    bool has_host_operand() const {
        const auto on_host = [](const Matrix &x) { return !x.empty() && x.on_host(); };
        return on_host(a) || on_host(b) || on_host(c) || on_host(d);
    }
    bool copies_a() const { return needs_copy(a, compute_type); }
    bool copies_b() const { return needs_copy(b, compute_type); }
    bool copies_c() const { return needs_copy(c, result_type()); }
    bool copies_d() const { return needs_copy(d, result_type()); }
    bool changes_nothing() const {
        return d.empty() || (!has_product() && !epilogue && beta.is(1) && same_elements(c, d));
    }
    // Whether writing D could destroy an input before it is read.
    bool output_overlaps_input() const {
        return may_overlap(d, a) || may_overlap(d, b) ||
               (may_overlap(d, c) && !same_elements(d, c));
    }
    // Whether writing an item of D leaves the inputs of all other items as they are.
    bool items_are_independent() const {
        return !may_overlap_other_items(d, a) && !may_overlap_other_items(d, b) &&
               !may_overlap_other_items(d, c);
    }

    Gemm with_column_major_output() const;
    // What gives some items of D, or a block of each.
    Gemm items(int64_t first, int64_t max_count) const;
    Gemm block(int64_t row, int64_t col, int64_t max_rows, int64_t max_cols) const;
    // Whether it is a batch that shares A, with the columns of each item right after the last's.
    bool is_one_wide_product() const;
    Gemm as_one_wide_product() const;
};

// The longest. Cutting k makes nothing be read twice, so that wins a tie.
inline int64_t &side_to_cut(int64_t &m, int64_t &n, int64_t &k) {
    return k >= m && k >= n ? k : m > n ? m : n;
}

// Cuts D into parts of at most these sizes, and visits the product that gives each.
template <class Visit>
void for_each_part(const Gemm &whole, int64_t rows, int64_t cols, int64_t items, Visit visit) {
    if (rows >= whole.m() && cols >= whole.n() && items >= whole.d.count) return visit(whole);
    for (int64_t item = 0; item < whole.d.count; item += items)
        for (int64_t col = 0; col < whole.n(); col += cols)
            for (int64_t row = 0; row < whole.m(); row += rows)
                visit(whole.items(item, items).block(row, col, rows, cols));
}

} // namespace blasgpu
