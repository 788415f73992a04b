#pragma once

#include "array/reduction.hpp"

namespace blasgpu::cpu {

// On host arrays, of which no input would be overwritten.
void reduce(const Reduction &problem);

} // namespace blasgpu::cpu
