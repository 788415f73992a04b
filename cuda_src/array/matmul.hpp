// A product of stacks of matrices, and its folding into as few strided batches as can be.
#pragma once

#include "array/axes.hpp"
#include "base/problems/gemm.hpp"

namespace blasgpu {

// The last two axes of each view hold its matrices. An operand that must not be read is absent.
struct Matmul {
    View out, a, b, c;
    Scalar alpha, beta;
    blasgpu_type compute_type;
    Epilogue epilogue;
};

// Strided batches that differ only in where their operands start.
class Batches {
public:
    explicit Batches(const Matmul &problem);

    int64_t count() const { return others_.elements(); }
    Gemm operator[](int64_t index) const;
    // Whether writing one of them could change the inputs of another.
    bool interfere() const;

private:
    Gemm first_; // whose output may be row-major
    Axes others_;
};

} // namespace blasgpu
