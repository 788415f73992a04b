#pragma once

#include "base/problems/request.hpp"
#include "base/settings.hpp"

namespace blasgpu::cpu {

// Runs a routine on host operands of which none overwrites an input. Returns the method's name.
const char *perform(const Request &request, const Settings &settings);

} // namespace blasgpu::cpu
