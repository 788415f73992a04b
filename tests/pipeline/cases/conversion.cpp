// The host's conversions, against one cast at a time.
#include <cfenv>
#include <cmath>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "base/convert.hpp"
#include "support/product.hpp"

using blasgpu::Stores;

namespace {

blasgpu::Matrix view_of(const Operand &x) {
    return {x.first,        x.type, x.rows, x.cols, x.along, false,
            blasgpu::kHost, x.down, false,  false,  x.count, x.stride};
}

bool is_same_number(double x, double y) {
    return std::isnan(x) ? std::isnan(y) : x == y && std::signbit(x) == std::signbit(y);
}

void check_converted(const Operand &from, const Operand &to) {
    to.for_each([&](int64_t row, int64_t col) {
        const Value wanted = rounded_to(to.type, from.get(row, col)), found = to.get(row, col);
        CHECK(is_same_number(wanted.real(), found.real()));
        CHECK(is_same_number(wanted.imag(), found.imag()));
        to.array->accept_change(to.at(row, col), width_of(to.type));
    });
    CHECK(to.array->is_as_remembered());
}

void convert(const Operand &from, const Operand &to, Stores stores = Stores::kCached) {
    to.array->remember();
    blasgpu::convert({view_of(from), view_of(to)}, stores);
}

Operand converted(const Operand &from, blasgpu_type type) {
    const Operand to(from.rows, from.cols, {Where::kPageable, type});
    convert(from, to);
    check_converted(from, to);
    return to;
}

Operand every_value_of(blasgpu_type short_type) {
    Operand x(65536, 1, {Where::kPageable, BLASGPU_TYPE_U16});
    for (int bits = 0; bits < x.rows; ++bits) x.set(bits, 0, bits);
    x.type = short_type;
    return x;
}

// For each pair of neighbours: the number of type `Wide` half way, and the nearest on either side.
template <class Wide>
void check_ties(blasgpu_type wide_type, blasgpu_type short_type) {
    const Operand all = every_value_of(short_type);
    const auto value = [&](int bits) { return all.get(bits, 0).real(); };
    int finite = 0;
    while (std::isfinite(value(finite))) ++finite;
    for (const int sign : {0, 0x8000}) {
        const Operand near(3, finite, {Where::kPageable, wide_type});
        for (int i = 0; i < finite; ++i) {
            const int step_from = sign + std::min(i, finite - 2); // the last tie is with infinity
            const Wide tie = Wide(value(sign + i) + (value(step_from + 1) - value(step_from)) / 2);
            near.set(0, i, std::nextafter(tie, Wide(0)));
            near.set(1, i, tie);
            near.set(2, i, std::nextafter(tie, tie * Wide(INFINITY)));
        }
        Operand bits = converted(near, short_type);
        bits.type = BLASGPU_TYPE_U16;
        bits.for_each([&](int64_t side, int64_t i) {
            CHECK(bits.get(side, i).real() == sign + i + (side == 1 ? i % 2 : side / 2));
        });
    }
}

// They round differently in each mode, and some are subnormal as floats.
Operand delicate_doubles() {
    const Operand x(200, 1, {Where::kPageable, BLASGPU_TYPE_F64});
    for (int i = 0; i < x.rows; ++i) x.set(i, 0, std::ldexp((i % 2 ? -1 : 1) / (3.0 + i), -i));
    x.set(0, 0, 1e300), x.set(1, 0, -0.0), x.set(2, 0, 1 + 0x1p-24);
    return x;
}

} // namespace

CASE(random_bits_of_every_type_convert_as_casts_do) {
    Random random(1);
    for (int turn = 0; turn < 3000; ++turn) {
        trying = "turn " + std::to_string(turn);
        const auto type = blasgpu_type(1 + turn % BLASGPU_TYPE_COMPLEX_F64);
        Storage source = random_storage(random, false, type),
                target = random_storage(random, true, type);
        source.type = type;
        target.type = kFloatingTypes[turn / BLASGPU_TYPE_COMPLEX_F64 % std::size(kFloatingTypes)];
        if (has_two_parts(source.type) && !has_two_parts(target.type)) continue;
        for (Storage *side : {&source, &target}) {
            side->where = Where::kPageable, side->row_major = false;
            side->offset = random.one_in(4) ? random.below(64) : 8 * random.below(8);
        }
        const int rows = random.between(1, 150), cols = random.between(1, 3);
        const int count = random.pick({1, 1, 2, 5});
        const Operand from(rows, cols, source, count), to(rows, cols, target, count);
        for (int64_t i = 0; i < from.bytes_spanned(); ++i)
            from.first[i - from.bytes_before()] = char(random.below(256));
        convert(from, to, random.pick({Stores::kCached, Stores::kStreaming}));
        check_converted(from, to);
    }
}

CASE(every_half_and_bfloat16_converts_to_every_type) {
    for (const blasgpu_type short_type : {BLASGPU_TYPE_F16, BLASGPU_TYPE_BF16}) {
        const Operand all = every_value_of(short_type);
        for (const blasgpu_type type : kFloatingTypes) {
            const Operand wide = converted(all, type);
            if (!has_two_parts(type)) converted(wide, short_type);
        }
    }
    CHECK(every_value_of(BLASGPU_TYPE_F16).get(0x7bff, 0) == 65504.0);
    CHECK(every_value_of(BLASGPU_TYPE_BF16).get(0xbfc0, 0) == -1.5);
}

// Through float, the doubles beside a tie would become that tie, and half would go the wrong way.
CASE(ties_go_to_even_and_their_neighbours_to_the_nearest) {
    for (const blasgpu_type short_type : {BLASGPU_TYPE_F16, BLASGPU_TYPE_BF16}) {
        check_ties<float>(BLASGPU_TYPE_F32, short_type);
        check_ties<double>(BLASGPU_TYPE_F64, short_type);
    }
}

CASE(a_nan_with_only_low_bits_stays_a_nan) {
    const Operand floats(1, 1), doubles(1, 1, {Where::kPageable, BLASGPU_TYPE_F64});
    const uint32_t float_bits = 0x7f800001;
    const uint64_t double_bits = 0xfff0000000000001;
    std::memcpy(floats.first, &float_bits, sizeof float_bits);
    std::memcpy(doubles.first, &double_bits, sizeof double_bits);
    for (const Operand &nan : {floats, doubles})
        for (const blasgpu_type type : kFloatingTypes)
            CHECK(std::isnan(converted(nan, type).get(0, 0).real()));
}

CASE(the_callers_rounding_mode_is_ignored_and_kept) {
    const Operand doubles = delicate_doubles();
    for (const blasgpu_type type : kFloatingTypes) {
        const Operand rounded(doubles.rows, 1, {Where::kPageable, type});
        for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
            std::fesetround(mode);
            convert(doubles, rounded);
            CHECK(std::fegetround() == mode);
            std::fesetround(FE_TONEAREST);
            check_converted(doubles, rounded);
        }
    }
}

CASE(the_callers_flush_to_zero_is_ignored_and_kept) {
#ifdef __x86_64__
    constexpr unsigned flush_results_and_operands = 0x8040;
    const Operand doubles = delicate_doubles(), floats(doubles.rows, 1);
    const Operand widened(doubles.rows, 1, {Where::kPageable, BLASGPU_TYPE_F64});
    const unsigned usual = _mm_getcsr();
    _mm_setcsr(usual | flush_results_and_operands);
    convert(doubles, floats);
    convert(floats, widened);
    CHECK((_mm_getcsr() & flush_results_and_operands) == flush_results_and_operands);
    _mm_setcsr(usual);
    check_converted(doubles, floats);
    check_converted(floats, widened);
#else
    skip("flush-to-zero is set here only for x86-64");
#endif
}

CASE(half_products_round_a_and_b_but_not_c) {
    const Context context;
    for (const char *backend : {"cuda", "cpu"}) {
        context.set("backend", backend);
        for (const blasgpu_type type : {BLASGPU_TYPE_F16, BLASGPU_TYPE_BF16}) {
            Product product({2, 2, 1});
            product.compute_type = type, product.alpha = product.beta = 1;
            product.a.set(0, 0, 2049), product.b.set(0, 0, 1 + 0x1p-12), product.c.set(0, 0, 4097);
            product.run(context);
            CHECK(product.d.get(0, 0) == 2048.0 + 4097);
        }
    }
}
