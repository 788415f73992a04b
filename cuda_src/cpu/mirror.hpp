#pragma once

#include "base/matrix.hpp"

namespace blasgpu::cpu {

// As pipeline::Device::mirror describes it, but on host matrices of any strides and alignment.
// A large one is shared among at most this many threads.
void mirror(const Matrix &from, const Matrix &to, bool is_hermitian, int most_threads);

} // namespace blasgpu::cpu
