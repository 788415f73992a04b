// A small square matrix in shared memory, which some lanes of a warp serve, one for each row.
#pragma once

#include "cuda/kernels/pivot.cuh"
#include "cuda/kernels/solvers/nominee.cuh"
#include "cuda/kernels/solvers/root.cuh"

namespace blasgpu::cuda {

// Every lane of the warp must make the same calls, also those beyond the order or the last item.
template <class T, int Lanes>
class SmallMatrix {
public:
    using Memory = T[Lanes][Lanes + 1]; // [column][row]

    __device__ SmallMatrix(Memory &memory, int order, bool exists)
        : lane(threadIdx.x % Lanes), has_row(exists && lane < order), tile_(memory), order_(order) {
    }

    __device__ void load(const Items<T> &from, bool is_lower) {
        T values[Lanes];
        for_each_run(from, is_lower, [&](int run, bool exists, const T *place, T &) {
            values[run] = load_if(exists, place);
        });
        for_each_run(from, is_lower,
                     [&](int run, bool, const T *, T &cell) { cell = values[run]; });
        __syncwarp();
    }
    __device__ void store(const Items<T> &to, bool is_lower) {
        for_each_run(to, is_lower,
                     [&](int, bool exists, T *place, T &cell) { store_if(exists, place, cell); });
    }

    // `partner` becomes the row that this lane's row was swapped with, and `origin` the row whose
    // content has come here.
    __device__ void factor_lu(int &partner, int &origin) {
        T row[Lanes];
        read_row(row);
        int position = lane < order_ ? lane : -1; // rows stay with their lanes until the end
#pragma unroll
        for (int j = 0; j < Lanes; ++j) {
            if (j == order_) break;
            const int source = pivot_lane(row[j], position, j),
                      chosen = from_lane(source, position);
            const T value = from_lane(source, row[j]);
            position = before_swap(position, j, chosen);
            if (lane == j) partner = chosen, origin = source;
            const T multiplier = Pivot<T>(is_zero(value) ? number<T>(1) : value).divide(row[j]);
            const bool is_below = position > j;
            if (is_below) row[j] = multiplier;
#pragma unroll
            for (int k = j + 1; k < Lanes; ++k) {
                const T above = from_lane(source, row[k]);
                if (is_below) row[k] = multiply_add(negate(multiplier), above, row[k]);
            }
        }
        __syncwarp();
#pragma unroll
        for (int col = 0; col < Lanes; ++col) tile_[col][position < 0 ? lane : position] = row[col];
        __syncwarp();
    }

    // Returns `info`.
    __device__ int factor_cholesky() {
        T row[Lanes];
        read_row(row);
        int failed = 0;
#pragma unroll 1
        for (int j = 0; j < order_; ++j) {
            const Root<PartOf<T>> root(from_lane(j, real_part(row[0])));
            if (root.has_failed && !failed) failed = j + 1;
            const T l = tile_[j][lane] =
                lane == j ? number<T>(root.value) : times_real(root.reciprocal, row[0]);
            // Each column moves down by a place, so this loop need not be unrolled.
#pragma unroll
            for (int k = 1; k < Lanes; ++k) {
                if (k % 4 == 0 && j + k >= order_) break;
                row[k - 1] = multiply_add(negate(l), conjugate(from_lane(j + k, l)), row[k]);
            }
        }
        __syncwarp();
        return failed;
    }

    // The row whose content these swaps bring here.
    __device__ int origin_by(int partner) const {
        int origin = lane;
        for (int j = order_ - 1; j >= 0; --j)
            origin = before_swap(origin, j, from_lane(j, partner));
        return origin;
    }

    __device__ int first_zero_on_diagonal() const {
        const bool is_singular = has_row && is_zero(tile_[lane][lane]);
        return (Lanes + 1 - largest_of_lanes<Lanes>(is_singular ? Lanes - lane : 0)) % (Lanes + 1);
    }

    // One triangle of the matrix, or of its transpose.
    struct Triangle {
        bool is_lower, transposed, conjugated;
        Pivot<T> pivot; // of this lane's row
    };
    __device__ Triangle triangle(bool is_lower, bool transposed, bool conjugated,
                                 bool has_unit_diagonal) const {
        const T diagonal = conjugate_if(conjugated, tile_[lane][lane]);
        return {is_lower, transposed, conjugated,
                Pivot<T>(has_unit_diagonal || !has_row ? number<T>(1) : diagonal)};
    }

    __device__ T solve(const Triangle &a, T x) const {
        const int step = a.is_lower ? 1 : -1, pitch = a.transposed ? 1 : Lanes + 1;
        const T *own_row = a.transposed ? &tile_[lane][0] : &tile_[0][lane];
#pragma unroll 4
        for (int left = order_ - 1, j = a.is_lower ? 0 : left; left > 0; --left, j += step) {
            const T element = negate(conjugate_if(a.conjugated, own_row[j * pitch]));
            const T solved = from_lane(j, a.pivot.divide(x));
            if ((lane - j) * step > 0) x = multiply_add(element, solved, x);
        }
        return a.pivot.divide(x);
    }

    const int lane;
    const bool has_row;

private:
    template <class Value>
    __device__ static Value from_lane(int source, Value value) {
        return by_words(value,
                        [&](unsigned word) { return __shfl_sync(~0u, word, source, Lanes); });
    }

    // The lanes go along each run.
    template <class Body>
    __device__ void for_each_run(const Items<T> &a, bool is_lower, Body body) {
        const int64_t pitch = a.row_major ? a.row_step : a.col_step;
        const int first = is_lower && a.row_major ? lane : 0;
        const int end = !has_row ? 0 : is_lower && !a.row_major ? lane + 1 : order_;
        T *cell = a.row_major ? &tile_[lane][0] : &tile_[0][lane], *place = a.data + lane;
#pragma unroll
        for (int run = 0; run < Lanes; ++run, place += pitch, cell += a.row_major ? 1 : Lanes + 1)
            body(run, run >= first && run < end, place, *cell);
    }

    __device__ void read_row(T (&row)[Lanes]) const {
#pragma unroll
        for (int col = 0; col < Lanes; ++col) row[col] = tile_[col][lane];
    }

    // The leading bits nearly always decide, and leave room for the lane in the same word.
    __device__ int pivot_lane(T value, int position, int j) const {
        const PartOf<T> measure = magnitude(value);
        const unsigned leading =
            sizeof measure == 8 ? __double2hiint(measure) : __float_as_int(measure);
        const unsigned own = (position >= j ? leading & ~31u : 0) | lane;
        const unsigned best = largest_of_lanes<Lanes>(own);
        if (__any_sync(~0u, (own ^ best) - 1 < 31 || isnan(measure)))
            return exact_pivot_lane(value, position, j);
        return best % 32;
    }

    __device__ __noinline__ static int exact_pivot_lane(T value, int position, int j) {
        const auto own = Nominee<T>::of(value, position * 32 + threadIdx.x % Lanes, position == j);
        return (position >= j ? own : Nominee<T>{}).template best_of_lanes<Lanes>().row() % 32;
    }

    Memory &tile_;
    const int order_;
};

} // namespace blasgpu::cuda
