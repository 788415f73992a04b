// QR of a strip. Each block's letter has the dot products of the present column with every column.
// Those give the reflector, its effect on the later columns, and a column of s. So one exchange
// serves a column.
#pragma once

#include "cuda/kernels/solvers/nominee.cuh"
#include "cuda/kernels/solvers/reflector.cuh"
#include "cuda/kernels/solvers/team.cuh"

namespace blasgpu::cuda {

// Step j also finishes reflector j - 1, so that the slab is read only once for both.
template <class T, class Team>
class QrStrip {
    using Real = PartOf<T>;
    using Exponent = Exponents<Real>;
    static constexpr int kPack = Pack<T>::kLength;

public:
    struct Shared {
        Outbox<T> outbox;
        T sums[kMostStripWarps][kMostWidth<T>];
        int exponents[kMostStripWarps];
        Reflector<T> reflector;
        Letter<T> multiples; // of v, that each later column gains
    };

    __device__ QrStrip(const Team &team, const Slab<T> &slab, Shared &shared)
        : team_(team), slab_(slab), shared_(shared), x_(slab.spare_column(0)),
          v_(slab.spare_column(1)) {}

    // Turns column j - 1 into v, and reflects column j. Returns the block's exponent for that.
    __device__ int begin_column(int j) const {
        const Reflector<T> last = j > 0 ? shared_.reflector : Reflector<T>{};
        int exponent = Exponent::kLeast;
        for (int row = threadIdx.x; row < slab_.rows; row += kMostStripThreads) {
            const int in_strip = slab_.first_row + row;
            if (in_strip < j - 1) continue;
            T v{};
            if (j > 0) {
                const bool is_diagonal = in_strip == j - 1;
                v = is_diagonal ? number<T>(1) : scale(last.to_v, times_real(last.shrink, x_[row]));
                v_[row] = v, slab_(row, j - 1) = is_diagonal ? last.beta : v;
            }
            if (j == slab_.width || in_strip <= j) continue;
            x_[row] = j > 0 ? multiply_add(v, shared_.multiples[j], slab_(row, j)) : slab_(row, j);
            exponent = max(exponent, Exponent::of(x_[row]));
        }
        exponent = largest_of_lanes(exponent);
        if (lane_ == 0) shared_.exponents[warp_] = exponent;
        __syncthreads();
        return largest_of_lanes(shared_.exponents[lane_ % kMostStripWarps]);
    }

    // A warp takes one pack of some rows. It reflects that, and sums its products with x.
    __device__ void write_letter(int j, int exponent) const {
        const int shares = kMostStripWarps / slab_.packs;
        const int index = warp_ % slab_.packs, share = warp_ / slab_.packs;
        if (share < shares) sum_pack(j, exponent, index, share, shares);
        __syncthreads();
        if (lane_ >= slab_.width) return;
        if (warp_ == 0) {
            T sum = shared_.sums[0][lane_];
            for (int other = 1; other < shares; ++other) sum = add(sum, shared_.sums[other][lane_]);
            shared_.outbox.own[lane_] = sum;
            if (lane_ == 0) shared_.outbox.own.note.x = exponent;
        } else if (warp_ == 1 && team_.rank == 0) {
            shared_.outbox.diagonal[lane_] = slab_(j, lane_);
        }
    }

    __device__ void read_letters(int j, const Letter<T> *letters, const Items<T> &tau,
                                 const Items<T> &s) const {
        int exponent = Exponent::kLeast;
        for (int block = lane_; block < team_.size; block += 32)
            exponent = max(exponent, int(letters[block].note.x));
        exponent = largest_of_lanes(exponent);
        const int col = min(lane_, slab_.width - 1);
        T sum{};
#pragma unroll 3
        for (int block = warp_; block < team_.size; block += kMostStripWarps) {
            const Real factor = Exponent::ratio(letters[block].note.x, exponent);
            sum = add(sum, times_real(col == j ? factor * factor : factor, letters[block][col]));
        }
        if (lane_ < slab_.width) shared_.sums[warp_][col] = sum;
        const T diagonal = letters[team_.size][col];
        __syncthreads();
        if (warp_ == 0) make_reflector(j, col, exponent, diagonal, tau, s);
        __syncthreads();
    }

private:
    __device__ void sum_pack(int j, int exponent, int index, int share, int shares) const {
        const Real shrink = Exponent::ratio(Exponent::kOfOne, exponent);
        const bool is_reflected = j > 0 && (index + 1) * kPack > j;
        const Pack<T> multiples = is_reflected ? shared_.multiples.pack(index) : Pack<T>{};
        Pack<T> dots{};
        Real squares = 0;
#pragma unroll 2
        for (int row = 32 * share + lane_; row < slab_.rows; row += 32 * shares) {
            const int in_strip = slab_.first_row + row;
            Pack<T> values = slab_.pack(row, index);
            const T x = times_real(shrink, conjugate(x_[row]));
            if (is_reflected && in_strip >= j - 1) {
                const T v = v_[row];
#pragma unroll
                for (int e = 0; e < kPack; ++e)
                    if (index * kPack + e >= j)
                        values.at[e] = multiply_add(v, multiples.at[e], values.at[e]);
                slab_.pack(row, index) = values;
            }
            if (in_strip <= j) continue;
#pragma unroll
            for (int e = 0; e < kPack; ++e) dots.at[e] = multiply_add(x, values.at[e], dots.at[e]);
            squares += real_part(multiply_add(x, conjugate(x), T{}));
        }
#pragma unroll
        for (int e = 0; e < kPack; ++e) {
            const int col = index * kPack + e;
            const T sum = join_lanes(col == j ? number<T>(squares) : dots.at[e], add<T>);
            if (lane_ == 0) shared_.sums[share][col] = sum;
        }
    }

    __device__ void make_reflector(int j, int col, int exponent, T diagonal, const Items<T> &tau,
                                   const Items<T> &s) const {
        T sums[4] = {};
#pragma unroll
        for (int warp = 0; warp < kMostStripWarps; ++warp)
            sums[warp % 4] = add(sums[warp % 4], shared_.sums[warp][col]);
        const T sum = add(add(sums[0], sums[1]), add(sums[2], sums[3]));
        const Reflector<T> made(of_lane(j, diagonal), real_part(of_lane(j, sum)), exponent);
        const bool is_identity = is_zero(made.tau);
        // (1, v)^H times the column
        const T dot = is_identity ? diagonal : multiply_add(conjugate(made.to_dots), sum, diagonal);
        if (lane_ < kMostWidth<T>)
            shared_.multiples[lane_] = is_identity ? T{} : scale(negate(conjugate(made.tau)), dot);
        if (lane_ == 0) shared_.reflector = made;
        if (team_.rank > 0 || lane_ > j) return;
        if (lane_ == j) *tau.at(j) = made.tau;
        if (s.data) *s.at(lane_, j) = lane_ == j ? reciprocal_of_tau(made.tau) : conjugate(dot);
    }

    const Team &team_;
    const Slab<T> &slab_;
    Shared &shared_;
    T *const x_, *const v_; // the present column below the diagonal, and the last reflector
    const int lane_ = threadIdx.x % 32, warp_ = threadIdx.x / 32;
};

template <class T, class Team>
__global__ void __launch_bounds__(kMostStripThreads, 1)
    qr_strip(const BLASGPU_GRID_CONSTANT typename Team::Setup setup,
             const BLASGPU_GRID_CONSTANT Strip<T> strip, Items<T> tau, Items<T> v, Items<T> s) {
    __shared__ typename QrStrip<T, Team>::Shared shared;
    const Team team(setup);
    const Slab<T> slab(strip, team.rank, team.slab());
    const QrStrip<T, Team> steps(team, slab, shared);
    follow_previous_kernel();
    slab.load(strip.a);
#pragma unroll 1
    for (int j = 0;; ++j) {
        const int exponent = steps.begin_column(j);
        if (j == slab.width) break;
        steps.write_letter(j, exponent);
        steps.read_letters(j, team.exchange(j, shared.outbox, slab.packs), tau, s);
    }
    slab.store(strip.a);
    if (v.data)
        slab.store(v, [](T value, int row, int col) {
            return row > col ? value : row == col ? number<T>(1) : T{};
        });
    team.part();
}

template <template <class> class Team>
void launch_qr_strip(Pass &pass, const StripPlan &plan, const Matrix &strip, const Matrix &tau,
                     const Matrix &v, const Matrix &s) {
    with_blas_type(strip.type, [&](auto value) {
        using T = decltype(value);
        Team<T>::template launch<qr_strip<T, Team<T>>>(pass, plan, 1, kMostStripThreads,
                                                       Strip<T>(plan, strip), Items<T>(tau),
                                                       Items<T>(v), Items<T>(s));
    });
}

} // namespace blasgpu::cuda
