// A kernel for the verbs in which each element's work stands alone.
#pragma once

#include "array/axes.hpp"
#include "cuda/kernels/views.cuh"

namespace blasgpu::cuda {

// A thread has an element in each of up to this many pieces of the slowest axis, so that the
// divisions that find the first serve them all.
constexpr int kMostPieces = 8;

// `piece` has the number of elements in one, and the offsets from one to the next.
template <class Step>
__global__ void __launch_bounds__(kBlockThreads)
    each_element(Step step, int64_t count, Axis piece, Offsets slowest,
                 const BLASGPU_GRID_CONSTANT Axes others) {
    int64_t index = int64_t(blockIdx.x) * kBlockThreads + threadIdx.x;
    Offsets at = others.offsets(index, 0, others.count(), slowest);
    follow_previous_kernel();
    if (index >= piece.length) return;
#pragma unroll 1
    for (; index < count; index += piece.length, at = moved(at, piece.strides)) step(at);
}

// `step` gets the offsets of one element in each array.
template <class Step>
void queue_for_each(const Pass &pass, Axes axes, const Step &step) {
    constexpr int64_t enough_threads = 1 << 19;
    const int64_t count = axes.elements();
    const Axis slowest = axes.remove_slowest();
    const int64_t pieces = std::clamp<int64_t>(count / enough_threads, 1, kMostPieces);
    const int64_t length = ceil_div(slowest.length, pieces);
    const Axis piece{axes.elements() * length, moved({}, slowest.strides, length)};
    launch<each_element<Step>>(pass, ceil_div(piece.length, kBlockThreads), step, count, piece,
                               slowest.strides, axes);
}

} // namespace blasgpu::cuda
