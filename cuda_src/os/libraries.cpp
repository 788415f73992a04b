#include "os/libraries.hpp"

#include <dlfcn.h>
#include <link.h>

#include <climits>
#include <cstdlib>

namespace blasgpu::os {
namespace {

// A sanitizer ends the process when it sees RTLD_DEEPBIND.
bool under_sanitizer() {
    for (const char *symbol : {"__asan_init", "__tsan_init", "__msan_init", "__lsan_init"})
        if (dlsym(RTLD_DEFAULT, symbol)) return true;
    return false;
}

unsigned long long libraries_loaded_so_far() {
    unsigned long long count = 0;
    const auto read_count = [](dl_phdr_info *info, size_t, void *result) {
        *static_cast<unsigned long long *>(result) = info->dlpi_adds;
        return 1;
    };
    dl_iterate_phdr(read_count, &count);
    return count;
}

// Resolved at load time: the loader's name for us may be relative, and programs change directory.
const char *const own_path = [] {
    static char path[PATH_MAX];
    Dl_info info{};
    return dladdr(path, &info) && realpath(info.dli_fname, path) ? path : "";
}();

} // namespace

void *open_private_library(const std::string &path, std::string &problem) {
    const int own_symbols_first = under_sanitizer() ? 0 : RTLD_DEEPBIND;
    void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | own_symbols_first);
    if (!library) problem = dlerror();
    return library;
}

void *find_loaded_library(const char *soname) {
    // A miss searches the file system, so repeat it only when something new has been loaded.
    thread_local const char *missed_name = nullptr;
    thread_local unsigned long long missed_at = 0;
    const unsigned long long now = libraries_loaded_so_far();
    if (soname == missed_name && now == missed_at) return nullptr;
    void *library = dlopen(soname, RTLD_LAZY | RTLD_NOLOAD);
    if (!library) {
        missed_name = soname;
        missed_at = now;
    }
    return library;
}

std::string loaded_library_named(std::string_view start) {
    struct Search {
        std::string_view start;
        const char *found = "";
    } search{start};
    const auto look = [](dl_phdr_info *info, size_t, void *state) {
        Search &search = *static_cast<Search *>(state);
        const std::string_view path = info->dlpi_name;
        if (path.substr(path.rfind('/') + 1, search.start.size()) != search.start) return 0;
        search.found = info->dlpi_name;
        return 1;
    };
    dl_iterate_phdr(look, &search);
    return search.found;
}

void *find_symbol(void *library, const std::string &name) { return dlsym(library, name.c_str()); }

std::string path_from_library_folder(const std::string &path) {
    if (path.front() == '/') return path;
    const std::string library = own_path;
    return library.substr(0, library.rfind('/') + 1) + path;
}

} // namespace blasgpu::os
