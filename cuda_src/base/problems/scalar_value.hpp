#pragma once

#include "base/elements.hpp"
#include "base/problems/gemm.hpp"

namespace blasgpu {

// Of a scalar that is known on the host.
template <class T>
T value_of(const Scalar &scalar) {
    if constexpr (kIsComplex<T>)
        return converted<T>(Complex<double>{scalar.re, scalar.im});
    else
        return T(scalar.re);
}

} // namespace blasgpu
