// The methods of gpuArray that need no file. Octave looks for a classdef of a value's class before
// it looks in @gpuArray, so they belong to one that is made here, and has no instances.
#include "octave/brackets.hpp"
#include "octave/frame.hpp"
#include "octave/install.hpp"

#include <set>

namespace blasgpu {
namespace {

// The value itself answers these, or they have a form of their own below.
const std::set<std::string> not_methods = {"gather", "horzcat", "vertcat",  "gpuArray",  "isreal",
                                           "size",   "subsref", "subsasgn", "subsdelete"};

// These make text, ranges, limits or pictures, so their results stay on the host. They would refuse
// an object, or go by the name of its class.
const char *const host_functions[] = {
    "assert",  "bar",     "colon",    "contour", "contourf", "dec2base", "dec2bin",  "dec2hex",
    "error",   "fprintf", "hist",     "image",   "imagesc",  "imshow",   "imwrite",  "int2str",
    "intmax",  "intmin",  "flintmax", "line",    "loglog",   "mat2str",  "mesh",     "num2hex",
    "num2str", "plot",    "plot3",    "printf",  "scatter",  "semilogx", "semilogy", "sprintf",
    "stairs",  "stem",    "surf",     "warning"};

bool is_plain_name(const std::string &name) {
    const bool is_routine = name.size() > 3 && name.substr(name.size() - 3) == "_cu";
    return octave::valid_identifier(name) && !is_routine;
}

bool has_method_file(const std::string &method) {
    return !interpreter().get_load_path().find_method(device_value::name, method).empty();
}

octave_value_list gathered(octave_value_list values) {
    for (octave_idx_type i = 0; i < values.length(); ++i)
        if (const device_value *device = device_value::in(values(i))) values(i) = device->on_host();
    return values;
}

octave_value_list gather(const octave_value_list &inputs, int output_count) {
    if (output_count > inputs.length())
        error_with_id("blasgpu:outputCount", "gather: too many outputs (%d); it returns %d",
                      output_count, static_cast<int>(inputs.length()));
    return gathered(inputs);
}

// Octave's own function files mean the class of the elements, as in eps(class(x)).
octave_value_list class_of(const octave_value_list &inputs, int) {
    const device_value *device = device_value::in(inputs(0));
    if (device == nullptr || inputs.length() > 1) error("Invalid call to class");
    const octave_user_code *caller = interpreter().get_evaluator().current_user_code();
    const bool is_octaves = caller != nullptr && caller->is_system_fcn_file();
    return ovl(is_octaves ? device->class_of_elements() : device_value::name);
}

} // namespace

const command *command_for_method(const std::string &method) {
    if (!is_plain_name(method) || not_methods.count(method) || has_method_file(method))
        return nullptr;
    return find_command(method.c_str());
}

void install_methods() {
    octave::cdef_manager &classes = interpreter().get_cdef_manager();
    // Never freed, since Octave drops a class that nothing else holds.
    static octave::cdef_class &owner =
        *new octave::cdef_class(classes.make_class(device_value::name));
    const auto add = [&](const std::string &name, closure::body action) {
        owner.install_method(classes.make_method(owner, name, new closure(name, action)));
    };

    for (size_t i = 0; command_name(i) != nullptr; ++i) {
        const std::string name = command_name(i);
        const command *chosen = command_for_method(name);
        if (chosen != nullptr)
            add(name,
                [chosen](const auto &inputs, int count) { return run(chosen, inputs, count); });
    }
    add("vertcat", [](const auto &parts, int count) { return join("vertcat", 0, parts, count); });
    add("horzcat", [](const auto &parts, int count) { return join("horzcat", 1, parts, count); });
    add("gather", gather);
    add("class", class_of);
    for (const char *name : host_functions)
        if (!has_method_file(name))
            add(name, [name](const octave_value_list &inputs, int count) {
                return interpreter().feval(name, gathered(inputs), count);
            });
    allow_host_rows();
}

} // namespace blasgpu
