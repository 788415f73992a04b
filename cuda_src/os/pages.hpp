// Host memory, by the page.
#pragma once

#include <cstddef>

#include "base/matrix.hpp"

namespace blasgpu::os {

constexpr size_t kHugePageBytes = 2 << 20;

// Whole pages, huge ones where possible, or a failure with BLASGPU_ERROR_OUT_OF_MEMORY.
void *map_pages(size_t bytes);
void unmap_pages(void *memory, size_t bytes);
void hide_from_forks(void *memory, size_t bytes);
// What the system could hand out without swapping, or SIZE_MAX if it does not say.
size_t available_memory();

// Whether a sample of the range's pages has been touched before.
bool seems_resident(AddressRange range);
// These two act on the whole pages within the range, and change no byte of it.
void prefer_huge_pages(AddressRange range);
void fault_in_for_writing(AddressRange range);

} // namespace blasgpu::os
