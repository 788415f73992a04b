// Cuts an operation into smaller ones. That is how a solve becomes mostly products, and how
// anything is streamed through a GPU that cannot hold it.
#pragma once

#include <vector>

#include "base/problems/operation.hpp"

namespace blasgpu {

// It ends at a whole tile where it can, which keeps the blocks aligned.
int64_t first_half(int64_t length);

// To be run in order. There are none if it is too small. No output may overlap an input.
std::vector<Operation> halves(const Operation &whole);
// The same, but always cut along the triangle a.
std::vector<Operation> halves_of_triangle(const Operation &whole);

} // namespace blasgpu
