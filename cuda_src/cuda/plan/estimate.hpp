// The model of a kernel's time, whose constants for each kernel are in the kernel table.
#pragma once

#include "cuda/plan/family.hpp"

namespace blasgpu::cuda {

// What a call costs beside its tiles. Rates are in bytes a second.
struct Overheads {
    double launch_seconds; // on the host, for each kernel
    double start_seconds, memory_rate, cache_bytes;
    double summing_seconds, summing_rate; // of the parts of cut tiles
    double packing_seconds, packing_rate;
};

extern const Overheads kOverheads;

// Tiles that would leave multiprocessors idle are cut along k: all of them if there are few, and
// else those of the last wave. Their parts wait in the workspace, and are summed in a fixed order.
struct Division {
    static constexpr int64_t kMostPartialTiles = 1024;

    int64_t whole_tiles = 0, cut_tiles = 0;
    int64_t parts = 1;
    int64_t part_depth = 0;

    int64_t tiles() const { return whole_tiles + cut_tiles; }
    int64_t partial_tiles() const { return cut_tiles * parts; }
    int64_t pieces() const { return whole_tiles + partial_tiles(); }
};

double operand_bytes(const GemmShape &shape, blasgpu_type type);

// What each bound on the workspace allows beyond its share of those.
constexpr double kSpareBytes = 4 << 20;

inline bool are_sides_multiples_of(int bytes, const GemmShape &shape, blasgpu_type type) {
    return uint64_t(shape.m | shape.n | shape.k) * size_of(type) % bytes == 0;
}

class Estimate {
public:
    Estimate(const Kernel &kernel, const DeviceProperties &gpu, const GemmShape &shape,
             blasgpu_type type, Triangle triangle, bool same_a);

    double seconds(const Division &division) const;
    // No division that cuts tiles takes less.
    double least_seconds_if_cut() const;

    Tiles tiles;
    int64_t masked_tiles = 0; // those of them that the diagonal of a triangular result crosses
    const int64_t groups;     // of multiprocessors, that each work on a tile

private:
    double tile_seconds(int64_t count, double step_count) const;
    double call_seconds(double in_tiles, double partial_bytes) const;

    const Kernel &kernel_;
    const blasgpu_type type_;
    const bool has_triangular_factor_;
    const double slowdown_, memory_slowdown_, packed_bytes_, own_seconds_;
    double memory_seconds_;
};

} // namespace blasgpu::cuda
