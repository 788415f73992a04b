// The choices that `pyblasgpu tune` has measured on this machine.
#pragma once

#include "base/settings.hpp"
#include "cuda/runtime/devices.hpp"
#include "dispatch/tuning_format.hpp"
#include "opencl/devices.hpp"
#include "pipeline/device.hpp"

namespace blasgpu {

// A file as it was read. It never changes or goes away, so its address stands for its contents.
struct Tuning {
    // Reads the file for a value of the tuning setting.
    static const Tuning &named_by(std::string_view setting);

    // Of any GPU in the file, or Choices::kNever.
    int64_t least_crossover(blasgpu_type type) const;

    std::string setting, path, problem;
    bool is_in_use = false;
    Sections sections{};
};

// See blasgpu_take_tuning_warning.
const char *take_tuning_warning();

// Each choice comes from the device's section, or else its architecture's, or else is zero.
class TunedGpu {
public:
    TunedGpu(const Settings &settings, const cuda::DeviceProperties &gpu);
    TunedGpu(const Settings &settings, const opencl::Device &gpu);

    pipeline::Copying copying() const;
    int64_t crossover(blasgpu_type type) const;
    Weights weights(blasgpu_type type, const GemmShape &shape) const;

private:
    template <class Select>
    auto first_given(Select select) const;

    const Choices *sections_[2] = {};
};

// The threads setting comes before the file.
pipeline::Copying copying_for(const Settings &settings, const cuda::DeviceProperties &gpu);

} // namespace blasgpu
