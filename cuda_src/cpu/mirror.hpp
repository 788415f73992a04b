#pragma once

#include "base/matrix.hpp"

namespace blasgpu::cpu {

// All columns of mirror_columns. A large matrix is shared among at most this many threads.
void mirror(const Matrix &from, const Matrix &to, bool is_hermitian, int most_threads);

} // namespace blasgpu::cpu
