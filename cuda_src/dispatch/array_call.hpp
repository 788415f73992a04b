// A call of a verb on arrays, on the CPU or on a GPU. Its loop or kernel gets copies of arrays that
// are on the other side, and of inputs that the output would overwrite.
#pragma once

#include "array/map.hpp"
#include "array/problem.hpp"
#include "dispatch/context.hpp"

namespace blasgpu {

// Where the steps of one call run, and what they have done so far.
struct ArrayCall {
    Context &context;
    const int device;
    Progress &progress;
    Outcome outcome{"none"};

    void run(const Map &problem);
    void run(ArrayProblem problem);
};

} // namespace blasgpu
