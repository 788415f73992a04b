// The text of a tuning file. docs/tuning.md gives its format, which must keep opening.
#pragma once

#include "base/tuning.hpp"

namespace blasgpu {

// Fails with the cause.
Sections parse_tuning_file(std::string_view bytes);

} // namespace blasgpu
