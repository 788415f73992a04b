#include "gpu/faults.hpp"

#include <atomic>
#include <cstdlib>
#include <new>

#include "base/error.hpp"

namespace simulated {
namespace {

thread_local int unfailing_depth = 0;
std::atomic<long> allocations{0};

bool strikes(Site site) {
    if (site != fault.site || fault.after-- > 0 || (fault.struck && !fault.lasts)) return false;
    return fault.struck = true;
}

} // namespace

void pass(Site site) {
    if (strikes(site)) blasgpu::fail(fault.status, "an injected failure");
}

Unfailing::Unfailing() { ++unfailing_depth; }
Unfailing::~Unfailing() { --unfailing_depth; }

long live_allocations() { return allocations; }

} // namespace simulated

void *operator new(size_t bytes) {
    using namespace simulated;
    void *memory = unfailing_depth == 0 && strikes(Site::kNew) ? nullptr : std::malloc(bytes);
    if (!memory) throw std::bad_alloc();
    ++allocations;
    return memory;
}

void operator delete(void *memory) noexcept {
    if (memory) --simulated::allocations;
    std::free(memory);
}

// The sanitizers bring their own of each form, so none would forward to the two above.
void *operator new[](size_t bytes) { return operator new(bytes); }
void operator delete[](void *memory) noexcept { operator delete(memory); }
void operator delete(void *memory, size_t) noexcept { operator delete(memory); }
void operator delete[](void *memory, size_t) noexcept { operator delete(memory); }
