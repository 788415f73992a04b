// The host's conversions, against one cast at a time.
#include <cfenv>
#include <cmath>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "core/convert.hpp"
#include "support/product.hpp"

using blasgpu::Stores;

namespace {

blasgpu::Matrix view_of(const Operand &x) {
    return {x.first, x.type, x.rows, x.cols, x.along, false, blasgpu::kHost, x.down};
}

void check_converted(const Operand &from, const Operand &to) {
    to.for_each([&](int64_t row, int64_t col) {
        const double exact = from.get(row, col), found = to.get(row, col);
        const double wanted = to.type == BLASGPU_TYPE_F32 ? float(exact) : exact;
        CHECK(std::isnan(wanted) ? std::isnan(found)
                                 : found == wanted && std::signbit(found) == std::signbit(wanted));
        to.array->accept_change(to.at(row, col), width_of(to.type));
    });
    CHECK(to.array->is_as_remembered());
}

void convert(const Operand &from, const Operand &to, Stores stores = Stores::kCached) {
    to.array->remember();
    blasgpu::convert({view_of(from), view_of(to)}, stores);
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
    for (int turn = 0; turn < 2000; ++turn) {
        trying = "turn " + std::to_string(turn);
        Storage source = random_storage(random, false), target = random_storage(random, true);
        source.type = blasgpu_type(1 + turn % BLASGPU_TYPE_U64);
        for (Storage *side : {&source, &target}) {
            side->where = Where::kPageable, side->row_major = false;
            side->offset = random.one_in(4) ? random.below(64) : 8 * random.below(8);
        }
        const int rows = random.between(1, 150), cols = random.between(1, 3);
        const Operand from(rows, cols, source), to(rows, cols, target);
        for (int64_t i = 0; i < from.bytes_spanned(); ++i)
            from.first[i - from.bytes_before()] = char(random.below(256));
        convert(from, to, random.pick({Stores::kCached, Stores::kStreaming}));
        check_converted(from, to);
    }
}

CASE(every_half_converts_exactly) {
    Operand halves(65536, 1, {Where::kPageable, BLASGPU_TYPE_U16});
    for (int bits = 0; bits < 65536; ++bits) halves.set(bits, 0, bits);
    halves.type = BLASGPU_TYPE_F16;
    const Operand floats(65536, 1);
    convert(halves, floats);
    check_converted(halves, floats);
}

CASE(the_callers_rounding_mode_is_ignored_and_kept) {
    const Operand doubles = delicate_doubles(), floats(doubles.rows, 1);
    for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
        std::fesetround(mode);
        convert(doubles, floats);
        CHECK(std::fegetround() == mode);
        std::fesetround(FE_TONEAREST);
        check_converted(doubles, floats);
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
