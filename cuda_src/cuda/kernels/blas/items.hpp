#pragma once

#include "base/problems/pointer_batch.hpp"
#include "cuda/runtime/primary_context.hpp"

namespace blasgpu::cuda {

void launch_item_copy(Stream stream, const ItemCopy &copy);

} // namespace blasgpu::cuda
