// Copies of the operands that OpenBLAS cannot take where they are.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/problems/request.hpp"

namespace blasgpu::cpu {

// The complex symmetric routines of level 2 belong to LAPACK, and have Fortran's names alone.
bool is_lapacks(const Request &request);

// The index of the first such argument.
std::optional<int> size_beyond_32_bits(const Request &request);

class StandIns {
public:
    // Points the request at a copy of each complex scalar, and of each array that is misaligned,
    // spread too far for the library's integers, too long for it to gather, or misread by some
    // version.
    StandIns(Request &request, bool has_wide_integers);
    void copy_outputs_back() const;

private:
    [[gnu::cold]] void *replace_with_copy(Operand &x);

    // OpenBLAS may read one after it has begun to write the output, in which the caller's may lie.
    struct ComplexScalar {
        void stand_in(const Scalar &scalar, Argument &argument);
        Complex<float> in_floats;
        Complex<double> in_doubles;
    } alpha_, beta_;
    struct Item {
        Operand original, copy;
        std::unique_ptr<char[]> memory;
    };
    std::vector<Item> items_;
};

} // namespace blasgpu::cpu
