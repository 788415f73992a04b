// What a plan asks of a family of GEMM kernels. The answers are in cuda/families.
#pragma once

#include "base/arithmetic.hpp"
#include "base/problems/gemm.hpp"
#include "cuda/plan/rates.hpp"
#include "cuda/plan/triangle.hpp"

namespace blasgpu::cuda {

// In nanoseconds, for one tile on one multiprocessor.
struct TileTime {
    float each_step, once;

    double seconds(double steps, double ends) const {
        return 1e-9 * (each_step * steps + once * ends);
    }
};

class Family;

// A row of the kernel table.
struct Kernel {
    const char *name;
    const Family *family;
    int rows, cols, step; // of a tile, which is walked along k in steps
    int multiprocessors;  // that work on one tile
    int resident;         // tiles that they hold at once
    TileTime shared;      // a tile's share of the time, when other tiles fill its pauses
    TileTime alone;
    // The share by which a step is slower if a side is no multiple of 32 bytes. Half of it applies
    // if one is no multiple of 128, since runs then tend to straddle cache lines.
    float ragged;

    size_t partial_tile_bytes(blasgpu_type type) const {
        return size_t(rows) * cols * size_of(sum_type_of(type));
    }
};

// Those for one compute type. Of two that are equally fast, the first serves.
struct KernelList {
    blasgpu_type type;
    const Kernel *first, *last;

    const Kernel *begin() const { return first; }
    const Kernel *end() const { return last; }
};

struct Tiles {
    int64_t count, steps;
    double step_length = 1, end_length = 1; // as shares of the table's times
};

// How much of a result a family's usual method did not serve.
struct Fallbacks {
    unsigned long long *count; // in device memory, or NULL for a family with only one method
    int64_t out_of;            // the whole of this launch
};

struct KernelCall;

// The defaults are those of a kernel that tiles any product on any GPU, and packs nothing.
class Family {
public:
    // ---- Eligibility ----

    virtual bool is_allowed(const DeviceProperties &, const Settings &) const { return true; }
    virtual bool can_serve(const GemmShape &, blasgpu_type, Triangle) const { return true; }
    virtual bool can_cut_tiles() const { return true; }
    // Without room for the parts of its cut tiles, whether it still beats every other family.
    virtual bool is_best_even_uncut() const { return false; }
    // Whether it leaves some tiles to the table's next kernel. Its own row then has that kernel's
    // tiles and times. Its product has a list of tiles, so a batch is launched item by item.
    virtual bool has_stand_in() const { return false; }

    // ---- Estimate ----

    virtual Tiles tiles(const Kernel &kernel, const GemmShape &shape, blasgpu_type) const {
        return {ceil_div(shape.m, kernel.rows) * ceil_div(shape.n, kernel.cols) * shape.count,
                ceil_div(shape.k, kernel.step)};
    }
    // How many times longer a tile takes on this GPU than the table says.
    virtual double slowdown(const Kernel &, const DeviceProperties &gpu, blasgpu_type type) const {
        const Rates own = rates_of(gpu), reference = rates_of(reference_gpu());
        return is_double(type) ? reference.fp64 / own.fp64 : reference.fp32 / own.fp32;
    }
    // What the time of packing is reckoned by. With `same_a`, the previous launch has packed A.
    virtual double timed_packed_bytes(const GemmShape &shape, blasgpu_type type,
                                      bool /*same_a*/) const {
        return packed_bytes(shape, type);
    }

    // Of a family with a stand-in, when that gets no tile.
    virtual double own_seconds(const GemmShape &, blasgpu_type, Triangle,
                               const DeviceProperties &) const {
        return 0;
    }

    // ---- Workspace ----

    // The most that it copies of A and B. These two are in doubles, for products of any size.
    virtual double packed_bytes(const GemmShape &, blasgpu_type) const { return 0; }
    // What a workspace of `bytes` has left for the parts of cut tiles.
    virtual double room_for_partials(const GemmShape &shape, blasgpu_type type,
                                     double bytes) const {
        return bytes - packed_bytes(shape, type);
    }
    // The size of KernelCall::packed, for these operands or for any of this shape.
    virtual size_t scratch_bytes(const Gemm &gemm, size_t partial_bytes) const {
        return most_scratch_bytes(gemm.shape(), gemm.compute_type, partial_bytes);
    }
    virtual size_t most_scratch_bytes(const GemmShape &, blasgpu_type,
                                      size_t /*partial_bytes*/) const {
        return 0;
    }

    // ---- Launch ----

    virtual Fallbacks launch(const KernelCall &call) const = 0;
};

} // namespace blasgpu::cuda
