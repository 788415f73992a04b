#include "support/elements.hpp"

#include <algorithm>
#include <cmath>

namespace {

// Calls `use` with a variable of the type. A half is its bits.
template <class Use>
void with_variable(blasgpu_type type, Use use) {
    if (type == BLASGPU_TYPE_F32) return use(0.0f);
    if (type == BLASGPU_TYPE_F64) return use(0.0);
    if (type == BLASGPU_TYPE_I8) return use(int8_t(0));
    if (type == BLASGPU_TYPE_U8) return use(uint8_t(0));
    if (type == BLASGPU_TYPE_I16) return use(int16_t(0));
    if (type == BLASGPU_TYPE_I32) return use(int32_t(0));
    if (type == BLASGPU_TYPE_U32) return use(uint32_t(0));
    if (type == BLASGPU_TYPE_I64) return use(int64_t(0));
    if (type == BLASGPU_TYPE_U64) return use(uint64_t(0));
    use(uint16_t(0));
}

double half_value(int bits) {
    const int exponent = bits / 1024 % 32, fraction = bits % 1024;
    const double sign = bits >= 0x8000 ? -1 : 1;
    if (exponent == 31) return fraction ? NAN : sign * INFINITY;
    return sign * std::ldexp((exponent > 0) + fraction / 1024.0, std::max(exponent, 1) - 15);
}

int half_bits(double value) {
    if (value == 0) return 0;
    int exponent = 0;
    const double fraction = std::frexp(std::abs(value), &exponent);
    return (value < 0 ? 0x8000 : 0) + (exponent + 14) * 1024 + int(fraction * 2048) - 1024;
}

} // namespace

int64_t width_of(blasgpu_type type) {
    int64_t width = 0;
    with_variable(type, [&](auto variable) { width = sizeof variable; });
    return width;
}

double Elements::get(int64_t row, int64_t col) const {
    double value = 0;
    with_variable(type, [&](auto variable) {
        std::memcpy(&variable, at(row, col), sizeof variable);
        value = double(variable);
    });
    return type == BLASGPU_TYPE_F16 ? half_value(int(value)) : value;
}

void Elements::set(int64_t row, int64_t col, double value) const {
    if (type == BLASGPU_TYPE_F16) value = half_bits(value);
    with_variable(type, [&](auto variable) {
        variable = decltype(variable)(value);
        std::memcpy(at(row, col), &variable, sizeof variable);
    });
}

int64_t Elements::bytes_before() const {
    if (rows == 0 || cols == 0) return 0;
    return -width_of(type) *
           ((rows - 1) * std::min<int64_t>(down, 0) + (cols - 1) * std::min<int64_t>(along, 0));
}

int64_t Elements::bytes_spanned() const {
    if (rows == 0 || cols == 0) return 0;
    return width_of(type) * ((rows - 1) * std::abs(down) + (cols - 1) * std::abs(along) + 1);
}
