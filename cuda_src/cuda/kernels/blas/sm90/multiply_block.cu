// The product of a small real triangle and many columns, in place, on the FP64 tensor cores.
//
// A block keeps some whole columns in shared memory, so it may overwrite them. A warp takes strips
// of 16 rows, and reads their squares of the triangle straight from the cache.
#include "cuda/kernels/blas/substitution.cuh"
#include "cuda/kernels/sm80/ptx.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kSide = 16, kCols = 48, kWarps = kBlockThreads / 32;

// Of the triangle, in the order in which fp64_mma's lanes take its elements.
template <class T>
struct alignas(16) Square {
    static constexpr int kEach = kSide * kSide / 32;
    struct alignas(16) Group {
        T at[kVectorLength<T>];
    };
    Group groups[kEach / kVectorLength<T>][32];

    __device__ T &at(int lane, int e) {
        return groups[e / kVectorLength<T>][lane].at[e % kVectorLength<T>];
    }
};

constexpr int squares_before(int strip) { return strip * (strip + 1) / 2; }

template <class T>
__global__ void pack_squares(const __grid_constant__ LowerTriangle<T> a, Square<T> *squares,
                             int strips) {
    const int strip = blockIdx.x / strips, across = blockIdx.x % strips;
    const int lane = threadIdx.x % 32, e = threadIdx.x / 32;
    const int row = strip * kSide + lane / 4 + e % 2 * 8, k = across * kSide + lane % 4 + e / 2 * 4;
    follow_previous_kernel();
    if (across > strip) return;
    squares[squares_before(strip) + across].at(lane, e) =
        row == k && row < a.order ? a.a.diagonal(a.index(row)) : a.load(row, k);
}

// It keeps the runs of B, with padding that spreads a warp's reads over the banks.
template <class T, bool RowMajor>
struct Columns {
    static constexpr int kRowPitch = RowMajor ? kCols + 32 / sizeof(T) : 1;
    static constexpr int kColPitch = RowMajor ? 1 : kMostMultipliedOrder + 4;
    T values[RowMajor ? kMostMultipliedOrder * kRowPitch : kCols * kColPitch];

    __device__ const T &at(int row, int col) const {
        return values[row * kRowPitch + col * kColPitch];
    }
};

// The same columns in the caller's memory, with their rows in the order of the LowerTriangle.
template <class T, bool RowMajor>
struct Place {
    T *first;
    int64_t down, across;
    int rows, cols;

    __device__ Place(const LowerTriangle<T> &a, const Stored<T> &c, int64_t all_cols)
        : down((a.is_reversed ? -1 : 1) * (RowMajor ? c.runs.pitch : 1)),
          across(RowMajor ? 1 : c.runs.pitch), rows(a.order) {
        const int64_t first_col = int64_t(blockIdx.x) * kCols;
        first = c.at(a.index(0), first_col), cols = within(all_cols - first_col, kCols);
    }
    __device__ bool holds(int row, int col) const { return row < rows && col < cols; }
    __device__ T *at(int row, int col) const { return first + row * down + col * across; }
};

// Squares of threads, each of whose rows goes along a run. The last strip is filled up with zeros.
template <class T, bool RowMajor>
__device__ void load(const Columns<T, RowMajor> &to, const Place<T, RowMajor> &from) {
    const int row = RowMajor ? threadIdx.x / kSide : threadIdx.x % kSide;
    const int col = RowMajor ? threadIdx.x % kSide : threadIdx.x / kSide;
#pragma unroll 4
    for (int i = 0; i < from.rows; i += kSide)
#pragma unroll
        for (int j = 0; j < kCols; j += kSide)
            async_copy<sizeof(T)>(shared_address(&to.at(row + i, col + j)),
                                  from.at(row + i, col + j), true, !from.holds(row + i, col + j));
    async_copies_wait();
    __syncthreads();
}

// Element 2 h + i of group j is in row lane / 4 + 8 h of the strip, and in column
// 8 j + 2 (lane % 4) + i.
using Sums = double[kCols / 8][4];

template <class T, bool RowMajor>
__device__ void add_strip(Sums &sums, const Square<T> *squares, int strip,
                          const Columns<T, RowMajor> &b) {
    using Group = typename Square<T>::Group;
    constexpr int length = kVectorLength<T>, groups = Square<T>::kEach / length;
    const int lane = threadIdx.x % 32;
    Group next[groups];
    const auto fetch = [&](int across) {
#pragma unroll
        for (int g = 0; g < groups; ++g)
            next[g] = squares[squares_before(strip) + min(across, strip)].groups[g][lane];
    };
    fetch(0);
#pragma unroll 1
    for (int across = 0; across <= strip; ++across) {
        double of_a[8], of_b[4];
#pragma unroll
        for (int e = 0; e < 8; ++e) of_a[e] = next[e / length].at[e % length];
        fetch(across + 1);
#pragma unroll
        for (int j = 0; j < kCols / 8; ++j) {
#pragma unroll
            for (int e = 0; e < 4; ++e)
                of_b[e] = b.at(across * kSide + 4 * e + lane % 4, 8 * j + lane / 4);
            fp64_mma(sums[j], of_a, of_b);
        }
    }
}

// A NaN may come from a zero of the last square, so it is found again without those.
template <class T, bool RowMajor>
__device__ void write_strip(const Sums &sums, int strip, T alpha, const LowerTriangle<T> &a,
                            const Columns<T, RowMajor> &b, const Place<T, RowMajor> &c) {
    const int lane = thread_index_anew() % 32;
    const auto row_of = [&](int e) { return strip * kSide + lane / 4 + e / 2 % 2 * 8; };
    const auto col_of = [&](int e) { return e / 4 * 8 + lane % 4 * 2 + e % 2; };
    unsigned doubtful = 0;
#pragma unroll
    for (int e = 0; e < kCols / 2; ++e) {
        const T sum = is_zero(alpha) ? 0 : T(sums[e / 4][e % 4]);
        const bool exists = c.holds(row_of(e), col_of(e));
        store_if(exists, c.at(row_of(e), col_of(e)), alpha * sum);
        doubtful |= unsigned(exists && isnan(sum)) << e;
    }
    for (; doubtful; doubtful &= doubtful - 1) {
        const int row = row_of(__ffs(doubtful) - 1), col = col_of(__ffs(doubtful) - 1);
        T sum = a.a.diagonal(a.index(row)) * b.at(row, col);
#pragma unroll 1
        for (int k = 0; k < row && !isnan(sum); ++k)
            sum = multiply_add(a.load(row, k), b.at(k, col), sum);
        *c.at(row, col) = alpha * sum;
    }
}

template <class T, bool RowMajor>
__global__ void __launch_bounds__(kBlockThreads, 2)
    multiply_block(const __grid_constant__ LowerTriangle<T> a, Square<T> *squares, Stored<T> all,
                   int64_t all_cols, Factor<T> alpha) {
    extern __shared__ __align__(16) char shared[];
    const auto &b = *reinterpret_cast<Columns<T, RowMajor> *>(shared);
    const Place<T, RowMajor> c(a, all, all_cols);
    follow_previous_kernel();
    load(b, c);

    // A long strip and a short one even out the work.
    static_assert(kMostMultipliedOrder == 2 * kWarps * kSide);
    const int warp = threadIdx.x / 32, last = (c.rows - 1) / kSide;
#pragma unroll 1
    for (int turn = 0; turn < 2; ++turn) {
        const int strip = last - (turn == 0 ? warp : 2 * kWarps - 1 - warp);
        if (strip < 0) return;
        Sums sums = {};
        add_strip(sums, squares, strip, b);
        write_strip(sums, strip, alpha.get(), a, b, c);
    }
}

template <class T, bool RowMajor>
void queue_as(Pass &pass, const Operation &product) {
    constexpr int shared_bytes = sizeof(Columns<T, RowMajor>);
    const LowerTriangle<T> a(product.a);
    const int strips = ceil_div(a.order, kSide);
    auto *squares =
        reinterpret_cast<Square<T> *>(pass.borrow(squares_before(strips) * sizeof(Square<T>)));
    if (pass.is_rehearsal) return;
    launch<pack_squares<T>>(pass, strips * strips, a, squares, strips);
    const int64_t cols = product.c.cols();
    Launch{pass.queue.stream(), ceil_div(cols, kCols), kBlockThreads, shared_bytes, 1, true}(
        kOnHopper<multiply_block<T, RowMajor>, shared_bytes>, a, squares, Stored<T>(product.c),
        cols, Factor<T>(product.alpha));
}

} // namespace

void queue_block_product(Pass &pass, const Operation &product) {
    with_blas_type(product.type, [&](auto value) {
        using T = decltype(value);
        if constexpr (!kIsComplex<T>)
            product.c.matrix.row_major ? queue_as<T, true>(pass, product)
                                       : queue_as<T, false>(pass, product);
    });
    pass.outcome.method = "fp64-mma in-place sm90";
}

} // namespace blasgpu::cuda
