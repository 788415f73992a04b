// What a tuning file holds. docs/tuning.md gives its format, which must keep opening.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/problems/gemm.hpp"
#include "cuda/plan/kernel_table.hpp"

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

// Factors on the kernels' estimated times.
struct Weights {
    std::map<const cuda::Kernel *, double> listed;

    double of(const cuda::Kernel &kernel) const {
        const auto found = listed.find(&kernel);
        return found == listed.end() ? 1 : found->second;
    }
};

// One section. A choice is empty if the section leaves it out, and zero if it says "default".
struct Choices {
    static constexpr int64_t kNever = INT64_MAX;

    std::optional<int64_t> threads, chunk_bytes;
    std::optional<int64_t> crossover[kTunedTypeCount];
    std::optional<Weights> weights[kTunedTypeCount][std::size(kShapeKinds)];
};

// By section_key of their titles.
using Sections = std::map<std::string, Choices>;

// A title without what does not count in it.
std::string section_key(std::string_view title);

// Fails with the cause.
Sections parse_tuning_file(std::string_view bytes);

} // namespace blasgpu
