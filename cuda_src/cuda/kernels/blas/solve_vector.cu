// The triangular solve for one vector, in any storage, as a single kernel.
//
// A block takes a band of rows. It subtracts each earlier band's share as soon as that is solved,
// then solves its own tile of the diagonal, and posts the result. Bands go to blocks in the order
// in which those start, so a block waits only for ones that are running.
#include "cuda/kernels/blas/substitution.cuh"

namespace blasgpu::cuda {
namespace {

template <class T>
constexpr int kSide = sizeof(T) > 8 ? 32 : 64;

// A solved value on its way to other blocks. Each word carries a mark of its own, so that a reader
// needs one trip to memory, and no fence.
template <class T>
class Letter {
    static constexpr int kWords = sizeof(T) / 4;

public:
    __device__ void post(T value) volatile {
        unsigned words[kWords];
        memcpy(words, &value, sizeof value);
#pragma unroll
        for (int i = 0; i < kWords; ++i) marked_[i] = uint64_t(1) << 32 | words[i];
    }

    // Many readers that all ask for whole letters would delay the one that is in a hurry. So the
    // others watch a single word, of a letter that comes no sooner.
    __device__ T await(const volatile Letter *watched) const volatile {
        unsigned words[kWords];
        for (;;) {
            uint64_t all = ~uint64_t(0);
#pragma unroll
            for (int i = 0; i < kWords; ++i) {
                const uint64_t word = marked_[i];
                words[i] = unsigned(word), all &= word;
            }
            if (all >> 32) break;
            while (watched && !(watched->marked_[0] >> 32)) {
            }
        }
        T value;
        memcpy(&value, words, sizeof value);
        return value;
    }

private:
    uint64_t marked_[kWords];
};

// Lane l holds rows l, l + 32, ... of a tile. This solves for the 32 rows of group `own`, and
// updates the later ones. `negated[j][i]` is -A(i, j).
template <class T, int Groups, int Pitch>
__device__ __forceinline__ void substitute(T (&values)[Groups], int own, const Pivot<T> &pivot,
                                           const T (*negated)[Pitch], unsigned width) {
    const int lane = threadIdx.x % 32;
#pragma unroll 8
    for (int j = 0; j < 32; ++j) {
        const T solved = of_lane(j, pivot.divide(values[own]));
#pragma unroll
        for (int group = own; group < Groups; ++group) {
            const T a = negated[32 * own + j][32 * group + lane];
            if (unsigned(32 * (group - own) + lane - j - 1) < width)
                values[group] = multiply_add(a, solved, values[group]);
        }
    }
    values[own] = pivot.divide(values[own]);
}

template <class T>
__global__ void __launch_bounds__(kBlockThreads, sizeof(T) == 8 ? 2 : 4)
    solve_vector(const BLASGPU_GRID_CONSTANT LowerTriangle<T> a, Vector<T> x, unsigned *bands_begun,
                 Letter<T> *letters) {
    constexpr int side = kSide<T>, slices = kBlockThreads / side, each = side / slices;
    __shared__ T diagonal_tile[side][side + 1], solved[2][side], sums[slices][side];
    __shared__ unsigned own_band;
    follow_previous_kernel();
    if (threadIdx.x == 0) own_band = atomicAdd(bands_begun, 1);
    __syncthreads();

    // Either way, neighbouring threads read neighbouring elements.
    const int own_row = a.a.row_major ? threadIdx.x / slices : threadIdx.x % side;
    const int slice = a.a.row_major ? threadIdx.x % slices : threadIdx.x / side;
    const int64_t band = own_band, first_row = band * side, row = first_row + own_row;
    T as[each];
    const auto load_tile = [&](int64_t tile) {
#pragma unroll
        for (int e = 0; e < each; ++e) as[e] = a.load(row, tile * side + slice + e * slices);
    };

    load_tile(band);
#pragma unroll
    for (int e = 0; e < each; ++e) diagonal_tile[slice + e * slices][own_row] = a.negated(as[e]);
    Pivot<T> pivots[side / 32];
#pragma unroll
    for (int group = 0; group < side / 32; ++group)
        pivots[group] = a.pivot(first_row + 32 * group + threadIdx.x % 32);

    T sum = load_if(slice == 0 && row < a.order, x.at(a.index(row)));
    for (int64_t tile = max(int64_t(0), first_row - a.width) / side; tile < band; ++tile) {
        load_tile(tile);
        if (threadIdx.x < side)
            solved[tile % 2][threadIdx.x] = letters[tile * side + threadIdx.x].await(
                tile + 1 < band ? &letters[tile * side + side - 1] : nullptr);
        __syncthreads();
        const int first_stored = max(int64_t(0), row - a.width - tile * side);
#pragma unroll
        for (int e = 0; e < each; ++e)
            if (const int col = slice + e * slices; col >= first_stored)
                sum = multiply_add(a.negated(as[e]), solved[tile % 2][col], sum);
    }
    sums[slice][own_row] = sum;
    __syncthreads();
    if (threadIdx.x >= 32) return;

    T values[side / 32] = {};
#pragma unroll
    for (int group = 0; group < side / 32; ++group) {
#pragma unroll
        for (int s = 0; s < slices; ++s)
            values[group] = add(values[group], sums[s][32 * group + threadIdx.x]);
    }
#pragma unroll
    for (int group = 0; group < side / 32; ++group) {
        substitute(values, group, pivots[group], diagonal_tile, min(a.width, int64_t(side)));
        const int64_t solved_row = first_row + 32 * group + threadIdx.x;
        if (gridDim.x > 1) letters[solved_row].post(values[group]);
        store_if(solved_row < a.order, x.at(a.index(solved_row)), values[group]);
    }
}

} // namespace

void queue_vector_solve(Pass &pass, const Operation &operation) {
    with_blas_type(operation.type, [&](auto value) {
        using T = decltype(value);
        const int64_t bands = ceil_div(operation.c.rows(), kSide<T>), count = bands * kSide<T>;
        // The counter follows the letters, and all start as zeros.
        const int64_t bytes = (count + 1) * sizeof(Letter<T>);
        auto *letters = static_cast<Letter<T> *>(pass.take(bytes));
        if (!pass.is_rehearsal)
            check(cudaMemsetAsync(letters, 0, bytes, pass.queue.stream()), "clearing workspace");
        launch<solve_vector<T>>(pass, bands, LowerTriangle<T>(operation.a), Vector<T>(operation.c),
                                reinterpret_cast<unsigned *>(letters + count), letters);
    });
    pass.outcome.method = "substitution";
}

} // namespace blasgpu::cuda
