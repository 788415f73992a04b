#pragma once

#include "base/problems/request.hpp"

namespace blasgpu {

// Checks a call against its row of the routine table, and builds its views. A pointer need be valid
// only if the routine touches what it points to.
Operation operation_of(const Routine &routine, const Arguments &arguments);

} // namespace blasgpu
