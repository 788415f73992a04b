// The model of a kernel's time, whose constants are in the kernel table.
#pragma once

#include "cuda/plan/plan.hpp"

namespace blasgpu::cuda {

double operand_bytes(const GemmShape &shape, blasgpu_type type);
// The most that the kernel copies of A and B into the workspace, padding included.
double packed_bytes(const Kernel &kernel, const GemmShape &shape, blasgpu_type type, bool same_a);

class Estimate {
public:
    // The choice's division is ignored.
    Estimate(const KernelChoice &choice, const GemmShape &shape, bool same_a);

    double seconds(const Division &division) const;
    // No division that cuts tiles takes less.
    double least_seconds_if_cut() const;

    int64_t tiles, steps;
    int64_t masked_tiles = 0; // those of them that the diagonal of a triangular result crosses
    int64_t groups;           // of multiprocessors, that each work on a tile

private:
    double tile_seconds(int64_t count, double step_count) const;
    double call_seconds(double in_tiles, double partial_bytes) const;

    const KernelChoice choice_;
    double step_length_ = 1; // as a share of the table's time
    double memory_seconds_, packed_bytes_;
};

} // namespace blasgpu::cuda
