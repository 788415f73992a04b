// What one call of a command borrows and makes. All of it goes when the call ends, in whatever way.
#pragma once

#include "octave/host_arrays.hpp"

#include <forward_list>
#include <vector>

namespace blasgpu {

// What an mxArray points to.
struct item {
    explicit item(const octave_value &given);

    octave_value value;
    const number_class *numbers; // nullptr unless it is a numeric or logical array of the host's
    dim_vector extents;          // 1 x 1 for a device array, as for any object in a MEX file
    bool is_new = false;         // a command has allocated it
    octave_value expanded;       // for a range or the like, once its elements are asked for
    std::string class_name;      // likewise
};

inline item &item_of(const mxArray *array) {
    return *reinterpret_cast<item *>(const_cast<mxArray *>(array));
}

// Calls nest, since a command may call Octave.
class frame {
public:
    frame() : outer(innermost) { innermost = this; }
    ~frame();
    frame(const frame &) = delete;
    frame &operator=(const frame &) = delete;

    static frame &current() { return *innermost; }

    mxArray *hold(const octave_value &value);
    void *allocate(size_t bytes);
    void release(void *memory);

private:
    static frame *innermost;
    frame *outer;
    std::forward_list<item> items;
    std::vector<void *> allocations;
};

// A new array takes the form that Octave would give it: a scalar for one element, and real if it
// can be.
octave_value value_of(const mxArray *array);

octave_value_list run(const command *chosen, const octave_value_list &inputs, int output_count = 1,
                      bool may_overwrite = false);
// The first input names the command.
octave_value_list run_by_name(const octave_value_list &inputs, int output_count);

const command *command_called(const char *name);

} // namespace blasgpu
