// Device and pinned memory. A device address faults on the host, as a real one does.
#pragma once

#include "base/matrix.hpp"
#include "support/elements.hpp"

namespace simulated {

// Full of NaN.
void *allocate(size_t bytes);
void deallocate(void *address);
bool is_device_address(const void *address);
// Where the bytes of a device or pinned range are. It must lie within one allocation.
char *reach(const void *address, size_t bytes);
Elements reach(const blasgpu::Matrix &matrix);

void pin(void *memory, size_t bytes);
void unpin(void *memory);
bool is_pinned(blasgpu::AddressRange range);
// Of the device or pinned range that holds an address, or 0.
uintptr_t start_of_range(uintptr_t address);
bool is_mapped(void *page);

struct Holdings {
    size_t device_bytes = 0, pinned_bytes = 0;
};
Holdings holdings();

} // namespace simulated
