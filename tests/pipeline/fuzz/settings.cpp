// Settings as text, by name and from the environment.
#include <algorithm>
#include <climits>
#include <cmath>
#include <optional>
#include <thread>
#include <vector>

#include "fuzz/fuzzer.hpp"

namespace fuzz {
namespace {

using std::string;

struct Setting {
    string name;
    std::vector<string> words;    // the default first
    uint64_t least = 1, most = 0; // of a number, if it takes any
    size_t meanings = 4;          // later words repeat them
};

const Setting kSettings[] = {
    {"backend", {"auto", "cuda", "opencl", "cpu"}},
    {"accuracy", {"standard", "strict", "fast"}},
    {"kernels", {"auto", "portable", "sm80", "sm86"}},
    {"memory_limit", {"none", "unlimited", "inf"}, 0, UINT64_MAX, 1},
    {"log", {"0", "1", "off", "on", "no", "yes", "false", "true"}, 1, 0, 2},
    {"device", {"auto"}, 0, INT_MAX},
    {"opencl_device", {"auto"}, 0, INT_MAX},
    {"threads", {"auto"}, 1, INT_MAX},
    {"openblas", {"auto", "bundled", "numpy"}}};

string upper_case(string text) {
    for (char &c : text) c = char(std::toupper(static_cast<unsigned char>(c)));
    return text;
}

string trimmed(string text) {
    text.erase(0, text.find_first_not_of(" \t\r\n"));
    return text.erase(text.find_last_not_of(" \t\r\n") + 1);
}

bool means(const string &text, const string &word) {
    return upper_case(trimmed(text)) == upper_case(word);
}

// For text in upper case. NaN if it is no size.
long double bytes_in(const string &text) {
    if (text.find_first_of("0123456789.") != 0 || text.find('X') != text.npos) return NAN;
    char *end;
    const long double number = std::strtold(text.c_str(), &end);
    if (end == text.c_str()) return NAN;
    string unit = end;
    unit.erase(0, unit.find_first_not_of(" \t\r\n\v\f"));
    unit.erase(unit.find_last_not_of(" \t\r\n\v\f") + 1);
    for (const string ending : {"", "B", "BYTES"}) {
        if (unit == ending) return number == std::floor(number) ? number : NAN;
        for (int power = 1; power <= 4; ++power)
            if (const string prefix(1, "KMGT"[power - 1]);
                unit == prefix + ending || unit == prefix + "I" + ending)
                return std::floor(number * (uint64_t(1) << 10 * power));
    }
    return NAN;
}

// What blasgpu_get_option then gives, if the text is legal.
std::optional<string> meaning(const Setting &setting, const string &given) {
    string text = upper_case(trimmed(given));
    if (text.size() > 1 && text[0] == text.back() && (text[0] == '"' || text[0] == '\''))
        text = trimmed(text.substr(1, text.size() - 2));
    if (text.empty()) return setting.words[0];
    for (size_t i = 0; i < setting.words.size(); ++i)
        if (means(text, setting.words[i])) return setting.words[i % setting.meanings];
    const bool is_count = text.find_first_not_of("0123456789") == text.npos;
    const long double number = is_count || setting.most == UINT64_MAX ? bytes_in(text) : NAN;
    if (!(number >= setting.least && number <= setting.most)) return std::nullopt;
    return number == UINT64_MAX ? "none" : std::to_string(uint64_t(number));
}

string draw_text(Fuzzer &fuzzer, string text) {
    if (fuzzer.one_in(3)) text = upper_case(text);
    if (fuzzer.one_in(10)) text = '"' + text + '"';
    if (fuzzer.one_in(3)) text = fuzzer.pick({" ", "\t", ""}) + text + fuzzer.pick({"  ", "\r\n"});
    if (!fuzzer.goes_wild()) return text;
    string odd = fuzzer.pick({"", "", "-", "+", ".5", "e9", "0x", "%s%n", "\xc4\xb0", "\xff\xfe",
                              "\xc2\xa0", "\x1b[2J", "k", "iB", "\"", "\\"});
    if (fuzzer.one_in(3))
        for (int count = fuzzer.pick({1, 5, 2000}); count > 0; --count)
            odd += char(fuzzer.between(1, 255));
    if (fuzzer.one_in(6)) odd = string(5000, fuzzer.pick({'0', '9', ' ', 'a'}));
    return fuzzer.one_in(4) ? odd : text.insert(fuzzer.below(int(text.size()) + 1), odd);
}

string draw_value(Fuzzer &fuzzer, const Setting &setting) {
    if (fuzzer.one_in(setting.most ? 4 : 1))
        return draw_text(fuzzer, setting.words[fuzzer.below(int(setting.words.size()))]);
    const string number = fuzzer.one_in(4)
                              ? fuzzer.pick({"2147483647", "2147483648", "16777215", "16777216",
                                             "18446744073709551615", "18446744073709551616"})
                              : std::to_string(fuzzer.number(fuzzer.below(100)));
    return draw_text(fuzzer,
                     number + fuzzer.pick({"", "", "", "K", "m", "G", "t", "GB", " MiB", ".5G"}));
}

string value_in(blasgpu_context *context, const Setting &setting) {
    const char *value = nullptr;
    CHECK(blasgpu_get_option(context, setting.name.c_str(), &value) == BLASGPU_SUCCESS);
    return value;
}

void set_by_name(Fuzzer &fuzzer, const Setting &setting, const string &text) {
    const string name = draw_text(fuzzer, setting.name), before = value_in(fuzzer.context, setting);
    const char *given_name = fuzzer.one_in(40) ? nullptr : name.c_str();
    const char *given_text = fuzzer.one_in(40) ? nullptr : text.c_str(), *value = nullptr;
    const bool is_named = given_name && means(name, setting.name);
    const std::optional<string> meant = meaning(setting, text);
    const bool is_set = JUDGE(succeed_if(is_named && given_text && meant), blasgpu_set_option,
                              fuzzer.context, given_name, given_text);
    CHECK(is_set || error_has(", but must "));
    CHECK(value_in(fuzzer.context, setting) == (is_set ? *meant : before));
    const bool has_room = !fuzzer.one_in(20);
    CHECK(JUDGE(succeed_if(is_named && has_room), blasgpu_get_option, fuzzer.context, given_name,
                has_room ? &value : nullptr) == (value != nullptr));
}

void set_by_variable(Fuzzer &fuzzer, const Setting &setting, const string &text) {
    const string variable = "BLASGPU_" + upper_case(setting.name);
    const std::optional<string> meant = meaning(setting, text);
    setenv(variable.c_str(), text.c_str(), 1);
    blasgpu_context *context = nullptr;
    if (JUDGE(succeed_if(meant.has_value()), blasgpu_context_create, &context))
        CHECK(value_in(context, setting) == *meant);
    else
        CHECK(!context && error_has(variable.c_str()) && error_has(", but must be "));
    JUDGE(Must::kSucceed, blasgpu_context_destroy, context);

    // A new thread's default context reads it too, and tries again once it is mended.
    if (fuzzer.one_in(10))
        std::thread([&] {
            JUDGE(succeed_if(meant.has_value()), blasgpu_set_gpu_only, nullptr, 0);
            CHECK(*blasgpu_last_kernel(nullptr) == 0);
            unsetenv(variable.c_str());
            CHECK(value_in(nullptr, setting) == meant.value_or(setting.words[0]));
        }).join();
    unsetenv(variable.c_str());
}

} // namespace

void call_settings(Fuzzer &fuzzer) {
    const Setting &setting = kSettings[fuzzer.below(int(std::size(kSettings)))];
    const string text = draw_value(fuzzer, setting);
    trying += setting.name + " as \"" + text.substr(0, 200) + "\"";
    (fuzzer.one_in(3) ? set_by_variable : set_by_name)(fuzzer, setting, text);
}

} // namespace fuzz
