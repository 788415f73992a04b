// Stand-ins for the kernels on views. Like a launch, each keeps what it needs of the problem.
#pragma once

#include <functional>

#include "array/map.hpp"
#include "array/problem.hpp"

namespace simulated {

std::function<void()> kernel_for(blasgpu::Map problem);
std::function<void()> kernel_for(blasgpu::ArrayProblem problem);

} // namespace simulated
