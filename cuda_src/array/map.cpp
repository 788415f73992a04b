#include "array/map.hpp"

#include <cstring>

#include "base/elements.hpp"

namespace blasgpu {
namespace {

// The type of an integer input. A number has the least in the way of a sign that holds it.
std::optional<blasgpu_type> integer_type(const Term &term) {
    if (term.whole)
        return term.factor.re < 0      ? BLASGPU_TYPE_I64
               : *term.whole >> 63 > 0 ? BLASGPU_TYPE_U64
                                       : BLASGPU_TYPE_BOOL;
    if (is_integer(term.array.type)) return term.array.type;
    return std::nullopt;
}

std::optional<blasgpu_type> integer_work_type(const Map &map) {
    const OperatorFacts &facts = map.facts();
    if (!facts.takes_integers || !is_integer(map.out.type)) return std::nullopt;
    bool has_u64 = false, has_sign = false;
    for (int i = 0; i < facts.inputs; ++i) {
        const std::optional<blasgpu_type> type = integer_type(map.terms[i]);
        if (!type) return std::nullopt;
        has_u64 |= type == BLASGPU_TYPE_U64, has_sign |= is_signed_integer(*type);
    }
    // These only move bits, and a shift brings in those that suit x.
    if (!facts.takes_reals || map.op == BLASGPU_SELECT || map.op == BLASGPU_MASK)
        return integer_type(map.terms[0]) == BLASGPU_TYPE_U64 ? BLASGPU_TYPE_U64 : BLASGPU_TYPE_I64;
    if (has_u64 && has_sign) return std::nullopt;
    return has_u64 ? BLASGPU_TYPE_U64 : BLASGPU_TYPE_I64;
}

bool fits_a_float(double x) { return nearest_float(x) == x || x != x; }

} // namespace

Term Term::number(const View &x) {
    return with_type(x.type, [&](auto value) {
        std::memcpy(&value, x.data, sizeof value);
        const auto [re, im] = conjugate_if_wanted(x.conjugated, converted<Complex<double>>(value));
        Term term{{re, im}};
        if constexpr (std::is_integral_v<decltype(value)>) term.whole = value;
        return term;
    });
}

blasgpu_type Map::work_type(bool spares_doubles) const {
    if (const std::optional<blasgpu_type> type = integer_work_type(*this)) return *type;
    blasgpu_type shared = out.type;
    bool is_shared = true, has_two_parts = is_complex(out.type), fits = true;
    const bool only_converts = op == BLASGPU_COPY && terms[0].array.data && terms[0].factor.is(1);
    bool floats_will_do =
        rounds_to_floats(out.type) || out.type == BLASGPU_TYPE_BOOL || only_converts;
    for (int i = 0; i < facts().inputs; ++i) {
        const auto &[factor, array, whole] = terms[i];
        has_two_parts |= factor.im != 0 || is_complex(array.type);
        fits &= fits_a_float(factor.re) && fits_a_float(factor.im);
        if (!array.data || array.type == BLASGPU_TYPE_BOOL) continue;
        if (shared == BLASGPU_TYPE_BOOL) shared = array.type;
        is_shared &= array.type == shared;
        floats_will_do &= fits_in_floats(array.type);
    }
    const blasgpu_type single = has_two_parts ? BLASGPU_TYPE_COMPLEX_F32 : BLASGPU_TYPE_F32;
    // The error of a complex power grows with its exponent.
    if (has_two_parts && op == BLASGPU_POWER) return BLASGPU_TYPE_COMPLEX_F64;
    const bool is_single = is_shared && shared == single;
    if (fits && (is_single || (spares_doubles && floats_will_do))) return single;
    return has_two_parts ? BLASGPU_TYPE_COMPLEX_F64 : BLASGPU_TYPE_F64;
}

} // namespace blasgpu
