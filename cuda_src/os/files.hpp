// The user's own files.
#pragma once

#include <string>

namespace blasgpu::os {

// Where programs keep this user's settings, or "" if there is no such place.
std::string configuration_folder();

struct FileContents {
    std::string bytes;
    std::string problem; // why there are none, or ""
    bool is_missing = false;
};

FileContents read_file(const std::string &path, size_t most_bytes);

} // namespace blasgpu::os
