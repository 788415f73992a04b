#pragma once

#include "array/map.hpp"

namespace blasgpu::cpu {

// Returns the name of its method.
const char *elementwise(const Elementwise &problem);

} // namespace blasgpu::cpu
