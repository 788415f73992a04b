// libraries.hpp, through glibc's loader.
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sched.h>

#include <atomic>
#include <climits>
#include <cstdlib>

#include "os/libraries.hpp"

namespace blasgpu::os {
namespace {

// A sanitizer ends the process when it sees RTLD_DEEPBIND.
bool under_sanitizer() {
    for (const char *symbol : {"__asan_init", "__tsan_init", "__msan_init", "__lsan_init"})
        if (dlsym(RTLD_DEFAULT, symbol)) return true;
    return false;
}

// glibc lets a fork copy the lock of its list of libraries while that is held. Most calls look at
// the list, so a fork waits until none does. Those who waited for the last fork go first.
std::atomic<int> list_readers{0}, waiting_readers{0}, forks_under_way{0};

// If the fork met anyone's dlopen, the loader would end the child at its next one.
bool loader_is_broken = false;

void *open_if_possible(const char *path, int flags, std::string &problem) {
    void *library = loader_is_broken ? nullptr : dlopen(path, flags);
    if (!library)
        problem = loader_is_broken
                      ? "this process was forked while another thread was loading a library"
                      : dlerror();
    return library;
}

void visit_libraries(int (*visit)(dl_phdr_info *, size_t, void *), void *state) {
    if (loader_is_broken) return;
    for (++list_readers; forks_under_way > 0; --waiting_readers) {
        ++waiting_readers, --list_readers;
        while (forks_under_way > 0) sched_yield();
        ++list_readers;
    }
    dl_iterate_phdr(visit, state);
    --list_readers;
}

const int forks_wait_for_readers = pthread_atfork(
    [] {
        while (waiting_readers > 0) sched_yield();
        for (++forks_under_way; list_readers > 0;) sched_yield();
    },
    [] { --forks_under_way; },
    [] {
        forks_under_way = list_readers = waiting_readers = 0;
        loader_is_broken = _r_debug.r_state != r_debug::RT_CONSISTENT;
    });

unsigned long long libraries_loaded_so_far() {
    unsigned long long count = 0;
    const auto read_count = [](dl_phdr_info *info, size_t, void *result) {
        *static_cast<unsigned long long *>(result) = info->dlpi_adds;
        return 1;
    };
    visit_libraries(read_count, &count);
    return count;
}

std::string_view soname_of(const dl_phdr_info &library) {
    ElfW(Addr) names = 0, offset = 0;
    for (const ElfW(Phdr) *part = library.dlpi_phdr; part < library.dlpi_phdr + library.dlpi_phnum;
         ++part) {
        if (part->p_type != PT_DYNAMIC) continue;
        for (auto *entry = reinterpret_cast<const ElfW(Dyn) *>(library.dlpi_addr + part->p_vaddr);
             entry->d_tag != DT_NULL; ++entry) {
            if (entry->d_tag == DT_STRTAB) names = entry->d_un.d_ptr;
            if (entry->d_tag == DT_SONAME) offset = entry->d_un.d_val;
        }
    }
    // The loader leaves a read-only table, such as the kernel's own, unrelocated.
    if (names < library.dlpi_addr) names += library.dlpi_addr;
    return offset ? reinterpret_cast<const char *>(names + offset) : "";
}

bool is_loaded(std::string_view name) {
    const auto look = [](dl_phdr_info *info, size_t, void *state) {
        std::string_view &wanted = *static_cast<std::string_view *>(state);
        const std::string_view path = info->dlpi_name;
        if (wanted != path && wanted != path.substr(path.rfind('/') + 1) &&
            wanted != soname_of(*info))
            return 0;
        wanted = {};
        return 1;
    };
    visit_libraries(look, &name);
    return name.empty();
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
    return open_if_possible(path.c_str(), RTLD_NOW | RTLD_LOCAL | own_symbols_first, problem);
}

void *open_library(const std::string &path, std::string &problem) {
    return open_if_possible(path.c_str(), RTLD_NOW | RTLD_LOCAL, problem);
}

void *find_loaded_library(const char *soname) {
    // A miss reads the whole list, so repeat it only when something new has been loaded.
    thread_local const char *missed_name = nullptr;
    thread_local unsigned long long missed_at = 0;
    const unsigned long long now = libraries_loaded_so_far();
    if (soname == missed_name && now == missed_at) return nullptr;
    // dlopen would look for it in the loader's cache, which a fork can leave half unmapped.
    if (is_loaded(soname)) return dlopen(soname, RTLD_LAZY | RTLD_NOLOAD);
    missed_name = soname, missed_at = now;
    return nullptr;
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
    visit_libraries(look, &search);
    return search.found;
}

void *find_symbol(void *library, const std::string &name) { return dlsym(library, name.c_str()); }

void *find_global_symbol(const std::string &name) { return dlsym(RTLD_DEFAULT, name.c_str()); }

std::string path_from_library_folder(const std::string &path) {
    if (path.front() == '/') return path;
    const std::string library = own_path;
    return library.substr(0, library.rfind('/') + 1) + path;
}

} // namespace blasgpu::os
