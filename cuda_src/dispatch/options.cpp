#include "dispatch/options.hpp"

#include <climits>
#include <cstdlib>

#include "base/error.hpp"
#include "base/text.hpp"
#include "dispatch/tuning_file.hpp"

namespace blasgpu {
namespace {

// In the order of the values that they stand for, which for a switch alternate.
constexpr const char *kAccuracies[] = {"standard", "strict", "fast"};
constexpr const char *kKernels[] = {"auto", "portable", "sm80", "sm86"};
constexpr const char *kOpenBlasCopies[] = {"auto", "bundled", "numpy"};
constexpr const char *kSwitch[] = {"0", "1", "off", "on", "no", "yes", "false", "true"};

template <auto Field, const auto &Words>
bool parse_word(Settings &settings, std::string_view text) {
    for (size_t i = 0; i < std::size(Words); ++i) {
        if (text != Words[i]) continue;
        using Value = std::decay_t<decltype(settings.*Field)>;
        settings.*Field = static_cast<Value>(std::is_same_v<Value, bool> ? i % 2 : i);
        return true;
    }
    return false;
}

template <auto Field, const auto &Words>
std::string show_word(const Settings &settings) {
    return Words[static_cast<size_t>(settings.*Field)];
}

bool parse_memory_limit(Settings &settings, std::string_view text) {
    const bool is_unlimited = text == "none" || text == "unlimited" || text == "inf";
    const auto bytes = is_unlimited ? Settings::kNoLimit : parse_bytes(text);
    if (bytes) settings.memory_limit = *bytes;
    return bytes.has_value();
}

std::string show_memory_limit(const Settings &settings) {
    if (settings.memory_limit == Settings::kNoLimit) return "none";
    return std::to_string(settings.memory_limit);
}

// For a setting that is "auto", stored as -1, or a number from `Least`.
template <int Settings::*Field, size_t Least>
bool parse_number(Settings &settings, std::string_view text) {
    const auto number = parse_count(text);
    if (text != "auto" && !(number && *number >= Least && *number <= INT_MAX)) return false;
    settings.*Field = number ? static_cast<int>(*number) : -1;
    return true;
}

template <int Settings::*Field>
std::string show_number(const Settings &settings) {
    return settings.*Field < 0 ? "auto" : std::to_string(settings.*Field);
}

bool parse_tuning(Settings &settings, std::string_view text) {
    settings.tuning = &tuning_named_by(text);
    return true;
}

std::string show_tuning(const Settings &settings) {
    return settings.tuning ? settings.tuning->setting : "auto";
}

struct Option {
    const char *name;
    const char *variable;
    const char *valid_values;
    bool (*parse)(Settings &, std::string_view);
    std::string (*show)(const Settings &);
    bool keeps_case = false;

    // `label` is the name under which the user gave the value.
    void assign(Settings &settings, std::string_view value, const char *label) const {
        const std::string text =
            keeps_case ? std::string(unquoted(value)) : normalised(unquoted(value));
        if (!parse(settings, text.empty() ? show(Settings{}) : text))
            reject(label, " is ", quoted(value), ", but must be ", valid_values);
    }
};

template <auto Field, const auto &Words>
constexpr Option word_option(const char *name, const char *variable, const char *valid_values) {
    return {name, variable, valid_values, parse_word<Field, Words>, show_word<Field, Words>};
}

constexpr Option kOptions[] = {
    word_option<&Settings::backend, kBackendNames>("backend", "BLASGPU_BACKEND",
                                                   "auto, cuda, opencl or cpu"),
    word_option<&Settings::accuracy, kAccuracies>("accuracy", "BLASGPU_ACCURACY",
                                                  "standard, strict or fast"),
    word_option<&Settings::kernels, kKernels>("kernels", "BLASGPU_KERNELS",
                                              "auto, portable, sm80 or sm86"),
    {"memory_limit", "BLASGPU_MEMORY_LIMIT",
     "none, a whole number of bytes, or a size such as 256M, 1.5G or 2 GiB", parse_memory_limit,
     show_memory_limit},
    word_option<&Settings::log, kSwitch>("log", "BLASGPU_LOG",
                                         "0, off, no or false, or 1, on, yes or true"),
    {"device", "BLASGPU_DEVICE", "auto, or the index of a GPU", parse_number<&Settings::device, 0>,
     show_number<&Settings::device>},
    {"opencl_device", "BLASGPU_OPENCL_DEVICE", "auto, or the index of an OpenCL device",
     parse_number<&Settings::opencl_device, 0>, show_number<&Settings::opencl_device>},
    {"threads", "BLASGPU_THREADS", "auto, or a whole number from 1",
     parse_number<&Settings::threads, 1>, show_number<&Settings::threads>},
    word_option<&Settings::openblas, kOpenBlasCopies>("openblas", "BLASGPU_OPENBLAS",
                                                      "auto, bundled or numpy"),
    {"tuning", "BLASGPU_TUNING", "auto, none or a file's path", parse_tuning, show_tuning, true},
};

const Option &find_option(std::string_view name) {
    const std::string wanted = normalised(name);
    for (const Option &option : kOptions)
        if (wanted == option.name) return option;
    std::string names;
    for (const Option &option : kOptions) names += concat(names.empty() ? "" : ", ", option.name);
    reject("the setting's name is ", quoted(name), ", but must be one of ", names);
}

} // namespace

Settings settings_from_environment() {
    Settings settings;
    for (const Option &option : kOptions)
        if (const char *value = std::getenv(option.variable))
            option.assign(settings, value, option.variable);
    if (!settings.tuning) set_option(settings, "tuning", "auto");
    return settings;
}

void set_option(Settings &settings, std::string_view name, std::string_view value) {
    const Option &option = find_option(name);
    option.assign(settings, value, option.name);
}

std::string get_option(const Settings &settings, std::string_view name) {
    return find_option(name).show(settings);
}

} // namespace blasgpu
