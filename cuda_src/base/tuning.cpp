#include "base/tuning.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace blasgpu {

size_t tuned_type_index(blasgpu_type compute_type) {
    return std::find(kTunedTypes, kTunedTypes + kTunedTypeCount - 1, compute_type) - kTunedTypes;
}

size_t shape_kind_index(const GemmShape &shape) {
    const double result = double(shape.m) * double(shape.n);
    const bool is_of_kind[std::size(kShapeKinds)] = {shape.count > 1,
                                                     shape.k / 4 >= std::max(shape.m, shape.n),
                                                     std::min(shape.m, shape.n) < 128,
                                                     shape.k < 256,
                                                     result * double(shape.k) <= 1 << 26,
                                                     result < 1 << 19,
                                                     result < 1 << 22,
                                                     true};
    return std::find(std::begin(is_of_kind), std::end(is_of_kind), true) - is_of_kind;
}

std::string section_key(std::string_view title) {
    std::string key;
    for (const char letter : normalised(title))
        if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) key += letter;
    return key;
}

int64_t Tuning::least_crossover(blasgpu_type type) const {
    int64_t least = TunedSection::kNever;
    for (const auto &[key, choices] : sections)
        if (const int64_t side = choices.crossover[tuned_type_index(type)].value_or(0))
            least = std::min(least, side);
    return least;
}

TunedGpu::TunedGpu(const Tuning *tuning, const char *kind, const std::string &name,
                   std::optional<int> architecture) {
    if (!tuning || tuning->sections.empty()) return;
    const auto section = [&](const std::string &title) {
        const auto found = tuning->sections.find(section_key(title));
        return found == tuning->sections.end() ? nullptr : &found->second;
    };
    sections_[0] = section(kind + name);
    if (architecture) sections_[1] = section("architecture" + std::to_string(*architecture));
}

template <class Select>
int64_t TunedGpu::first_given(Select select) const {
    for (const TunedSection *section : sections_)
        if (section && select(*section)) return *select(*section);
    return 0;
}

int TunedGpu::threads() const {
    return int(first_given([](const TunedSection &x) { return x.threads; }));
}

int64_t TunedGpu::chunk_bytes() const {
    return first_given([](const TunedSection &x) { return x.chunk_bytes; });
}

int64_t TunedGpu::crossover(blasgpu_type type) const {
    return first_given([&](const TunedSection &x) { return x.crossover[tuned_type_index(type)]; });
}

const Weights *TunedGpu::weights(blasgpu_type type, const GemmShape &shape) const {
    for (const TunedSection *section : sections_)
        if (section)
            if (const auto &given =
                    section->weights[tuned_type_index(type)][shape_kind_index(shape)])
                return &*given;
    return nullptr;
}

} // namespace blasgpu
