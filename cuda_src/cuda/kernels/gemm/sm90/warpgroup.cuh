// The instructions of warpgroups: four warps that drive the tensor cores together.
#pragma once

#include "cuda/kernels/gemm/work.cuh"
#include "cuda/kernels/sm90/ptx.cuh"

namespace blasgpu::cuda::sm90 {

template <int Count>
__device__ void shrink_registers_to() {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Count));
}

template <int Count>
__device__ void grow_registers_to() {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Count));
}

__device__ inline int warpgroup_index() { return same_in_warp(threadIdx.x / kWarpgroupThreads); }

enum class Swizzle { kNone, k128Bytes, k64Bytes };

// Describes an operand in shared memory by two distances. Unswizzled and k-major, it is made of
// core matrices of 8 lines x 16 bytes: `leading` parts those along k, and `stride` across lines.
// Swizzled, it is made of runs of that size: `stride` parts each eight from the next, and `leading`
// the blocks of 64 lines, unless it is k-major.
__device__ inline uint64_t matrix_descriptor(const void *start, uint32_t leading_bytes,
                                             uint32_t stride_bytes, Swizzle swizzle) {
    return uint64_t(swizzle) << 62 | uint64_t(stride_bytes >> 4) << 32 |
           (leading_bytes >> 4) << 16 | (shared_address(start) & 0x3ffff) >> 4;
}

// What moves a descriptor's start by so many bytes, when added to it.
constexpr uint32_t descriptor_offset(uint32_t bytes) { return bytes >> 4; }

// One instruction covers this much of each line.
constexpr int kWgmmaDepthBytes = 32;

// clang-format off
#define BLASGPU_UP_TO_64 \
    "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, " \
    "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, " \
    "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, " \
    "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define BLASGPU_UP_TO_96 BLASGPU_UP_TO_64 ", " \
    "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, " \
    "%80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95"
#define BLASGPU_UP_TO_128 BLASGPU_UP_TO_96 ", " \
    "%96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, " \
    "%112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127"
#define BLASGPU_4(as, i) as(d[i]), as(d[i + 1]), as(d[i + 2]), as(d[i + 3])
#define BLASGPU_16(as, i) \
    BLASGPU_4(as, i), BLASGPU_4(as, i + 4), BLASGPU_4(as, i + 8), BLASGPU_4(as, i + 12)
#define BLASGPU_32(as, i) BLASGPU_16(as, i), BLASGPU_16(as, i + 16)
#define BLASGPU_64(as, i) BLASGPU_32(as, i), BLASGPU_32(as, i + 32)
// The operands after the sums are a, b, the flag and the two transposes.
#define BLASGPU_ONE_WIDTH(form, sums, descriptors, flag, options, ...) \
    asm volatile("{ .reg .pred accumulate; setp.ne.b32 accumulate, " flag ", 0;" \
                 "wgmma.mma_async.sync.aligned." form " {" sums "}, " descriptors \
                 ", accumulate" options "; }" \
                 : __VA_ARGS__ \
                 : "l"(a), "l"(b), "r"(int(accumulate)), "n"(int(!AKMajor)), "n"(int(!BKMajor)))
#define BLASGPU_KEEP(text) text
#define BLASGPU_DROP(text) ""
#define BLASGPU_WGMMA(form, as, scales, TRANSPOSES) \
    if constexpr (Count == 64) \
        BLASGPU_ONE_WIDTH("m64n128" form, BLASGPU_UP_TO_64, "%64, %65", "%66", \
                          scales TRANSPOSES(", %67, %68"), BLASGPU_64(as, 0)); \
    else if constexpr (Count == 96) \
        BLASGPU_ONE_WIDTH("m64n192" form, BLASGPU_UP_TO_96, "%96, %97", "%98", \
                          scales TRANSPOSES(", %99, %100"), BLASGPU_64(as, 0), \
                          BLASGPU_32(as, 64)); \
    else \
        BLASGPU_ONE_WIDTH("m64n256" form, BLASGPU_UP_TO_128, "%128, %129", "%130", \
                          scales TRANSPOSES(", %131, %132"), BLASGPU_64(as, 0), BLASGPU_64(as, 64))
// clang-format on

// Starts d = a b', or d += a b', for 64 lines of A and 128, 192 or 256 of B. Floats count as TF32.
template <class T, bool AKMajor = true, bool BKMajor = true, class Sum, int Count>
__device__ void wgmma(Sum (&d)[Count], uint64_t a, uint64_t b, bool accumulate) {
    static_assert(sizeof(T) == 2 || (AKMajor && BKMajor));
    if constexpr (std::is_same_v<T, __half>) {
        BLASGPU_WGMMA("k16.f32.f16.f16", "+f", ", 1, 1", BLASGPU_KEEP);
    } else if constexpr (std::is_same_v<T, __nv_bfloat16>) {
        BLASGPU_WGMMA("k16.f32.bf16.bf16", "+f", ", 1, 1", BLASGPU_KEEP);
    } else if constexpr (std::is_same_v<T, float>) {
        BLASGPU_WGMMA("k8.f32.tf32.tf32", "+f", ", 1, 1", BLASGPU_DROP);
    } else {
        static_assert(std::is_same_v<T, int8_t>);
        BLASGPU_WGMMA("k32.s32.s8.s8", "+r", "", BLASGPU_DROP);
    }
}

#undef BLASGPU_WGMMA
#undef BLASGPU_DROP
#undef BLASGPU_KEEP
#undef BLASGPU_ONE_WIDTH
#undef BLASGPU_64
#undef BLASGPU_32
#undef BLASGPU_16
#undef BLASGPU_4
#undef BLASGPU_UP_TO_128
#undef BLASGPU_UP_TO_96
#undef BLASGPU_UP_TO_64

// These two enclose a group of wgmmas. Groups finish in order.
__device__ inline void wgmma_begin() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
__device__ inline void wgmma_commit() {
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

template <int GroupsStillRunning>
__device__ void wgmma_wait() {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(GroupsStillRunning) : "memory");
}

// Keeps the compiler from moving a use of the registers across this point.
template <int Count>
__device__ void pin(float (&d)[Count]) {
#pragma unroll
    for (float &value : d) asm volatile("" : "+f"(value)::"memory");
}
template <int Count>
__device__ void pin(int (&d)[Count]) {
#pragma unroll
    for (int &value : d) asm volatile("" : "+r"(value)::"memory");
}

} // namespace blasgpu::cuda::sm90
