// Copying and converting host arrays, at the speed of memory.
#pragma once

#include "base/matrix.hpp"

namespace blasgpu {

// Streaming stores bypass the caches. They spare reading the target first, and suit data that this
// core will not touch again soon.
enum class Stores { kCached, kStreaming };

// Either side may have any strides and alignment. The target is complex or bool if the source is
// complex. It never applies `conjugated`.
void convert(const Copy &copy, Stores stores = Stores::kCached);

// The part of a column-major view that may be touched: (i, j) if first <= i - slope j < end.
struct Mask {
    int64_t slope = 0, first = 0, end = 0;

    explicit operator bool() const { return slope != 0; } // or else it hides nothing
    Mask from(int64_t row, int64_t col) const {
        return {slope, first + slope * col - row, end + slope * col - row};
    }
};

void convert(const Matrix &from, const Matrix &to, const Mask &mask,
             Stores stores = Stores::kCached);

} // namespace blasgpu
