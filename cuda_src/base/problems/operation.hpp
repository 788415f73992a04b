// Any routine but gemm, with checked arguments, and with layout, transposes and side settled.
#pragma once

#include <array>

#include "base/problems/gemm.hpp"
#include "base/problems/operand.hpp"

namespace blasgpu {

// b' is the transpose of b, or of a if there is no b. It is conjugated too if c is Hermitian.
enum class Kind {
    kMakeRotation,       // rotg's a, b, c, s are a, b, d, c
    kMakeScaledRotation, // rotmg's d1, d2, x1, y1, param are a, b, d, alpha, c

    kDot,         // c = a . b
    kWideDot,     // c = alpha + a . b, for floats
    kNorm,        // of a
    kAbsoluteSum, // of a
    kLargest,     // of a

    kCopy,         // c = a
    kSwap,         // a and c
    kRotate,       // a and c, by the cosine alpha and the sine beta
    kRotateScaled, // a and c, by the parameters b
    kScale,        // c = alpha c, also if that is 0
    kRescale,      // c = beta c, which is all that is left of the next kinds without a product

    kAdd,               // c = alpha a + beta c
    kMatrixVector,      // c = alpha a b + beta c
    kTriangularVector,  // c = a c
    kSolveVector,       // c = a^-1 c
    kRank1,             // c = alpha a b' + c
    kRank2,             // c = alpha a b' + (alpha a b')' + c
    kProduct,           // c = alpha a b + beta c
    kTriangularProduct, // c = alpha a c
    kSolve,             // c = alpha a^-1 c
    kRankK,             // c = alpha a b' + beta c
    kRank2K,            // c = alpha a b' + (alpha a b')' + beta c
    kMatrixCopy,        // c = alpha a
};

constexpr bool makes_rotation(Kind kind) { return kind <= Kind::kMakeScaledRotation; }
constexpr bool is_reduction(Kind kind) { return kind >= Kind::kDot && kind <= Kind::kLargest; }
constexpr bool has_product(Kind kind) { return kind >= Kind::kAdd; }
constexpr bool is_level_3(Kind kind) { return kind >= Kind::kProduct; }

struct Operation {
    // A reduction that is done in parts keeps its running total in d, which starts as zeros.
    static constexpr int kTotalDoubles = 4;

    Kind kind;
    blasgpu_type type;
    Scalar alpha{1}, beta{1};
    // An operand that must not be touched is empty. Without c, there is nothing to do.
    Operand a{}, b{}, c{}, d{};
    int64_t first_index = 0; // of this part of a reduction

    std::array<Operand *, 4> operands() { return {&a, &b, &c, &d}; }
    std::array<const Operand *, 4> operands() const { return {&a, &b, &c, &d}; }
    template <class Test>
    bool any_operand(Test test) const {
        return test(a) || test(b) || test(c) || test(d);
    }
    bool has_host_operand() const {
        return any_operand([](const Operand &x) { return x.on_host(); });
    }
    bool reads_host_operand() const {
        return any_operand([](const Operand &x) { return x.on_host() && x.is_read; });
    }
    // Whether writing the output could destroy this operand before it is read.
    bool overwrites(const Operand &input) const;

    // b', as the kinds define it.
    Operand second_factor() const {
        return (b.empty() ? a : b).transposed().conjugated_if(c.is_hermitian());
    }
    // What a rank-2 update adds after alpha a b'.
    Operation second_term() const;
    // Whether it is of level 3, with a product but no structure.
    bool is_gemm() const;
    // The product of kProduct or kRankK, as if there were no structure.
    Gemm as_gemm() const;
    // A general product of as many multiply-adds.
    GemmShape like_product() const;
};

// Whether one pass on a GPU can do an update of a vector, and the reduction of that which follows.
bool can_fuse(const Operation &update, const Operation &reduction);

} // namespace blasgpu
