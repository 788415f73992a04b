// Octave's own arrays of each class.
#pragma once

#include "octave/octave_api.hpp"

namespace blasgpu {

struct number_class {
    mxClassID id;
    bool is_complex;
    builtin_type_t builtin_type;
    const char *name;
    size_t element_size;
    // An array whose elements are not set. Unlike Octave's constructors, it neither touches them,
    // nor makes a scalar or a real array of them.
    octave_value (*allocate)(const dim_vector &extents);
};

dim_vector dims_of(size_t rank, const mwSize *extents);

// The class must be numeric or logical.
const number_class &class_with(mxClassID id, bool is_complex);
// Gives nullptr for a value that is neither.
const number_class *class_with(builtin_type_t type);

} // namespace blasgpu
