#pragma once

#include "pipeline/schedule.hpp"
#include "pipeline/tiling.hpp"

namespace blasgpu::pipeline {

// Adds the steps of the loop that tiling.hpp shows to the schedule, and finishes it.
void run_tiled_product(Schedule &schedule, Device &device, GemmKernel &kernel, const Gemm &problem,
                       const Tiling &tiling, char *workspace);

} // namespace blasgpu::pipeline
