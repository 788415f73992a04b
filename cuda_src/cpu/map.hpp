#pragma once

#include "array/map.hpp"

namespace blasgpu::cpu {

// On host arrays, of which no input would be overwritten.
void map(const Map &problem);

} // namespace blasgpu::cpu
