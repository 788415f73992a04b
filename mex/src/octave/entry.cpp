// The two functions that Octave finds as files: blasgpu.internal.gateway and blasgpu.array.
#include "octave/frame.hpp"
#include "octave/install.hpp"

#include <dlfcn.h>
#include <fstream>

namespace blasgpu {
namespace {

std::string internal_folder() {
    Dl_info library;
    dladdr(reinterpret_cast<void *>(internal_folder), &library);
    const std::string file = library.dli_fname;
    return file.substr(0, file.rfind('/'));
}

// Nothing here is ever undone, since values may outlive `clear all` and rmpath.
void install() {
    static bool is_installed = false;
    if (is_installed) return;
    // Two copies of this library would each take the other's values for their own.
    if (interpreter().get_type_info().lookup_type(device_value::name).is_defined())
        error_with_id("blasgpu:internal", "blasgpu: another build is loaded; restart Octave");
    // PKG_ADD has done so, unless ours is only the current folder.
    interpreter().feval("addpath", ovl(internal_folder() + "/octave"));
    is_installed = true;
    device_value::install();
    install_methods();
    install_operators();
    wrap_builtins(internal_folder() + "/../Contents.m");
}

// The first comment of the classdef, which this library hides from Octave.
std::string help_of_array() {
    std::ifstream file(internal_folder() + "/../array.m");
    std::string line, help;
    std::getline(file, line);
    while (std::getline(file, line) && line.find('%') != std::string::npos)
        help += line.substr(line.find('%') + 1) + '\n';
    return help;
}

octave_value_list make_array(const octave_value_list &inputs, int output_count) {
    return run(command_called("blasgpu.array"), inputs, output_count);
}

// Like the classdef that it stands for, it has static methods, such as blasgpu.array.zeros.
class array_function : public octave_dld_function {
public:
    explicit array_function(const octave::dynamic_library &library)
        : octave_dld_function(make_array, library, "array", help_of_array()) {}

    using octave_dld_function::subsref;
    octave_value_list subsref(const std::string &kinds, const std::list<octave_value_list> &levels,
                              int output_count) override {
        if (kinds[0] == '(')
            return make_array(levels.front(), 1)(0).next_subsref(output_count, kinds, levels);
        if (kinds != ".") return make_array({}, 1)(0).subsref(kinds, levels, output_count);
        // Octave has kept any arguments back, and calls what it gets.
        const std::string method = levels.front()(0).string_value();
        return octave_value(new closure(method, [method](const auto &inputs, int) {
            return call_static_method(method, inputs);
        }));
    }
};

} // namespace
} // namespace blasgpu

DEFUN_DLD(gateway, inputs, output_count, "Runs the command that its first argument names.") {
    blasgpu::install();
    if (inputs.length() == 1 && inputs(0).is_string() && inputs(0).string_value() == "install")
        return {};
    return blasgpu::run_by_name(inputs, output_count);
}

extern "C" OCTAVE_EXPORT octave_function *Garray(const octave::dynamic_library &library, bool) {
    octave::check_version(OCTAVE_API_VERSION, "array");
    blasgpu::install();
    return new blasgpu::array_function(library);
}
