// The quick way out for a tile of FP16 or BF16 results that needs no C, bias or ReLU.
#pragma once

#include "cuda/kernels/gemm/formats/strip.cuh"

namespace blasgpu::cuda::sm80 {

// Each column is shifted like its place in D, so that most of it leaves in aligned chunks.
template <class T, int Rows, int Cols>
class alignas(16) HalfTile {
public:
    // By all threads of a block. It is free again when this returns.
    template <int Threads, class Sums>
    __device__ void write(const Sums &sums, const Target<T> &tile) {
        take(sums, tile);
        __syncthreads();
        // A thread's columns are a multiple of a chunk apart, so they are shifted alike.
        give<uint4, Threads, Rows / kChunk>(tile, [](int slot, int first, int end) {
            return kChunk * slot >= first && kChunk * (slot + 1) <= end ? kChunk * slot : kNone;
        });
        give<T, Threads, 2 * kChunk>(tile, [](int slot, int first, int end) {
            const int place = slot < kChunk ? slot : end / kChunk * kChunk + slot - kChunk;
            return place >= first && place < end && (slot >= kChunk || first > 0) ? place : kNone;
        });
        __syncthreads();
    }

private:
    static constexpr int kChunk = kVectorLength<T>, kNone = -1;

    __device__ static int shift_of(const Target<T> &tile, int col) {
        return (reinterpret_cast<uintptr_t>(tile.d) / sizeof(T) + col * tile.ldd) % kChunk;
    }

    template <class Sums>
    __device__ void take(const Sums &sums, const Target<T> &tile) {
        const int lane = threadIdx.x % 32;
        const int row = Sums::first_row() + lane / 4, col = Sums::first_col() + lane % 4 * 2;
        const int rows[] = {row + shift_of(tile, col), row + shift_of(tile, col + 1)};
#pragma unroll
        for (int i = 0; i < Sums::kDown; ++i)
#pragma unroll
            for (int e = 0; e < 8 * Sums::kAcross; ++e)
                columns_[col + col_offset(e)][rows[e % 2] + 16 * i + line_offset(e)] =
                    convert<T>(scale(tile.alpha, sums.squares[i][e / 8][e % 8]));
    }

    // `place_of(slot, first, end)` says which Part of a column one of its `Slots` threads writes.
    template <class Part, int Threads, int Slots, class PlaceOf>
    __device__ void give(const Target<T> &tile, PlaceOf place_of) const {
        constexpr int gap = Threads / Slots;
        static_assert(gap % kChunk == 0);
        const int first_col = threadIdx.x / Slots, shift = shift_of(tile, first_col);
        const int place = place_of(threadIdx.x % Slots, shift, shift + tile.rows);
        if (place == kNone) return;
        T *to = tile.d + first_col * tile.ldd + (place - shift);
#pragma unroll
        for (int i = 0; i < Cols; i += gap, to += gap * tile.ldd)
            store_if(first_col + i < tile.cols, reinterpret_cast<Part *>(to),
                     reinterpret_cast<const Part &>(columns_[first_col + i][place]));
    }

    T columns_[Cols][Rows + kChunk];
};

} // namespace blasgpu::cuda::sm80
