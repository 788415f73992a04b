// Shared libraries, as the operating system loads them.
#pragma once

#include <string>
#include <string_view>

namespace blasgpu::os {

// Opens a library for good, with its symbols hidden from the rest of the process and its own
// definitions ahead of the process's. Returns NULL and sets `problem` if it cannot.
void *open_private_library(const std::string &path, std::string &problem);
// The same, but it shares the process's definitions, as a library that uses libstdc++ must.
void *open_library(const std::string &path, std::string &problem);

// A library that the process has loaded already, or NULL. Cheap when called again and again.
void *find_loaded_library(const char *soname);

// The path of a loaded library whose file's name starts so, or "".
std::string loaded_library_named(std::string_view start);

void *find_symbol(void *library, const std::string &name);
// The definition that the program's own calls reach, or NULL.
void *find_global_symbol(const std::string &name);

template <class Function>
void bind_symbol(Function *&function, void *library, const std::string &name) {
    function = reinterpret_cast<Function *>(find_symbol(library, name));
}

// A relative path is taken from the folder that holds libblasgpu.
std::string path_from_library_folder(const std::string &path);

} // namespace blasgpu::os
