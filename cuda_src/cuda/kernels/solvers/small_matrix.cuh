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

    // These two return `info`. `partner` becomes the row that this lane's row was swapped with, and
    // `origin` the row whose content has come here.
    __device__ int factor_lu(int &partner, int &origin) {
        T row[Lanes];
        read_row(lane, row);
        int failed = 0, position = lane; // rows stay with their lanes until the end
#pragma unroll 1
        for (int j = 0; j < order_; ++j) {
            const Nominee<T> own = Nominee<T>::of(row[0], position * 32 + lane, position == j);
            const bool may_serve = position >= j && lane < order_;
            const int best = (may_serve ? own : Nominee<T>{}).template best_of_lanes<Lanes>().row();
            const int source = best % 32, chosen = best / 32;
            position = lane == source ? j : position == j ? chosen : position;
            if (lane == j) partner = chosen, origin = source;
            const T value = from_lane(source, row[0]);
            if (is_zero(value) && !failed) failed = j + 1;
            if (position > j)
                row[0] = Pivot<T>(is_zero(value) ? number<T>(1) : value).divide(row[0]);
            advance(row, j, position > j, [&](int k) { return from_lane(source, row[k]); });
        }
        __syncwarp();
        read_row(origin, row);
        __syncwarp();
#pragma unroll
        for (int col = 0; col < Lanes; ++col) tile_[col][lane] = row[col];
        __syncwarp();
        return failed;
    }

    __device__ int factor_cholesky() {
        T row[Lanes];
        read_row(lane, row);
        int failed = 0;
#pragma unroll 1
        for (int j = 0; j < order_; ++j) {
            const Root<PartOf<T>> root(from_lane(j, real_part(row[0])));
            if (root.has_failed && !failed) failed = j + 1;
            const T l = row[0] =
                lane == j ? number<T>(root.value) : times_real(root.reciprocal, row[0]);
            advance(row, j, true, [&](int k) { return conjugate(from_lane(j + k, l)); });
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

    __device__ void read_row(int index, T (&row)[Lanes]) const {
#pragma unroll
        for (int col = 0; col < Lanes; ++col) row[col] = tile_[col][index];
    }

    // Puts column j away, and moves the later ones down by a place as it updates them. So the loop
    // over columns need not be unrolled for `row` to stay in registers.
    template <class OfPivotRow>
    __device__ void advance(T (&row)[Lanes], int j, bool is_updated, OfPivotRow of_pivot_row) {
        const T factor = negate(tile_[j][lane] = row[0]);
#pragma unroll
        for (int k = 1; k < Lanes; ++k) {
            if (k % 4 == 0 && j + k >= order_) break;
            const T updated = multiply_add(factor, of_pivot_row(k), row[k]);
            row[k - 1] = is_updated ? updated : row[k];
        }
    }

    Memory &tile_;
    const int order_;
};

} // namespace blasgpu::cuda
