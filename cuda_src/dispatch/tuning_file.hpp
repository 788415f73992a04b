// Finds the tuning file, and keeps what it has read.
#pragma once

#include "base/tuning.hpp"

namespace blasgpu {

// For a value of the tuning setting.
const Tuning &tuning_named_by(std::string_view setting);

// See blasgpu_take_tuning_warning.
const char *take_tuning_warning();

} // namespace blasgpu
