// Reading what users type. None of it depends on the host program's locale.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace blasgpu {

std::string_view trimmed(std::string_view text);
// Trimmed, and without a pair of quotes around it, which files of variables often pass on.
std::string_view unquoted(std::string_view text);
// Trimmed, and in lower case.
std::string normalised(std::string_view text);
// Short and in plain ASCII, so that the rest of a message survives, and any host can decode it.
std::string quoted(std::string_view text);

std::optional<size_t> parse_count(std::string_view text);
// In lower case, such as "4096", "2e9", "1.5g", "2gb" or "2 gib". Every unit is a power of 1024.
std::optional<size_t> parse_bytes(std::string_view text);

} // namespace blasgpu
