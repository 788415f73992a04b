// All that a plan knows of a GPU.
#pragma once

#include <cstddef>
#include <string>

namespace blasgpu::cuda {

struct DeviceProperties {
    std::string name;
    size_t memory_bytes;
    int capability_major;
    int capability_minor;
    int multiprocessors;
    double link_rate;             // in bytes a second, one way
    int shared_bytes = 227 << 10; // the most that a block can have
    bool is_pretended = false;    // a newer GPU acts as this one

    int architecture() const { return 10 * capability_major + capability_minor; }
    // The mma.sync and cp.async of compute capability 8.0.
    bool has_mma() const { return architecture() >= 80; }
    // sm_90a code runs on compute capability 9.0 and on no later one.
    bool is_hopper() const { return architecture() == 90; }
};

} // namespace blasgpu::cuda
