#pragma once

#include <cstdint>

namespace blasgpu {

constexpr int64_t ceil_div(int64_t value, int64_t unit) { return (value + unit - 1) / unit; }
constexpr int64_t round_up(int64_t value, int64_t unit) { return ceil_div(value, unit) * unit; }

// The exponent of the largest power of two that is at most `value`, or 0.
constexpr int floor_log2(int64_t value) { return value > 1 ? 63 - __builtin_clzll(value) : 0; }
constexpr int ceil_log2(int64_t value) { return value > 1 ? floor_log2(value - 1) + 1 : 0; }

} // namespace blasgpu
