#include "compat/libraries.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "blasgpu.h"
#include "compat/conventions.h"
#include "compat/ending.h"
#include "compat/loaded.h"

enum { PAGE = 4096 };

/* Only so that the library can ask whether it was loaded globally. */
BLASGPU_API const char blasgpu_compat_marker = 0;
static const char SELF[] = "blasgpu_compat_marker";

/* ---- Searching the loaded libraries ---- */

typedef struct {
    const void *address;
    const char *needs;
    int position;
} Wanted; /* any one of these */

typedef struct {
    Wanted wanted;
    int position;
    Library *found;
} Search;

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool needs(const Loaded *loaded, const char *name) {
    const char *names = table_of(loaded, DT_STRTAB);
    for (const Entry *entry = entries_of(loaded); entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED && strcmp(file_name(names + entry->d_un.d_val), name) == 0)
            return true;
    return false;
}

static int visit(Loaded *loaded, size_t size, void *state) {
    (void)size;
    Search *search = state;
    const int position = search->position++;
    uintptr_t first = UINTPTR_MAX, end = 0;
    for (int i = 0; i < loaded->dlpi_phnum; i++) {
        const Segment *segment = &loaded->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD) continue;
        const uintptr_t start = loaded->dlpi_addr + segment->p_vaddr;
        if (start < first) first = start;
        if (start + segment->p_memsz > end) end = start + segment->p_memsz;
    }
    const Wanted wanted = search->wanted;
    const bool matches = wanted.address ? (uintptr_t)wanted.address - first < end - first
                         : wanted.needs ? needs(loaded, wanted.needs)
                                        : position == wanted.position;
    if (!matches) return 0;
    Library *found = search->found;
    found->first = first, found->length = end - first, found->position = position;
    snprintf(found->path, sizeof found->path, "%s", loaded->dlpi_name);
    return 1;
}

static bool find_first(Wanted wanted, Library *found) {
    return dl_iterate_phdr(visit, &(Search){wanted, 0, found});
}

void find_library(const void *address, Library *library) {
    if (find_first((Wanted){.address = address}, library)) return;
    library->first = (uintptr_t)address / PAGE * PAGE, library->length = PAGE;
    library->position = INT_MAX;
    library->path[0] = 0;
}

/* The program, or the library given to dlopen, for whose sake the one at `address` was loaded.
 * The loader looks for that one's symbols in the root and all that the root needs. */
static void find_root(const void *address, Library *root) {
    find_library(address, root);
    Library user;
    while (root->path[0] && find_first((Wanted){.needs = file_name(root->path)}, &user) &&
           user.position < root->position)
        *root = user;
}

static int position_of(const void *address, void (*find)(const void *, Library *)) {
    Library library;
    find(address, &library);
    return library.position;
}

bool came_with_program(const void *address) { return position_of(address, find_root) == 0; }

static int read_unloaded(Loaded *loaded, size_t size, void *count) {
    (void)size;
    *(unsigned long long *)count = loaded->dlpi_subs;
    return 1;
}

unsigned long long unloaded_libraries(void) {
    unsigned long long count = 0;
    dl_iterate_phdr(read_unloaded, &count);
    return count;
}

/* ---- Searching for a function ---- */

static void *look_up_in(void *handle, Name name) {
    return name.version ? dlvsym(handle, name.text, name.version) : dlsym(handle, name.text);
}

/* A NULL path stands for the program, and all that was loaded globally. */
static void *look_up(const char *path, Name name) {
    void *handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    void *found = handle ? look_up_in(handle, name) : NULL;
    if (handle) dlclose(handle);
    return found;
}

static int own_position(void) { return position_of(SELF, find_library); }

/* A library before `least_position` does not count, because it may pass its calls on to us. */
static void *function_in(const Library *library, Name name, int least_position) {
    void *function = library->path[0] ? look_up(library->path, name) : NULL;
    const int position = function ? position_of(function, find_library) : -1;
    return position >= least_position && position != own_position() ? function : NULL;
}

void *function_beside(const void *function, const char *name) {
    Library library;
    find_library(function, &library);
    return function_in(&library, (Name){name, NULL}, 0);
}

static void *first_function(Name name, int least_position,
                            bool (*suits)(const void *, const void *), const void *state) {
    Library library;
    for (int i = least_position; find_first((Wanted){.position = i}, &library); i++) {
        void *found = function_in(&library, name, least_position);
        if (found && (!suits || suits(found, state))) return found;
    }
    return NULL;
}

static bool differs_in_width(const void *function, const void *other) {
    return has_wide_integers(function) != has_wide_integers(other);
}

static bool is_another(const void *function, const void *other) { return function != other; }

static void *own_function(Name name, const Library *root, int least_position) {
    /* A global definition wins, unless it came after the caller had found its own. */
    void *global = look_up_in(RTLD_NEXT, name);
    if (global && position_of(global, find_root) <= root->position) return global;
    void *found = function_in(root, name, least_position);
    if (found || global) return found ? found : global;

    /* The caller has no BLAS, so it was handed a pointer, or a function that ends in a jump. */
    found = first_function(name, least_position, NULL, NULL);
    const bool is_cublas = strncmp(name.text, "cublas", strlen("cublas")) == 0;
    if (found && is_cublas && first_function(name, least_position, is_another, found))
        end_program(name.text, "its caller is linked to no cuBLAS, and the process has several. "
                               "Link the caller to the one that it means");
    if (found && first_function(name, least_position, differs_in_width, found))
        end_program(name.text,
                    "its caller is linked to no BLAS, and those in the process differ in the "
                    "width of their integers. Link the caller to the one that it means");
    return found;
}

void *own_blas_function(const char *name, const void *caller) {
    Library root;
    find_root(caller, &root);
    const bool was_chosen =
        !look_up(NULL, (Name){SELF, NULL}) || position_of(SELF, find_root) == root.position;
    return was_chosen ? NULL : own_function((Name){name, NULL}, &root, own_position() + 1);
}

void *any_blas_function(const char *name, bool (*suits)(const void *, const void *),
                        const void *state) {
    return first_function((Name){name, NULL}, own_position() + 1, suits, state);
}

void *own_required_function(Name name, const void *caller) {
    Library root;
    find_root(caller, &root);
    void *found = own_function(name, &root, 0);
    /* The loader too takes a definition that has no version. */
    return found || !name.version ? found : own_function((Name){name.text, NULL}, &root, 0);
}
