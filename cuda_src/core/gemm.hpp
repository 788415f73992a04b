#pragma once

#include "core/matrix.hpp"

namespace blasgpu {

struct Context;
struct Placement;

// A factor whose value is known now, or will be in device memory when the kernel runs.
struct Scalar {
    float value = 0;
    const float *on_device = nullptr;
    int device = kHost;

    bool is(float wanted) const { return !on_device && value == wanted; }
};

// D = alpha A B + beta C, with checked arguments. C and D are column-major, and an operand that
// must not be read is an empty view.
struct Gemm {
    Scalar alpha, beta;
    Matrix a, b, c, d;
    blasgpu_type compute_type = BLASGPU_TYPE_F32;

    int64_t m() const { return d.rows; }
    int64_t n() const { return d.cols; }
    int64_t k() const { return a.cols; }
    bool has_product() const { return !a.empty(); }
    bool reads_c() const { return !c.empty(); }
    bool has_host_operand() const {
        const auto on_host = [](const Matrix &x) { return !x.empty() && x.on_host(); };
        return on_host(a) || on_host(b) || on_host(c) || on_host(d);
    }
    // Whether the kernels must get a copy of an operand, or of a part of one.
    bool needs_copy(const Matrix &operand) const {
        const bool usable = !operand.on_host() && operand.type == compute_type && operand.plain();
        return !operand.empty() && !usable;
    }
    bool changes_nothing() const {
        return d.empty() || (!has_product() && beta.is(1) && same_elements(c, d));
    }
    // Whether writing D could destroy an input before it is read.
    bool output_overlaps_input() const {
        return may_overlap(d, a) || may_overlap(d, b) ||
               (may_overlap(d, c) && !same_elements(d, c));
    }
};

// Runs the product, and records the path taken in the context.
void run(Context &context, const Gemm &gemm, const Placement &placement);

} // namespace blasgpu
