#include "support/elements.hpp"

#include <algorithm>
#include <cmath>

#include "support/check.hpp"

namespace {

// Calls `use` with a variable of a real type. A half is its bits.
template <class Use>
void with_variable(blasgpu_type type, Use use) {
    if (type == BLASGPU_TYPE_F32) return use(0.0f);
    if (type == BLASGPU_TYPE_F64) return use(0.0);
    if (type == BLASGPU_TYPE_I8) return use(int8_t(0));
    if (type == BLASGPU_TYPE_U8 || type == BLASGPU_TYPE_BOOL) return use(uint8_t(0));
    if (type == BLASGPU_TYPE_I16) return use(int16_t(0));
    if (type == BLASGPU_TYPE_I32) return use(int32_t(0));
    if (type == BLASGPU_TYPE_U32) return use(uint32_t(0));
    if (type == BLASGPU_TYPE_I64) return use(int64_t(0));
    if (type == BLASGPU_TYPE_U64) return use(uint64_t(0));
    use(uint16_t(0));
}

bool is_short_float(blasgpu_type type) {
    return type == BLASGPU_TYPE_F16 || type == BLASGPU_TYPE_BF16;
}

// A format of 16 bits, by arithmetic on its values.
struct ShortFloat {
    explicit ShortFloat(blasgpu_type type)
        : fraction_bits(type == BLASGPU_TYPE_F16 ? 10 : 7), unit(1 << fraction_bits),
          bias(0x4000 / unit - 1), infinity(0x8000 - unit) {}

    double value_of(int bits) const {
        const int magnitude = bits % 0x8000, exponent = std::max(magnitude / unit, 1);
        const double sign = bits >= 0x8000 ? -1 : 1;
        if (magnitude >= infinity) return magnitude > infinity ? NAN : sign * INFINITY;
        return sign *
               std::ldexp(magnitude - (exponent - 1) * unit, exponent - bias - fraction_bits);
    }

    int bits_of(double value) const {
        const int sign = std::signbit(value) ? 0x8000 : 0;
        if (!std::isfinite(value)) return sign + infinity + std::isnan(value);
        const int exponent = std::max(std::ilogb(value), 1 - bias);
        const double units = std::nearbyint(std::ldexp(std::abs(value), fraction_bits - exponent));
        return sign + std::min(infinity, (exponent + bias - 1) * unit + int(units));
    }

    const int fraction_bits, unit, bias, infinity;
};

double read(blasgpu_type type, const char *address) {
    double value = 0;
    with_variable(type, [&](auto variable) {
        std::memcpy(&variable, address, sizeof variable);
        value = double(variable);
    });
    return is_short_float(type) ? ShortFloat(type).value_of(int(value)) : value;
}

void write(blasgpu_type type, char *address, double value) {
    if (is_short_float(type)) value = ShortFloat(type).bits_of(value);
    with_variable(type, [&](auto variable) {
        variable = decltype(variable)(value);
        std::memcpy(address, &variable, sizeof variable);
    });
}

} // namespace

blasgpu_type part_of(blasgpu_type type) {
    if (type == BLASGPU_TYPE_COMPLEX_F32) return BLASGPU_TYPE_F32;
    return type == BLASGPU_TYPE_COMPLEX_F64 ? BLASGPU_TYPE_F64 : type;
}

blasgpu_type scalar_type_for(blasgpu_type type) {
    return is_short_float(type) ? BLASGPU_TYPE_F32 : type;
}

int64_t width_of(blasgpu_type type) {
    int64_t width = 0;
    with_variable(part_of(type), [&](auto variable) { width = sizeof variable; });
    return has_two_parts(type) ? 2 * width : width;
}

Value rounded_to(blasgpu_type type, Value value) {
    char memory[sizeof value];
    const Elements one{memory, type, 1, 1, 1, 1};
    one.set(0, 0, value);
    return one.get(0, 0);
}

Value Elements::get(int64_t row, int64_t col) const {
    const char *address = at(row, col);
    const blasgpu_type part = part_of(type);
    return {read(part, address), part == type ? 0 : read(part, address + width_of(part))};
}

void Elements::set(int64_t row, int64_t col, Value value) const {
    char *address = at(row, col);
    const blasgpu_type part = part_of(type);
    write(part, address, value.real());
    if (part != type) return write(part, address + width_of(part), value.imag());
    CHECK(value.imag() == 0 || !std::isfinite(value.real()));
}

int64_t Elements::bytes_before() const {
    if (rows == 0 || cols == 0) return 0;
    const auto back = [](int64_t length, int64_t step) {
        return step < 0 ? (1 - length) * step : 0;
    };
    return width_of(type) * (back(rows, down) + back(cols, along) + back(count, stride));
}

int64_t Elements::bytes_spanned() const {
    if (rows == 0 || cols == 0) return 0;
    return width_of(type) * ((rows - 1) * std::abs(down) + (cols - 1) * std::abs(along) +
                             (count - 1) * std::abs(stride) + 1);
}
