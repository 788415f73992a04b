// The operations that make a rotation, for the host and for a kernel.
#pragma once

#include "base/problems/operation.hpp"
#include "base/problems/rotations.hpp"

namespace blasgpu {

// T is a real type or a Complex.
template <class T>
struct RotationMaker {
    explicit RotationMaker(const Operation &operation)
        : is_scaled(operation.kind == Kind::kMakeScaledRotation), y1(operation.alpha),
          a(static_cast<T *>(operation.a.matrix.data)),
          b(static_cast<T *>(operation.b.matrix.data)),
          c(static_cast<T *>(operation.c.matrix.data)), d(operation.d.matrix.data) {}

    BLASGPU_HOST_DEVICE void operator()() const {
        if constexpr (std::is_floating_point_v<T>) {
            const T y = y1.on_device ? *static_cast<const T *>(y1.on_device) : T(y1.re);
            if (is_scaled) return make_scaled_rotation(*a, *b, *static_cast<T *>(d), y, c);
            make_rotation(*a, *b, *static_cast<T *>(d), *c);
        } else {
            make_rotation(*a, *b, *static_cast<decltype(T::re) *>(d), *c);
        }
    }

    bool is_scaled;
    Scalar y1;
    T *a, *b, *c;
    void *d;
};

} // namespace blasgpu
