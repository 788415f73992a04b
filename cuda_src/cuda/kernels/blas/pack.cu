// The pack family: copies a dense matrix, and on the way scales it, changes its layout, or spells
// out its structure. Tiles pass through shared memory, so that both sides go along their runs.
#include "cuda/kernels/divisor.cuh"
#include "cuda/kernels/views.cuh"

namespace blasgpu::cuda {
namespace {

template <class T>
constexpr int kSide = sizeof(T) > 8 ? 32 : 64;

// A part at a time, since complex operands may come here for their lack of alignment.
template <class T>
__device__ void write_if(bool wanted, T *to, T value) {
    auto *parts = reinterpret_cast<PartOf<T> *>(to);
    if constexpr (kIsComplex<T>)
        store_if(wanted, parts, value.x), store_if(wanted, parts + 1, value.y);
    else
        store_if(wanted, parts, value);
}

// This thread's elements of a square of a matrix: one place, in every few runs.
template <class T>
class Square {
public:
    static constexpr int kGap = kBlockThreads / kSide<T>, kEach = kSide<T> / kGap;

    __device__ Square(const Stored<T> &x, int64_t first_i, int64_t first_j)
        : pitch_(kGap * x.runs.pitch) {
        const int64_t i = first_i + place(), j = first_j + run(0);
        start_ = x.in_run(i, j);
        first_ = within(i - x.runs.after - j, kSide<T>);
        end_ =
            i < x.runs.length ? within(min(x.runs.count, i + x.runs.before + 1) - j, kSide<T>) : 0;
    }

    __device__ static int place() { return threadIdx.x % kSide<T>; }
    __device__ static int run(int e) { return threadIdx.x / kSide<T> + e * kGap; }
    __device__ bool holds_any() const { return first_ < end_; }
    __device__ bool holds(int e) const { return e * kGap >= first_ && e * kGap < end_; }
    __device__ T *at(int e) const { return start_ + e * pitch_; }

private:
    T *start_;
    int64_t pitch_;
    int first_, end_;
};

template <class T>
__global__ void __launch_bounds__(kBlockThreads)
    pack(const BLASGPU_GRID_CONSTANT Stored<T> sources,
         const BLASGPU_GRID_CONSTANT Stored<T> targets, Factor<T> given_alpha, unsigned tiles_along,
         Divisor tiles_each) {
    constexpr int side = kSide<T>, each = Square<T>::kEach;
    __shared__ T tile[side][side + 1]; // [run of `to`][place]
    follow_previous_kernel();
    const unsigned item = tiles_each.quotient(blockIdx.x), index = tiles_each.remainder(blockIdx.x);
    const Stored<T> from = sources.item(item), to = targets.item(item);
    const int64_t first_i = int64_t(index % tiles_along) * side;
    const int64_t first_j = int64_t(index / tiles_along) * side;
    const Square<T> target(to, first_i, first_j);
    if (!__syncthreads_or(target.holds_any())) return;

    const T alpha = given_alpha.get();
    const bool is_hermitian = from.structure == Structure::kHermitian;
    // A beta in device memory may turn out to ask for herk's quick return.
    if (is_hermitian && to.structure == from.structure && to.data == from.data && is_one(alpha))
        return;
    const auto read = [&](bool turned, bool conjugates, bool is_mirror) {
        const Square<T> source(from, turned ? first_j : first_i, turned ? first_i : first_j);
        if (is_mirror && !source.holds_any()) return;
        T values[each];
#pragma unroll
        for (int e = 0; e < each; ++e)
            values[e] = load_parts_if(source.holds(e) && !is_zero(alpha), source.at(e));
#pragma unroll
        for (int e = 0; e < each; ++e)
            if (source.holds(e) || !is_mirror)
                (turned ? tile[source.place()][source.run(e)]
                        : tile[source.run(e)][source.place()]) =
                    conjugate_if(conjugates, values[e]);
    };
    const bool turned = from.row_major != to.row_major;
    read(turned, from.conjugated, false);
    __syncthreads();
    if (is_hermitian || from.structure == Structure::kSymmetric) {
        read(!turned, from.conjugated != is_hermitian, true);
        __syncthreads();
    }

#pragma unroll
    for (int e = 0; e < each; ++e) {
        T value = tile[target.run(e)][target.place()];
        if (first_i == first_j && target.run(e) == target.place())
            value = from.structure == Structure::kUnitTriangular ? number<T>(1)
                                                                 : real_if(is_hermitian, value);
        write_if(target.holds(e), target.at(e), is_one(alpha) ? value : scale(alpha, value));
    }
}

} // namespace

void queue_pack(Pass &pass, Scalar alpha, const Operand &from, const Operand &to) {
    with_blas_type(to.matrix.type, [&](auto value) {
        using T = decltype(value);
        const int64_t along = ceil_div(to.matrix.run_length(), kSide<T>);
        const int64_t each = along * ceil_div(to.matrix.run_count(), kSide<T>);
        launch<pack<T>>(pass, each * to.matrix.count, Stored<T>(from), Stored<T>(to),
                        Factor<T>(alpha), unsigned(along), Divisor(each));
    });
}

} // namespace blasgpu::cuda
