// The verbs on host arrays, of which no input would be overwritten.
#pragma once

#include "array/problem.hpp"

namespace blasgpu::cpu {

void run(const Reduction &problem);
void run(const Scan &problem);
void run(const Sort &problem);
void run(const Search &problem);
void run(const Indexed &problem);
void run(const Find &problem);
void run(const Series &problem);

} // namespace blasgpu::cpu
