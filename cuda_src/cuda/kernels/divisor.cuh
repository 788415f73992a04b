#pragma once

#include <algorithm>

#include "base/arithmetic.hpp"

namespace blasgpu::cuda {

// Divides numbers below 2^31 by multiplying, which a GPU does many times faster.
class Divisor {
public:
    explicit Divisor(unsigned value = 1)
        : value_(value), shift_(value > 1 ? 32 - __builtin_clz(value - 1) : 0),
          factor_(ceil_div(int64_t(1) << (31 + shift_), std::max(value, 1u))) {}

    __host__ __device__ unsigned value() const { return value_; }
    __device__ unsigned quotient(unsigned x) const { return __umulhi(2 * x, factor_) >> shift_; }
    __device__ unsigned remainder(unsigned x) const { return x - quotient(x) * value_; }

private:
    unsigned value_, shift_, factor_;
};

} // namespace blasgpu::cuda
