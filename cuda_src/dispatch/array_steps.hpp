// The verbs on arrays that take several steps, each of which a back end has.
#pragma once

#include "dispatch/array_call.hpp"

namespace blasgpu {

void copy_triangle(ArrayCall &call, bool is_upper, int64_t diagonal, const View &x,
                   const View &out);
// One of `values` and the problem's own output may be absent.
void sort(ArrayCall &call, Sort problem, const View &values);
// Fails if an index is out of range, with nothing changed.
void check_indices(ArrayCall &call, const Indexed &problem);
void take_or_put(ArrayCall &call, Indexed problem);
void find(ArrayCall &call, const View &x, const View &out);

} // namespace blasgpu
