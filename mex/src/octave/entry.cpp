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
    wrap_builtins();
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

} // namespace
} // namespace blasgpu

DEFUN_DLD(gateway, inputs, output_count, "Runs the command that its first argument names.") {
    blasgpu::install();
    if (inputs.length() == 1 && inputs(0).is_string() && inputs(0).string_value() == "install")
        return {};
    return blasgpu::run_by_name(inputs, output_count);
}

DEFUN_DLD(array, inputs, output_count, blasgpu::help_of_array()) {
    blasgpu::install();
    return blasgpu::run(blasgpu::command_called("blasgpu.array"), inputs, output_count);
}
