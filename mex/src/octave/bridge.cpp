// What the commands ask about Octave's values, beyond the MEX interface.
#include "octave/frame.hpp"
#include "octave/value.hpp"

using namespace blasgpu;

mxArray *create_native_value(handle owned, mxClassID class_id, int is_complex, size_t rank,
                             const mwSize *extents) {
    return frame::current().hold(
        new device_value(owned, class_with(class_id, is_complex), dims_of(rank, extents)));
}

handle handle_of_native_value(const mxArray *value) {
    const device_value *device = device_value::in(item_of(value).value);
    return device != nullptr ? device->held() : handle{};
}

int as_native_range(const mxArray *value, host_range *found) {
    const octave_value &given = item_of(value).value;
    if (!given.is_range() || !given.is_double_type() || given.isempty()) return 0;
    const auto range = given.range_value();
    *found = {range.base(), range.increment(), range.final_value()};
    return 1;
}
