#pragma once

#include <memory>

#include "base/convert.hpp"
#include "base/problems/gemm.hpp"

namespace blasgpu {

// Host memory for one block of an operand in another type, if that is needed.
class BlockBuffer {
public:
    BlockBuffer(bool needed, int64_t elements, blasgpu_type type)
        : bytes_(needed ? new char[elements * size_of(type)] : nullptr), type_(type) {}

    Matrix place_for(const Matrix &block) const {
        return bytes_ ? block.dense_at(bytes_.get(), type_, kHost) : block;
    }
    Matrix usable(const Matrix &block) const {
        if (bytes_) convert({block, place_for(block)});
        return place_for(block);
    }

private:
    std::unique_ptr<char[]> bytes_;
    blasgpu_type type_;
};

// A product on host arrays, with its own copy of a bias that writing D would destroy.
class WithSafeBias : public Gemm {
public:
    explicit WithSafeBias(const Gemm &given)
        : WithSafeBias(given, given.epilogue.values(given.d)) {}

private:
    WithSafeBias(const Gemm &given, const Matrix &bias)
        : Gemm(given), copy_(!bias.empty() && may_overlap(bias, given.d), bias.rows, bias.type) {
        epilogue.bias = copy_.usable(bias).data;
    }

    const BlockBuffer copy_;
};

} // namespace blasgpu
