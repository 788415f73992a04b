#include "gpu/memory.hpp"

#include <sys/mman.h>

#include <map>
#include <mutex>

#include "gpu/faults.hpp"
#include "gpu/gpu.hpp"
#include "support/check.hpp"

namespace simulated {
namespace {

// No process can address memory with this bit set.
constexpr uintptr_t kDeviceBit = uintptr_t(1) << 55;

std::mutex mutex;
std::map<uintptr_t, size_t> &ranges = *new std::map<uintptr_t, size_t>;

char *on_host(const void *address) {
    return reinterpret_cast<char *>(uintptr_t(address) & ~kDeviceBit);
}

void enter(const void *address, size_t bytes) {
    const Unfailing unfailing;
    const std::lock_guard lock(mutex);
    CHECK(ranges.emplace(uintptr_t(address), bytes).second);
}

void remove(const void *address) {
    const std::lock_guard lock(mutex);
    CHECK(ranges.erase(uintptr_t(address)) == 1);
}

// Or 0.
uintptr_t start_of_range_around(uintptr_t begin, uintptr_t end) {
    const std::lock_guard lock(mutex);
    auto range = ranges.upper_bound(begin);
    if (range == ranges.begin()) return 0;
    --range;
    return end <= range->first + range->second ? range->first : 0;
}

} // namespace

void *allocate(size_t bytes) {
    const size_t backed = gpu.dry_run ? 1 : bytes;
    void *memory = nullptr;
    CHECK(posix_memalign(&memory, 256, backed) == 0);
    std::memset(memory, kPoison, backed);
    void *address = reinterpret_cast<void *>(uintptr_t(memory) | kDeviceBit);
    enter(address, backed);
    return address;
}

void deallocate(void *address) {
    remove(address);
    std::free(on_host(address));
}

bool is_device_address(const void *address) { return uintptr_t(address) & kDeviceBit; }

char *reach(const void *address, size_t bytes) {
    CHECK(start_of_range_around(uintptr_t(address), uintptr_t(address) + bytes));
    return on_host(address);
}

Elements reach(const blasgpu::Matrix &x) {
    Elements elements{on_host(x.data), x.type, x.rows, x.cols, x.step, x.ld, x.count, x.stride};
    if (x.row_major) std::swap(elements.down, elements.along);
    if (x.rows == 0 || x.cols == 0) return elements;
    CHECK(x.device == (is_device_address(x.data) ? 0 : blasgpu::kHost));
    CHECK(uintptr_t(x.data) % width_of(part_of(x.type)) == 0);
    reach(static_cast<char *>(x.data) - elements.bytes_before(), elements.bytes_spanned());
    return elements;
}

void pin(void *memory, size_t bytes) { enter(memory, bytes); }

void unpin(void *memory) { remove(memory); }

bool is_pinned(blasgpu::AddressRange range) {
    return start_of_range_around(range.begin, range.end);
}

uintptr_t start_of_range(uintptr_t address) { return start_of_range_around(address, address + 1); }

bool is_mapped(void *page) { return msync(page, 1, MS_ASYNC) == 0; }

Holdings holdings() {
    const std::lock_guard lock(mutex);
    Holdings held;
    for (const auto &[address, bytes] : ranges)
        (address & kDeviceBit ? held.device_bytes : held.pinned_bytes) += bytes;
    return held;
}

} // namespace simulated
