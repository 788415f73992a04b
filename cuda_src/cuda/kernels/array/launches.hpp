// The kernels for arrays of any rank. All arrays are on the GPU, and no input would be overwritten.
#pragma once

#include "array/map.hpp"
#include "array/problem.hpp"
#include "cuda/kernels/pass.hpp"

namespace blasgpu::cuda {

void queue_map(const Pass &pass, const Map &problem);
// Whether the quicker kernel for maps of bools could take it.
bool queued_as_logic(const Pass &pass, const Map &problem);

void queue_verb(Pass &pass, const Reduction &problem);
void queue_verb(Pass &pass, const Scan &problem);
void queue_verb(Pass &pass, const Sort &problem);
void queue_verb(Pass &pass, const Search &problem);
void queue_verb(Pass &pass, const Indexed &problem);
void queue_verb(Pass &pass, const Find &problem);
void queue_verb(Pass &pass, const Series &problem);

} // namespace blasgpu::cuda
