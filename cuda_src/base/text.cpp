#include "base/text.hpp"

#include <charconv>
#include <cmath>
#include <cstdint>
#include <sstream>

namespace blasgpu {

std::string_view trimmed(std::string_view text) {
    constexpr const char *spaces = " \t\r\n";
    const size_t first = text.find_first_not_of(spaces);
    return first == text.npos ? "" : text.substr(first, text.find_last_not_of(spaces) - first + 1);
}

std::string_view unquoted(std::string_view text) {
    text = trimmed(text);
    const bool is_quoted =
        text.size() > 1 && text.find_first_of("\"'") == 0 && text.back() == text[0];
    return is_quoted ? trimmed(text.substr(1, text.size() - 2)) : text;
}

std::string normalised(std::string_view text) {
    std::string result(trimmed(text));
    for (char &letter : result)
        if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    return result;
}

std::string quoted(std::string_view text) {
    constexpr size_t most_bytes = 60;
    constexpr const char *digits = "0123456789abcdef";
    std::string result = "\"";
    for (const unsigned char byte : text.substr(0, most_bytes))
        if (byte >= ' ' && byte <= '~')
            result += char(byte);
        else
            result += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
    return result + (text.size() > most_bytes ? "...\"" : "\"");
}

std::optional<size_t> parse_count(std::string_view text) {
    size_t count = 0;
    const char *end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, count);
    if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
    return count;
}

std::optional<size_t> parse_bytes(std::string_view text) {
    if (text.find_first_of("0123456789.") != 0) return std::nullopt;
    std::istringstream stream{std::string(text)};
    stream.imbue(std::locale::classic());
    stream.exceptions(std::ios::badbit); // or a lack of memory would pass for a bad value
    long double number = 0;              // holds every size_t
    std::string unit, rest;
    if (!(stream >> number) || stream >> unit >> rest) return std::nullopt;

    const size_t prefix = std::string_view("kmgt").find(unit[0]);
    if (prefix != unit.npos) {
        number = std::floor(std::ldexp(number, 10 * int(prefix + 1)));
        unit.erase(0, unit[1] == 'i' ? 2 : 1);
    }
    // A fraction of a byte has probably lost its unit.
    const bool is_whole = number == std::floor(number) && number <= SIZE_MAX;
    if (!is_whole || !(unit.empty() || unit == "b" || unit == "bytes")) return std::nullopt;
    return size_t(number);
}

} // namespace blasgpu
