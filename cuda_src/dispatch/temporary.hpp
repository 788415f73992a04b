// Memory from the pool for the length of one call.
#pragma once

#include <optional>

#include "base/problems/gemm.hpp"
#include "cuda/backend.hpp"
#include "cuda/runtime/pool.hpp"

namespace blasgpu {

class Temporary {
public:
    Temporary(cuda::Backend &gpu, const Settings &settings, int device)
        : gpu_(gpu), settings_(settings), device_(device) {}
    ~Temporary();
    Temporary(const Temporary &) = delete;

    // Only one of these may be called, and only once.
    void *allocate(size_t bytes);
    // `from` says where the source is.
    void *copy(const void *source, int from, size_t bytes);
    // Points a scalar at a copy, if writing the output could change it before it is last read.
    void protect(Scalar &scalar, const Matrix &output) {
        const Matrix value{const_cast<void *>(scalar.on_device), scalar.type, 1, 1};
        if (scalar.on_device && !output.empty() && may_overlap(value, output))
            scalar.on_device = copy(value.data, device_, value.bytes());
    }

private:
    cuda::Backend &gpu_;
    const Settings &settings_;
    const int device_;
    std::optional<cuda::Block> block_;
};

} // namespace blasgpu
