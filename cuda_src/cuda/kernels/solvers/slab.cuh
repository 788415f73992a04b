// The rows of a strip that one block holds.
#pragma once

#include "cuda/kernels/divisor.cuh"
#include "cuda/kernels/solvers/items.cuh"

namespace blasgpu::cuda {

constexpr int kMostStripThreads = 512, kMostStripWarps = kMostStripThreads / 32;

// Neighbouring elements of a row, which move in one access.
template <class T>
struct alignas(StripPlan::kPackBytes) Pack {
    static constexpr int kLength = StripPlan::kPackBytes / sizeof(T);
    T at[kLength];
};

template <class T>
constexpr int kMostWidth = StripPlan::most_width(sizeof(T));

template <class T>
struct Strip {
    Items<T> a;
    Divisor rows_each, packs; // the latter are those of a row

    Strip(const StripPlan &plan, const Matrix &strip)
        : a(strip), rows_each(plan.rows_each), packs(ceil_div(plan.width, Pack<T>::kLength)) {}
};

// It holds a column of packs, and then the next. Their pitch is odd, so that neither a row nor a
// column meets a bank twice.
template <class T>
class Slab {
public:
    static constexpr int kPack = Pack<T>::kLength;

    __device__ Slab(const Strip<T> &strip, int rank, void *memory)
        : first_row(rank * strip.rows_each.value()),
          rows(max(0, min(int(strip.rows_each.value()), strip.a.rows - first_row))),
          width(strip.a.cols), packs(strip.packs.value()), strip_(strip),
          pitch_(strip.rows_each.value() + 1), memory_(static_cast<Pack<T> *>(memory)) {}

    __device__ Pack<T> &pack(int row, int index) const { return memory_[index * pitch_ + row]; }
    __device__ T &operator()(int row, int col) const {
        return pack(row, unsigned(col) / kPack).at[unsigned(col) % kPack];
    }
    __device__ T *spare_column(int index) const { return pack(0, packs).at + index * pitch_; }

    // The rest of the last pack becomes zeros.
    __device__ void load(const Items<T> &from) const {
        constexpr int in_flight = 8;
        for (unsigned first = threadIdx.x; first < count(); first += in_flight * blockDim.x) {
            Pack<T> loaded[in_flight];
#pragma unroll
            for (int i = 0; i < in_flight; ++i) {
                const Place place = place_of(first + i * blockDim.x, from.row_major);
                const T *start = from.at(first_row + place.row, place.pack * kPack);
#pragma unroll
                for (int e = 0; e < kPack; ++e)
                    loaded[i].at[e] = load_if(place.holds(e), start + e * from.col_step);
            }
#pragma unroll
            for (int i = 0; i < in_flight; ++i) {
                const Place place = place_of(first + i * blockDim.x, from.row_major);
                if (place.holds(0)) pack(place.row, place.pack) = loaded[i];
            }
        }
        __syncthreads();
    }

    // Stores `shown(value, row, col)`, for the row in the strip.
    template <class Show>
    __device__ void store(const Items<T> &to, Show shown) const {
#pragma unroll 2
        for (unsigned index = threadIdx.x; index < count(); index += blockDim.x) {
            const Place place = place_of(index, to.row_major);
            if (!place.holds(0)) continue;
            const Pack<T> values = pack(place.row, place.pack);
            const int row = first_row + place.row, col = place.pack * kPack;
#pragma unroll
            for (int e = 0; e < kPack; ++e)
                store_if(place.holds(e), to.at(row, col) + e * to.col_step,
                         shown(values.at[e], row, col + e));
        }
    }
    __device__ void store(const Items<T> &to) const {
        store(to, [](T value, int, int) { return value; });
    }

    const int first_row, rows, width, packs;

private:
    struct Place {
        int row, pack, elements;

        __device__ bool holds(int e) const { return e < elements; }
    };

    __device__ unsigned count() const { return packs * strip_.rows_each.value(); }
    // Neighbouring threads take what lies side by side in the matrix.
    __device__ Place place_of(unsigned index, bool row_major) const {
        const Divisor &run = row_major ? strip_.packs : strip_.rows_each;
        const int across = run.quotient(index), along = index - across * run.value();
        const int row = row_major ? across : along, pack = row_major ? along : across;
        return {row, pack, row < rows ? width - pack * kPack : 0};
    }

    const Strip<T> &strip_;
    const int pitch_;
    Pack<T> *const memory_;
};

} // namespace blasgpu::cuda
