#pragma once

#include <cstdint>

namespace blasgpu {

// `count` products of an m x k and a k x n matrix.
struct GemmShape {
    int64_t m, n, k;
    int64_t count = 1;
};

} // namespace blasgpu
