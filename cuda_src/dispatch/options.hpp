// The settings as text: by name, and from the environment.
#pragma once

#include <string>
#include <string_view>

#include "base/settings.hpp"

namespace blasgpu {

// In the order of blasgpu_backend.
constexpr const char *kBackendNames[] = {"auto", "cuda", "opencl", "cpu"};

Settings settings_from_environment();
void set_option(Settings &settings, std::string_view name, std::string_view value);
std::string get_option(const Settings &settings, std::string_view name);

} // namespace blasgpu
