// All that the pipeline asks of a GPU. The tests have a second implementation, on the host.
#pragma once

#include "base/problems/operation.hpp"
#include "base/problems/solver.hpp"

namespace blasgpu::pipeline {

// Work in one lane runs in order. Lanes run side by side, unless a mark holds one back.
enum Lane { kUpload, kCompute, kDownload };
constexpr int kLanes = 3;

// A point in a lane. Setting it again forgets the earlier point.
struct Mark {
    Lane lane;
    int index;
};
constexpr int kMarksPerLane = 32;

// How pageable memory reaches the link.
struct Copying {
    int most_threads;
    int64_t chunk_bytes = 0; // 0 leaves it to the device's Grain
};

// The sizes in which work is cut. Measured on an H100 with PCIe 5 and 16 Xeon cores.
struct Grain {
    // One transfer from or to the library's pinned memory. Each costs a few microseconds.
    int64_t chunk_bytes = 2 << 20;
    int chunks_each_way = 12;
    // One thread's turn at a chunk. Many share each, so that the first is ready soon.
    int64_t piece_bytes = 128 << 10;
    // One transfer from or to the caller's pinned memory, whose runs must not be shorter than this.
    int64_t direct_bytes = 32 << 20;
    int64_t least_direct_run_bytes = 256;
    // Sides of tiles are multiples of these.
    int64_t tile_unit = 128;
    int64_t depth_unit = 64;
};

// Only the calling thread uses it. Every function may fail, unless it says otherwise.
class Device {
public:
    virtual ~Device() = default;

    // The `device` of the matrices in its memory.
    virtual int index() const = 0;
    virtual Grain grain() const { return {}; }
    // In bytes a second, one way.
    virtual double link_rate() const = 0;
    virtual size_t total_memory() const = 0;
    virtual size_t free_memory() = 0;

    // The workspace, with `bytes` to `limit` bytes. It fails with BLASGPU_ERROR_OUT_OF_MEMORY, or
    // is free for work in the compute lane from now on.
    virtual char *reserve(size_t bytes, size_t limit) = 0;

    virtual void pin(void *memory, size_t bytes) = 0;
    virtual bool is_pinned(AddressRange range) = 0;

    // Each side is in device or pinned memory. Types and strides may differ, as for `convert`.
    // Neither this nor `combine` applies `conjugated`.
    virtual void copy(Lane lane, const Copy &copy) = 0;
    // In the compute lane: to = alpha x + beta y in double precision, where a factor of 0 or an
    // empty matrix leaves out its term, and then the epilogue. `to` may be `x` or `y`.
    virtual void combine(Scalar alpha, const Matrix &x, Scalar beta, const Matrix &y,
                         const Matrix &to, const Epilogue &epilogue) = 0;
    // In the compute lane, on column-major matrices of one type that need no copy: `to` becomes the
    // transpose of `from`, or for a Hermitian result the conjugate transpose. If they are one
    // matrix, its lower triangle gives the upper one, and a Hermitian diagonal becomes real.
    virtual void mirror(const Matrix &from, const Matrix &to, bool is_hermitian) = 0;

    virtual void set(Mark mark) = 0;
    virtual bool has_passed(Mark mark) = 0;
    virtual void hold_back(Lane lane, Mark until) = 0;
    // Returns when no lane will touch memory any more, even after a failure.
    virtual void drain() noexcept = 0;
};

// The kernel that serves every tile of one product.
class GemmKernel {
public:
    virtual ~GemmKernel() = default;

    // Never more for a smaller product.
    virtual size_t scratch_bytes(const GemmShape &shape) const = 0;
    virtual double seconds(const GemmShape &shape, bool same_a) const = 0;
    // In the compute lane, on operands that need no copy. `same_a` says that A and the scratch
    // memory are those of the previous launch, and unchanged.
    virtual void launch(const Gemm &tile, char *scratch, bool same_a) = 0;
};

// The kernels that serve any other routine, on device operands.
class OperationKernels {
public:
    virtual ~OperationKernels() = default;

    virtual size_t scratch_bytes(const Operation &operation) = 0;
    // In the compute lane.
    virtual void launch(const Operation &operation, char *scratch) = 0;
};

// The kernels that serve one call of a solver, on device operands.
class SolverKernels {
public:
    virtual ~SolverKernels() = default;

    // As Device::reserve, for `bytes` and then as much scratch memory as they want and can get.
    virtual char *reserve(const SolverProblem &problem, size_t bytes) = 0;
    // In the compute lane, on operands that are laid out as those were.
    // Only the LU of one matrix beyond kMostSmallOrder may have a `crossing`.
    virtual void launch(const SolverProblem &problem, char *scratch, Crossing *crossing) = 0;
};

} // namespace blasgpu::pipeline
