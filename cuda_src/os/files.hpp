// The small text files in which the kernel describes the machine.
#pragma once

#include <array>
#include <cstdio>

namespace blasgpu::os {

// The whole numbers that a file starts with. Each that is missing is 0.
inline std::array<long, 2> leading_numbers(const char *path) {
    std::array<long, 2> numbers{};
    if (std::FILE *file = std::fopen(path, "re")) {
        if (std::fscanf(file, "%ld %ld", &numbers[0], &numbers[1]) < 1) numbers = {};
        std::fclose(file);
    }
    return numbers;
}

} // namespace blasgpu::os
