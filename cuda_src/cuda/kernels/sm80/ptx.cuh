// The instructions that came with compute capability 8.0, each wrapped once.
#pragma once

#include "cuda/kernels/numbers.cuh"
#include <cstdint>

namespace blasgpu::cuda {

__device__ inline uint32_t shared_address(const void *pointer) {
    return static_cast<uint32_t>(__cvta_generic_to_shared(pointer));
}

// A barrier for some of a block's warps. Number 0 is that of __syncthreads.
__device__ inline void sync_threads(int barrier, int threads) {
    asm volatile("bar.sync %0, %1;" ::"r"(barrier), "r"(threads) : "memory");
}

// The shuffle tells the compiler that a warp agrees on it, so what follows from it can stay in
// uniform registers.
__device__ inline unsigned same_in_warp(unsigned value) { return __shfl_sync(~0u, value, 0); }

// threadIdx.x, as a value of which the compiler knows nothing. Else it would work out ahead of a
// loop every address and condition that follows from it, and run out of registers.
__device__ inline unsigned thread_index_anew() {
    unsigned index = threadIdx.x;
    asm volatile("mov.b32 %0, %0;" : "+r"(index));
    return index;
}

// ---- Copies to shared memory that one thread starts, and that pass through no register ----

template <int Bytes>
__device__ void async_copy(uint32_t to, const void *from, bool wanted, bool zeros_instead) {
#define BLASGPU_ASYNC_COPY(cache)                                                                  \
    asm volatile("{ .reg .pred wanted, zeros;"                                                     \
                 "  setp.ne.b32 wanted, %3, 0;"                                                    \
                 "  setp.ne.b32 zeros, %4, 0;"                                                     \
                 "  @wanted cp.async." cache ".shared.global [%0], [%1], %2, zeros; }" ::"r"(to),  \
                 "l"(from), "n"(Bytes), "r"(int(wanted)), "r"(int(zeros_instead))                  \
                 : "memory")
    // Only 16 bytes can go past the L1 cache.
    if constexpr (Bytes == 16)
        BLASGPU_ASYNC_COPY("cg");
    else
        BLASGPU_ASYNC_COPY("ca");
#undef BLASGPU_ASYNC_COPY
}

// 16 bytes, of which those beyond `bytes` are not read and become zeros.
__device__ inline void async_copy_first(uint32_t to, const void *from, int bytes,
                                        bool wanted = true) {
    asm volatile("{ .reg .pred wanted;"
                 "  setp.ne.b32 wanted, %3, 0;"
                 "  @wanted cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2; }" ::"r"(to),
                 "l"(from), "r"(bytes), "r"(int(wanted))
                 : "memory");
}

// A thread's copies land in the order of their groups.
__device__ inline void async_copies_commit() {
    asm volatile("cp.async.commit_group;" ::: "memory");
}
template <int GroupsStillRunning>
__device__ void async_groups_wait() {
    asm volatile("cp.async.wait_group %0;" ::"n"(GroupsStillRunning) : "memory");
}
__device__ inline void async_copies_wait() { asm volatile("cp.async.wait_all;" ::: "memory"); }

// ---- Numbers ----

// The NaN that it gives has no sign.
__device__ inline float max_or_nan(float a, float b) {
    float larger;
    asm("max.NaN.f32 %0, %1, %2;" : "=f"(larger) : "f"(a), "f"(b));
    return larger;
}

__device__ inline uint32_t nearest_tf32(uint32_t bits) {
    asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(__uint_as_float(bits)));
    return bits;
}

// Two BF16 values, with the first in the lower half.
__device__ inline uint32_t bf16_pair(float first, float second) {
    uint32_t pair;
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
    return pair;
}

// The same, but Inf becomes the largest finite value.
__device__ inline uint32_t finite_bf16_pair(float first, float second) {
    uint32_t pair;
    asm("cvt.rn.satfinite.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
    return pair;
}

__device__ inline float of_bf16_pair(uint32_t pair, int which) {
    return __uint_as_float(which == 0 ? pair << 16 : pair & 0xffff0000);
}

// ---- Matrices that one warp holds ----

// d += a b', for 16 and 8 lines. Lane l holds line l / 4 at k = l % 4, and at every fourth k after
// that; of `a`, line l / 4 + 8 by turns with it. Of `d`, it holds in element 2 h + i row
// l / 4 + 8 h and column 2 (l % 4) + i.
#if __CUDA_ARCH__ >= 900
__device__ inline void fp64_mma(double (&d)[4], const double (&a)[2], const double (&b)[1]) {
    asm volatile(
        "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, "
        "{%0, %1, %2, %3};"
        : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
        : "d"(a[0]), "d"(a[1]), "d"(b[0]));
}
__device__ inline void fp64_mma(double (&d)[4], const double (&a)[4], const double (&b)[2]) {
    asm volatile(
        "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
        "{%8, %9}, {%0, %1, %2, %3};"
        : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
        : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b[0]), "d"(b[1]));
}
__device__ inline void fp64_mma(double (&d)[4], const double (&a)[8], const double (&b)[4]) {
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, "
                 "%7, %8, %9, %10, %11}, "
                 "{%12, %13, %14, %15}, {%0, %1, %2, %3};"
                 : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
                 : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(a[4]), "d"(a[5]), "d"(a[6]),
                   "d"(a[7]), "d"(b[0]), "d"(b[1]), "d"(b[2]), "d"(b[3]));
}
#else
template <int Atoms>
__device__ void fp64_mma(double (&d)[4], const double (&a)[2 * Atoms], const double (&b)[Atoms]) {
#pragma unroll
    for (int i = 0; i < 2 * Atoms; ++i)
        asm volatile(
            "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+d"(d[i % 2 * 2]), "+d"(d[i % 2 * 2 + 1])
            : "d"(a[i]), "d"(b[i / 2]));
}
#endif

// The same for 32 bytes of k, of which lane l holds word l % 4 and the fourth after that. Floats
// count as TF32.
template <class T, class Sum>
__device__ void mma(Sum (&d)[4], const uint32_t (&a)[4], const uint32_t (&b)[2]) {
#define BLASGPU_MMA(shape, types, as)                                                              \
    asm("mma.sync.aligned." shape ".row.col." types " {%0, %1, %2, %3}, {%4, %5, %6, %7}, "        \
        "{%8, %9}, {%0, %1, %2, %3};"                                                              \
        : as(d[0]), as(d[1]), as(d[2]), as(d[3])                                                   \
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))
    if constexpr (std::is_same_v<T, __half>)
        BLASGPU_MMA("m16n8k16", "f32.f16.f16.f32", "+f");
    else if constexpr (std::is_same_v<T, __nv_bfloat16>)
        BLASGPU_MMA("m16n8k16", "f32.bf16.bf16.f32", "+f");
    else if constexpr (std::is_same_v<T, float>)
        BLASGPU_MMA("m16n8k8", "f32.tf32.tf32.f32", "+f");
    else
        BLASGPU_MMA("m16n8k32", "s32.s8.s8.s32", "+r");
#undef BLASGPU_MMA
}

// Loads four 8 x 8 matrices of 16-bit values. Lane l gives the address of run l % 8 of matrix l /
// 8, and gets word l % 4 of run l / 4 of each, or of its transpose.
template <bool Transposes>
__device__ void load_matrices(uint32_t (&words)[4], uint32_t run) {
#define BLASGPU_LOAD(option)                                                                       \
    asm volatile("ldmatrix.sync.aligned.m8n8.x4" option ".shared.b16 {%0, %1, %2, %3}, [%4];"      \
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])                  \
                 : "r"(run))
    if constexpr (Transposes)
        BLASGPU_LOAD(".trans");
    else
        BLASGPU_LOAD("");
#undef BLASGPU_LOAD
}

} // namespace blasgpu::cuda
