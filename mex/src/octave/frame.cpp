#include "octave/frame.hpp"

#include <algorithm>
#include <cstdlib>

namespace blasgpu {
namespace {

// A literal such as 3 is held as an integer until it is stored.
octave_value plain_form(const octave_value &value) {
    if (value.is_magic_colon()) return octave_value(":");
    return value.is_magic_int() ? value.storable_value() : value;
}

template <typename Entry>
octave_value_list call_in_frame(const octave_value_list &inputs, int output_count, Entry entry) {
    frame call;
    const int input_count = inputs.length(), room = std::max(output_count, 1);
    std::vector<mxArray *> arrays(room + input_count);
    for (int i = 0; i < input_count; ++i) arrays[room + i] = call.hold(inputs(i));
    entry(arrays.data(), input_count, const_cast<const mxArray **>(arrays.data() + room));

    const int given = std::find(arrays.begin(), arrays.begin() + room, nullptr) - arrays.begin();
    octave_value_list results(given);
    for (int i = 0; i < given; ++i) results(i) = value_of(arrays[i]);
    return results;
}

} // namespace

item::item(const octave_value &given)
    : value(plain_form(given)), numbers(class_with(value.builtin_type())),
      extents(value.isobject() ? dim_vector(1, 1) : value.dims()) {}

frame *frame::innermost = nullptr;

frame::~frame() {
    innermost = outer;
    for (void *memory : allocations) std::free(memory);
}

mxArray *frame::hold(const octave_value &value) {
    items.emplace_front(value);
    return reinterpret_cast<mxArray *>(&items.front());
}

void *frame::allocate(size_t bytes) {
    allocations.push_back(nullptr);
    allocations.back() = std::malloc(std::max<size_t>(bytes, 1));
    if (allocations.back() == nullptr) throw std::bad_alloc();
    return allocations.back();
}

void frame::release(void *memory) {
    const auto found = std::find(allocations.rbegin(), allocations.rend(), memory);
    if (found == allocations.rend()) return;
    std::free(memory);
    allocations.erase(std::next(found).base());
}

octave_value value_of(const mxArray *array) {
    octave_value value = item_of(array).value;
    if (item_of(array).is_new) value.maybe_mutate();
    return value;
}

octave_value_list run(const command *chosen, const octave_value_list &inputs, int output_count,
                      bool may_overwrite) {
    return call_in_frame(inputs, output_count, [&](mxArray **out, int count, const mxArray **in) {
        serve(chosen, output_count, out, count, in, may_overwrite);
    });
}

octave_value_list run_by_name(const octave_value_list &inputs, int output_count) {
    return call_in_frame(inputs, output_count, [&](mxArray **out, int count, const mxArray **in) {
        mexFunction(output_count, out, count, in);
    });
}

const command *command_called(const char *name) {
    const command *found = find_command(name);
    if (found == nullptr) error_with_id("blasgpu:internal", "the gateway has no '%s'", name);
    return found;
}

} // namespace blasgpu
