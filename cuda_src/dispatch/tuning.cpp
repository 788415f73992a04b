#include "dispatch/tuning.hpp"

#include <algorithm>
#include <atomic>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/files.hpp"

namespace blasgpu {
namespace {

constexpr size_t kMostFileBytes = 1 << 20;

// A list that only grows needs no lock, which a fork could leave held.
struct Known {
    os::FileContents file;
    Tuning tuning;
    const Known *next;
};
std::atomic<const Known *> known_files{nullptr};
std::atomic<const char *> due_warning{nullptr};

std::string path_for(const std::string &setting) {
    if (setting == "none") return "";
    if (setting != "auto") return setting;
    const std::string folder = os::configuration_folder();
    return folder.empty() ? "" : folder + "/blasgpu/tuning.ini";
}

Tuning interpreted(const std::string &setting, const std::string &path,
                   const os::FileContents &file) {
    Tuning tuning{setting, path, ""};
    if (path.empty() || (file.is_missing && setting == "auto")) return tuning;
    try {
        if (!file.problem.empty()) reject(file.problem);
        tuning.sections = parse_tuning_file(file.bytes);
        tuning.is_in_use = true;
    } catch (const Error &error) {
        tuning.problem = concat("the tuning file ", path,
                                " is ignored, and the defaults are in use: ", error.what());
    }
    return tuning;
}

const Choices *find_section(const Settings &settings, const std::string &title) {
    const Sections &sections = settings.tuning->sections;
    const auto found = sections.find(section_key(title));
    return found == sections.end() ? nullptr : &found->second;
}

bool has_sections(const Settings &settings) {
    return settings.tuning && !settings.tuning->sections.empty();
}

} // namespace

const Tuning &Tuning::named_by(std::string_view text) {
    const std::string word = normalised(text);
    const std::string setting = word == "auto" || word == "none" ? word : std::string(text);
    const std::string path = path_for(setting);
    const os::FileContents file =
        path.empty() ? os::FileContents{} : os::read_file(path, kMostFileBytes);
    for (const Known *known = known_files; known; known = known->next)
        if (known->tuning.setting == setting && known->tuning.path == path &&
            known->file.bytes == file.bytes && known->file.problem == file.problem)
            return known->tuning;

    Known *added = new Known{file, interpreted(setting, path, file), known_files};
    while (!known_files.compare_exchange_weak(added->next, added)) {
    }
    if (!added->tuning.problem.empty()) due_warning = added->tuning.problem.c_str();
    return added->tuning;
}

int64_t Tuning::least_crossover(blasgpu_type type) const {
    int64_t least = Choices::kNever;
    for (const auto &[key, choices] : sections)
        if (const int64_t side = choices.crossover[tuned_type_index(type)].value_or(0))
            least = std::min(least, side);
    return least;
}

const char *take_tuning_warning() { return due_warning ? due_warning.exchange(nullptr) : nullptr; }

TunedGpu::TunedGpu(const Settings &settings, const cuda::DeviceProperties &gpu) {
    if (!has_sections(settings)) return;
    sections_[0] = find_section(settings, "device" + gpu.name);
    sections_[1] =
        find_section(settings, "architecture" + std::to_string(10 * gpu.capability_major +
                                                               gpu.capability_minor));
}

TunedGpu::TunedGpu(const Settings &settings, const opencl::Device &gpu) {
    if (has_sections(settings)) sections_[0] = find_section(settings, "opencl device" + gpu.name);
}

template <class Select>
auto TunedGpu::first_given(Select select) const {
    using Value = typename std::invoke_result_t<Select, const Choices &>::value_type;
    for (const Choices *section : sections_)
        if (section && select(*section)) return *select(*section);
    return Value{};
}

pipeline::Copying TunedGpu::copying() const {
    return {int(first_given([](const Choices &x) { return x.threads; })),
            first_given([](const Choices &x) { return x.chunk_bytes; })};
}

int64_t TunedGpu::crossover(blasgpu_type type) const {
    return first_given([&](const Choices &x) { return x.crossover[tuned_type_index(type)]; });
}

Weights TunedGpu::weights(blasgpu_type type, const GemmShape &shape) const {
    return first_given([&](const Choices &x) {
        return x.weights[tuned_type_index(type)][shape_kind_index(shape)];
    });
}

pipeline::Copying copying_for(const Settings &settings, const cuda::DeviceProperties &gpu) {
    pipeline::Copying copying = TunedGpu(settings, gpu).copying();
    if (settings.threads != Settings::kAnyThreads || !copying.most_threads)
        copying.most_threads = settings.most_threads();
    return copying;
}

} // namespace blasgpu
