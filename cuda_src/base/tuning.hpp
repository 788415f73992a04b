// What `pyblasgpu tune` has measured on this machine, as plain data.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/gemm_shape.hpp"
#include "blasgpu.h"

namespace blasgpu {

// FP16 and BF16 share their kernels' constants, and their tuning.
constexpr const char *kTunedTypeNames[] = {"s", "d", "c", "z", "h"};
constexpr blasgpu_type kTunedTypes[] = {BLASGPU_TYPE_F32, BLASGPU_TYPE_F64,
                                        BLASGPU_TYPE_COMPLEX_F32, BLASGPU_TYPE_COMPLEX_F64,
                                        BLASGPU_TYPE_F16};
constexpr size_t kTunedTypeCount = std::size(kTunedTypes);
size_t tuned_type_index(blasgpu_type compute_type);

constexpr const char *kShapeKinds[] = {"batch", "deep",  "thin",   "shallow",
                                       "brief", "small", "medium", "large"};
size_t shape_kind_index(const GemmShape &shape);

// Factors on the kernels' estimated times, by their names.
struct Weights {
    std::map<std::string_view, double, std::less<>> listed;

    double of(const char *kernel) const {
        const auto found = listed.find(kernel);
        return found == listed.end() ? 1 : found->second;
    }
};

// One section. A choice is empty if the section leaves it out, and zero if it says "default".
struct TunedSection {
    static constexpr int64_t kNever = INT64_MAX;

    std::optional<int64_t> threads, chunk_bytes;
    std::optional<int64_t> crossover[kTunedTypeCount];
    std::optional<Weights> weights[kTunedTypeCount][std::size(kShapeKinds)];
};

// By section_key of their titles.
using Sections = std::map<std::string, TunedSection>;

// A title without what does not count in it.
std::string section_key(std::string_view title);

// A file as it was read. It never changes or goes away, so its address stands for its contents.
struct Tuning {
    // Of any GPU in the file, or TunedSection::kNever.
    int64_t least_crossover(blasgpu_type type) const;

    std::string setting, path, problem;
    bool is_in_use = false;
    Sections sections{};
};

// Each choice comes from the device's section, or else its architecture's, or else is zero.
class TunedGpu {
public:
    // `kind` begins the title of the device's section. An architecture is a number such as 90.
    TunedGpu(const Tuning *tuning, const char *kind, const std::string &name,
             std::optional<int> architecture = {});

    int threads() const;
    int64_t chunk_bytes() const;
    int64_t crossover(blasgpu_type type) const;
    const Weights *weights(blasgpu_type type, const GemmShape &shape) const;

private:
    template <class Select>
    int64_t first_given(Select select) const;

    const TunedSection *sections_[2] = {};
};

} // namespace blasgpu
