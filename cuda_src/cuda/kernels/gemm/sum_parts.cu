// Adds up the parts of cut tiles, in a fixed order, and writes the result.
#include "cuda/kernels/float_pair.cuh"
#include "cuda/kernels/gemm/launchers.hpp"
#include "cuda/kernels/gemm/target.cuh"
#include "cuda/kernels/launch.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kThreads = 256;
constexpr int kElementsEach = 4;
// With many parts, several crews of threads each take some of them, so that few loads wait in turn.
constexpr int kPartsEach = 4, kMostCrews = 32;

// It starts as zeros. Floats are added with twice their digits.
template <class Sum>
struct Total {
    Sum sum;

    __device__ void add(Sum x) { sum = cuda::add(sum, x); }
    __device__ void add(const Total &other) { add(other.sum); }
    __device__ Sum rounded() const { return sum; }
};
template <>
struct Total<float> : FloatPair {};
template <>
struct Total<ComplexFloat> {
    FloatPair re, im;

    __device__ void add(ComplexFloat x) { re.add(x.x), im.add(x.y); }
    __device__ void add(const Total &other) { re.add(other.re), im.add(other.im); }
    __device__ ComplexFloat rounded() const { return {re.rounded(), im.rounded()}; }
};

// Each thread has so little to do that its instructions set the time. So the mask of a triangle is
// compiled apart, and nothing is divided by a variable.
template <class T, bool HasTriangle>
__global__ void __launch_bounds__(kThreads)
    sum_parts(const BLASGPU_GRID_CONSTANT DeviceGemm<T> gemm, Triangle triangle, unsigned crews,
              Divisor tile_blocks) {
    using Sum = SumOf<T>;
    __shared__ Total<Sum> totals[kElementsEach][kThreads];
    const Pieces &pieces = gemm.pieces;
    const unsigned tile = tile_blocks.quotient(blockIdx.x);
    const unsigned area = pieces.tile_rows * pieces.tile_cols;
    // A crew's size and a tile's height are powers of two.
    const unsigned crew_size = kThreads >> (__ffs(crews) - 1);
    const unsigned crew = threadIdx.x * crews / kThreads;
    const unsigned first = tile_blocks.remainder(blockIdx.x) * crew_size * kElementsEach +
                           (threadIdx.x & (crew_size - 1));
    const Sum *partials = static_cast<const Sum *>(pieces.partials);
    const unsigned part_pitch = pieces.cut_tiles.value() * area;
    const Piece piece = pieces.tile(pieces.whole_tiles + tile);
    const int64_t first_row = int64_t(piece.row) * pieces.tile_rows;
    const int64_t first_col = int64_t(piece.col) * pieces.tile_cols;
    const int rows = min(gemm.m - first_row, int64_t(pieces.tile_rows));
    const int cols = min(gemm.n - first_col, int64_t(pieces.tile_cols));
    int row[kElementsEach], col[kElementsEach];
    bool exists[kElementsEach];
#pragma unroll
    for (int i = 0; i < kElementsEach; ++i) {
        row[i] = (first + i * crew_size) & (pieces.tile_rows - 1);
        col[i] = (first + i * crew_size) >> (__ffs(pieces.tile_rows) - 1);
        exists[i] = row[i] < rows && col[i] < cols &&
                    (!HasTriangle || triangle.holds(first_row + row[i], first_col + col[i]));
    }
    let_next_kernel_start();
    wait_for_previous_kernel();
    if (sizeof(PartOf<T>) == 8 && piece.depth == 0) return; // see Pieces::is_dropped

    Total<Sum> total[kElementsEach] = {};
#pragma unroll 1
    for (unsigned part = crew; part < pieces.parts; part += kPartsEach * crews) {
        Sum values[kPartsEach][kElementsEach];
#pragma unroll
        for (int p = 0; p < kPartsEach; ++p) {
            if (part + p * crews >= pieces.parts) break;
            const unsigned from = (part + p * crews) * part_pitch + tile * area + first;
#pragma unroll
            for (int i = 0; i < kElementsEach; ++i)
                values[p][i] = load_if(exists[i], &partials[from + i * crew_size]);
        }
#pragma unroll
        for (int p = 0; p < kPartsEach; ++p) {
            if (part + p * crews >= pieces.parts) break;
#pragma unroll
            for (int i = 0; i < kElementsEach; ++i) total[i].add(values[p][i]);
        }
    }

    // The upper half of the crews hands its totals to the lower half, again and again.
    for (unsigned half = kThreads / 2; half >= crew_size; half /= 2) {
#pragma unroll
        for (int i = 0; i < kElementsEach; ++i)
            if (threadIdx.x >= half && threadIdx.x < 2 * half) totals[i][threadIdx.x] = total[i];
        __syncthreads();
#pragma unroll
        for (int i = 0; i < kElementsEach; ++i)
            if (threadIdx.x < half) total[i].add(totals[i][threadIdx.x + half]);
    }
    if (crew > 0) return;

    with_target(gemm, piece, [&](const auto &target) {
        const auto place = [&](int i) { return target.place(row[i], col[i]); };
        const auto sum = [&](int i) { return total[i].rounded(); };
        if constexpr (HasTriangle)
            target.template write_triangle<kElementsEach>(triangle, first_row, first_col, place,
                                                          sum);
        else
            target.template write<kElementsEach>(place, sum);
    });
}

} // namespace

void launch_sum_parts(const KernelCall &call) {
    const Division &division = call.choice.division;
    const Triangle &triangle = call.choice.triangle;
    unsigned crews = 1;
    while (crews < kMostCrews && crews * kPartsEach < division.parts) crews *= 2;
    const unsigned tile_blocks = ceil_div(call.choice.kernel->rows * call.choice.kernel->cols,
                                          kThreads / crews * kElementsEach);
    with_compute_type(call.choice.type, [&](auto value) {
        using T = decltype(value);
        Launch::following(call, division.cut_tiles * tile_blocks, kThreads)(
            triangle ? kPortable<sum_parts<T, true>> : kPortable<sum_parts<T, false>>,
            DeviceGemm<T>(call), triangle, crews, Divisor(tile_blocks));
    });
}

} // namespace blasgpu::cuda
