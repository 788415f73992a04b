// [A, B; C, D] with a device array in it, for which Octave calls the methods horzcat and vertcat.
#pragma once

#include "octave/octave_api.hpp"

namespace blasgpu {

// Either method. Dimensions count from 0.
octave_value_list join(const char *method, int dimension, const octave_value_list &parts,
                       int output_count);

// Beside an object, Octave joins even a row of host values, as in [G; 1, 2], only through a method.
// This makes the builtin one.
void allow_host_rows();

} // namespace blasgpu
