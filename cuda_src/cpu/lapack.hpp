// OpenBLAS's LAPACK, by its Fortran names.
#pragma once

#include <type_traits>

#include "cpu/openblas.hpp"

namespace blasgpu::cpu {

enum class LapackRoutine { kGetrf, kGetf2, kGetri, kPotrf, kGeqrf, kOrgqr, kOrmqr, kGels };

// The routines of one type.
struct Lapack {
    const OpenBlas &library;
    blasgpu_type type;

    // Takes sizes as int64_t, and all else by pointer. Adds `info` and the lengths of two flags,
    // which a routine with fewer never looks at, and returns `info`.
    template <class... Given>
    int64_t call(LapackRoutine routine, const Given &...given) const {
        // Every host of CUDA is little-endian, so these integers serve with either width.
        int64_t info = 0;
        using Function = void (*)(decltype(address(given))..., int64_t *, size_t, size_t);
        reinterpret_cast<Function>(find(routine))(address(given)..., &info, 1, 1);
        return info;
    }

    // An array of the library's integers, which fits in as many int64_t.
    int64_t integer_at(const void *array, int64_t index) const;
    void set_integer(void *array, int64_t index, int64_t value) const;

private:
    static const void *address(const int64_t &size) { return &size; }
    static const void *address(const void *pointer) { return pointer; }
    void *find(LapackRoutine routine) const;
};

} // namespace blasgpu::cpu
