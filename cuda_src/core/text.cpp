#include "core/text.hpp"

#include <charconv>
#include <cstdint>

namespace blasgpu {

std::string_view trimmed(std::string_view text) {
    constexpr const char *spaces = " \t\r\n";
    const size_t first = text.find_first_not_of(spaces);
    return first == text.npos ? "" : text.substr(first, text.find_last_not_of(spaces) - first + 1);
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
    const size_t suffix = text.empty() ? text.npos : std::string_view("kmgt").find(text.back());
    const size_t shift = suffix == text.npos ? 0 : 10 * (suffix + 1);
    const auto count = parse_count(text.substr(0, text.size() - (shift != 0)));
    if (!count || *count > SIZE_MAX >> shift) return std::nullopt;
    return *count << shift;
}

} // namespace blasgpu
