#pragma once

#include "base/matrix.hpp"

namespace blasgpu {

constexpr int64_t kMirrorTileSide = 32;

// As pipeline::Device::mirror describes it, but on host matrices of any strides and alignment. It
// fills the columns of `to` from `first`, at which a tile starts, to before `end`.
void mirror_columns(const Matrix &from, const Matrix &to, bool is_hermitian, int64_t first,
                    int64_t end);

} // namespace blasgpu
