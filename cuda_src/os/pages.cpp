#include "os/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>

#include "core/error.hpp"

namespace blasgpu::os {
namespace {

// MADV_POPULATE_WRITE, from Linux 5.14. Older headers lack the name.
constexpr int kPopulateWrite = 23;

uintptr_t page_bytes() { return uintptr_t(sysconf(_SC_PAGESIZE)); }
void *pointer_to(uintptr_t address) { return reinterpret_cast<void *>(address); }
uintptr_t align_up(uintptr_t address, uintptr_t unit) { return (address + unit - 1) / unit * unit; }

AddressRange whole_pages_in(AddressRange range) {
    return {align_up(range.begin, page_bytes()), range.end / page_bytes() * page_bytes()};
}

bool advise(AddressRange range, int advice) {
    const auto [begin, end] = whole_pages_in(range);
    return begin >= end || madvise(pointer_to(begin), end - begin, advice) == 0;
}

} // namespace

void *map_pages(size_t bytes) {
    // A huge page must be aligned, so map more than is needed and give the ends back.
    const size_t alignment = bytes >= kHugePageBytes ? kHugePageBytes : page_bytes();
    const size_t kept = align_up(bytes, page_bytes()), mapped = kept + alignment;
    void *memory = bytes > PTRDIFF_MAX ? MAP_FAILED
                                       : mmap(nullptr, mapped, PROT_READ | PROT_WRITE,
                                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        fail(BLASGPU_ERROR_OUT_OF_MEMORY, "out of host memory for ", bytes, " bytes");
    const uintptr_t start = reinterpret_cast<uintptr_t>(memory), begin = align_up(start, alignment);
    if (begin > start) munmap(memory, begin - start);
    munmap(pointer_to(begin + kept), start + mapped - (begin + kept));
    prefer_huge_pages({begin, begin + kept});
    return pointer_to(begin);
}

void unmap_pages(void *memory, size_t bytes) { munmap(memory, bytes); }

void hide_from_forks(void *memory, size_t bytes) { madvise(memory, bytes, MADV_DONTFORK); }

size_t available_memory() {
    std::FILE *file = std::fopen("/proc/meminfo", "re");
    if (!file) return SIZE_MAX;
    size_t kibibytes = SIZE_MAX / 1024;
    for (char line[256]; std::fgets(line, sizeof line, file);)
        if (std::sscanf(line, "MemAvailable: %zu", &kibibytes) == 1) break;
    std::fclose(file);
    return kibibytes * 1024;
}

bool seems_resident(AddressRange range) {
    // Not the ends, which an allocator's own notes may have brought in.
    for (const int eighths : {1, 4, 7}) {
        const uintptr_t sample = range.begin + (range.end - range.begin) / 8 * eighths;
        unsigned char state = 0;
        if (mincore(pointer_to(sample / page_bytes() * page_bytes()), 1, &state) == 0 &&
            !(state & 1))
            return false;
    }
    return true;
}

void prefer_huge_pages(AddressRange range) { advise(range, MADV_HUGEPAGE); }

void fault_in_for_writing(AddressRange range) {
    if (advise(range, kPopulateWrite)) return;
    const auto [begin, end] = whole_pages_in(range);
    for (uintptr_t page = begin; page < end; page += page_bytes())
        __atomic_fetch_add(static_cast<volatile char *>(pointer_to(page)), 0, __ATOMIC_RELAXED);
}

} // namespace blasgpu::os
