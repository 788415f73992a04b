#pragma once

#include "base/problems/operand.hpp"

namespace blasgpu::cpu {

// Visits the referenced elements of an aligned operand, in the order of its runs.
template <class T, class Visit>
void for_each_element(const Operand &x, Visit visit) {
    const Runs runs = x.runs();
    for (int64_t j = 0; j < runs.count; ++j) {
        T *const run = static_cast<T *>(x.matrix.data) + runs.start(j);
        for (int64_t i = runs.first(j), end = runs.end(j); i < end; ++i)
            visit(run[i * x.matrix.step]);
    }
}

} // namespace blasgpu::cpu
