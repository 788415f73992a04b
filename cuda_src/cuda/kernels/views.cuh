// Operands as the kernels beside GEMM's see them, and what else those kernels share.
#pragma once

#include "cuda/kernels/factor.cuh"
#include "cuda/kernels/guarded_access.cuh"
#include "cuda/kernels/launch.cuh"
#include "cuda/kernels/routines.hpp"
#include "cuda/kernels/warp.cuh"

namespace blasgpu::cuda {

constexpr int kBlockBits = 8, kBlockThreads = 1 << kBlockBits;

// For a kernel's launch bounds. A multiprocessor of Turing holds only 1024 threads.
constexpr int resident_blocks(int wanted) {
#if __CUDA_ARCH__ == 750
    wanted = std::min(wanted, 4);
#endif
    return wanted;
}

template <class Body>
void with_blas_type(blasgpu_type type, Body body) {
    with_compute_type(type, [&](auto value) {
        if constexpr (!kIsHalf<decltype(value)>) body(value);
    });
}

struct Grid {
    Grid(int64_t blocks, int threads = kBlockThreads, bool must_spread = false)
        : blocks(blocks), threads(threads), must_spread(must_spread) {}

    int64_t blocks;
    int threads;
    // Blocks that start early crowd onto whichever multiprocessors have room first.
    bool must_spread;
};

// The kernel must begin with follow_previous_kernel().
template <auto Kernel, class... Arguments>
void launch(const Pass &pass, const Grid &grid, const Arguments &...arguments) {
    if (pass.is_rehearsal) return;
    const bool starts_early = pass.gpu.is_hopper() && !grid.must_spread;
    Launch{pass.queue.stream(), grid.blocks, grid.threads, 0, 1, starts_early}(kPortable<Kernel>,
                                                                               arguments...);
}

__device__ inline void follow_previous_kernel() {
    wait_for_previous_kernel();
    let_next_kernel_start();
}

// The nearest of 0 to `most`.
__device__ inline int within(int64_t value, int most) {
    return max(int64_t(0), min(value, int64_t(most)));
}

template <class T>
struct Vector {
    T *data;
    int64_t step;
    bool conjugated; // which its user applies

    explicit Vector(const Operand &x)
        : data(static_cast<T *>(x.matrix.data)), step(x.matrix.step),
          conjugated(x.matrix.conjugated) {}

    __device__ T *at(int64_t index) const { return data + index * step; }
    __device__ T get_if(bool wanted, int64_t index) const {
        return conjugate_if(conjugated, load_if(wanted, at(index)));
    }
};

// A matrix in any storage.
template <class T>
struct Stored {
    T *data;
    Runs runs;
    int64_t stride; // of a batch
    Structure structure;
    bool row_major, conjugated;

    explicit Stored(const Operand &x)
        : data(static_cast<T *>(x.matrix.data)), runs(x.runs()), stride(x.matrix.stride),
          structure(x.structure), row_major(x.matrix.row_major), conjugated(x.matrix.conjugated) {}

    __device__ Stored item(int64_t index) const {
        Stored one = *this;
        one.data += index * stride;
        return one;
    }
    __device__ T *in_run(int64_t i, int64_t j) const { return data + runs.start(j) + i; }
    __device__ T *at(int64_t row, int64_t col) const {
        return in_run(row_major ? col : row, row_major ? row : col);
    }
    __device__ T diagonal(int64_t index) const {
        if (structure == Structure::kUnitTriangular) return number<T>(1);
        const T value = *in_run(index, index);
        return real_if(structure == Structure::kHermitian, conjugate_if(conjugated, value));
    }
};

} // namespace blasgpu::cuda
