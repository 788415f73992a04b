#include "dispatch/tuning_file.hpp"

#include <atomic>

#include "base/error.hpp"
#include "base/text.hpp"
#include "dispatch/tuning_format.hpp"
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

} // namespace

const Tuning &tuning_named_by(std::string_view text) {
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

const char *take_tuning_warning() { return due_warning ? due_warning.exchange(nullptr) : nullptr; }

} // namespace blasgpu
