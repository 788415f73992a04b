// A scalar as a kernel gets it: by value, or in device memory.
#pragma once

#include "base/problems/gemm.hpp"
#include "cuda/kernels/numbers.cuh"

namespace blasgpu::cuda {

template <class T>
class Factor {
public:
    explicit Factor(const Scalar &scalar)
        : value_(number<T>(scalar.re, scalar.im)), on_device_(scalar.on_device),
          conjugated_(scalar.conjugated), is_real_(!is_complex(scalar.type)) {}

    __device__ T get() const {
        if (!on_device_) return value_;
        if constexpr (kIsComplex<T>) {
            const auto *parts = static_cast<const decltype(T::x) *>(on_device_);
            if (is_real_) return {parts[0], 0};
            return {parts[0], conjugated_ ? -parts[1] : parts[1]};
        } else {
            return *static_cast<const T *>(on_device_);
        }
    }

private:
    T value_;
    const void *on_device_;
    bool conjugated_, is_real_;
};

} // namespace blasgpu::cuda
