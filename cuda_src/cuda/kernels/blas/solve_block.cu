// The triangular solve for a small triangle and many right-hand sides.
//
// A warp keeps 8 rows in registers, with a lane for each side. Warp after warp solves for its rows
// and shows them to the later ones, which subtract their share.
#include "cuda/kernels/blas/substitution.cuh"
#include "cuda/kernels/divisor.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kRows = 8;

template <class T>
constexpr int kWarps = most_block_order(sizeof(T)) / kRows;

// -A(i, j) is at[j][i].
template <class T>
struct alignas(16) Tile {
    T at[kRows][kRows];
};

// Walks along a warp's rows, from tile to tile. A lane moves one place in two runs of each.
template <class T, bool RowMajor>
class TileReader {
public:
    __device__ TileReader(const LowerTriangle<T> &a, int first_row, int first_col)
        : a_(a), next_(a.a.at(a.index(first_row + row(0)), a.index(first_col + col(0)))),
          rows_left_(a.order - first_row), diagonal_(first_row - first_col) {}

    __device__ void load_next() {
        const int64_t along = a_.is_reversed ? -1 : 1, across = along * a_.a.runs.pitch;
#pragma unroll
        for (int e = 0; e < 2; ++e)
            loaded_[e] =
                load_if(row(e) < rows_left_ && col(e) - row(e) < diagonal_, next_ + 4 * e * across);
        next_ += kRows * (RowMajor ? along : across), diagonal_ -= kRows;
    }
    __device__ void store(Tile<T> &to) const {
#pragma unroll
        for (int e = 0; e < 2; ++e) to.at[col(e)][row(e)] = a_.negated(loaded_[e]);
    }

private:
    __device__ static int place() { return threadIdx.x % kRows; }
    __device__ static int run(int e) { return threadIdx.x % 32 / kRows + 4 * e; }
    __device__ static int row(int e) { return RowMajor ? run(e) : place(); }
    __device__ static int col(int e) { return RowMajor ? place() : run(e); }

    const LowerTriangle<T> &a_;
    const T *next_;
    int rows_left_, diagonal_; // the latter is the column at which it meets the first row
    T loaded_[2];
};

template <class T>
union WarpMemory {
    T turning[kRows][32 + 1]; // for sides that are columns
    struct {
        Tile<T> beside, diagonal;
        Pivot<T> pivots[kRows];
    };
};

template <class T, int Sides, bool RowMajor>
__global__ void __launch_bounds__(32 * kWarps<T>, 1)
    solve_block(const BLASGPU_GRID_CONSTANT LowerTriangle<T> triangles,
                const BLASGPU_GRID_CONSTANT Stored<T> batch, int64_t sides, Factor<T> given_alpha,
                Divisor blocks_each) {
    __shared__ WarpMemory<T> of_warps[kWarps<T>];
    __shared__ T solved[2][kRows][Sides][32];
    follow_previous_kernel();
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32, first_row = warp * kRows;
    WarpMemory<T> &own = of_warps[warp];
    const unsigned item = blocks_each.quotient(blockIdx.x),
                   block = blocks_each.remainder(blockIdx.x);
    const Stored<T> b = batch.item(item);
    LowerTriangle<T> a = triangles;
    a.a = a.a.item(item);

    // Memory is met along its runs, so with sides for columns the values are turned on the way.
    T values[Sides][kRows];
    const int row = first_row + (b.row_major ? 0 : lane % kRows);
    const int64_t side = int64_t(block) * Sides * 32 + (b.row_major ? lane : lane / kRows);
    // From one of a lane's 8 values to the next.
    const int row_gap = b.row_major ? 1 : 0, side_gap = b.row_major ? 0 : 4;
    const int64_t side_step = b.row_major ? 1 : b.runs.pitch;
    const int64_t gap = !b.row_major ? 4 * side_step : a.is_reversed ? -b.runs.pitch : b.runs.pitch;
    const int rows_left = a.order - row, sides_left = within(sides - side, 32 * Sides);
    T *const first = b.at(a.index(row), side);
    const auto for_each_in_memory = [&](auto body) {
#pragma unroll
        for (int s = 0; s < Sides; ++s) {
            T *place = first + 32 * s * side_step;
#pragma unroll
            for (int e = 0; e < kRows; ++e, place += gap)
                body(values[s][e], e * row_gap < rows_left && 32 * s + e * side_gap < sides_left,
                     place);
        }
    };
    const auto turn = [&](bool inward) {
        if (b.row_major) return;
        const auto cell = [&](bool as_in_memory, int e) -> T & {
            return as_in_memory ? own.turning[lane % kRows][lane / kRows + 4 * e]
                                : own.turning[e][lane];
        };
#pragma unroll
        for (int s = 0; s < Sides; ++s) {
            __syncwarp();
#pragma unroll
            for (int e = 0; e < kRows; ++e) cell(inward, e) = values[s][e];
            __syncwarp();
#pragma unroll
            for (int e = 0; e < kRows; ++e) values[s][e] = cell(!inward, e);
        }
        __syncwarp();
    };

    TileReader<T, RowMajor> diagonal(a, first_row, first_row), beside(a, first_row, 0);
    for_each_in_memory([](T &value, bool exists, T *place) { value = load_if(exists, place); });
    diagonal.load_next();
    beside.load_next();
    const Pivot<T> pivot = a.pivot(first_row + lane % kRows);
    const T alpha = given_alpha.get();
    if (!is_one(alpha))
        for_each_in_memory([&](T &value, bool, T *) { value = scale(alpha, value); });
    turn(true);
    diagonal.store(own.diagonal);
    if (lane < kRows) own.pivots[lane] = pivot;
    __syncwarp();

    const auto subtract = [&](const Tile<T> &tile, int j, int first, const T(&x)[Sides]) {
#pragma unroll
        for (int i = first; i < kRows; ++i) {
#pragma unroll
            for (int s = 0; s < Sides; ++s)
                values[s][i] = multiply_add(tile.at[j][i], x[s], values[s][i]);
        }
    };
#pragma unroll 1
    for (int step = 0; step * kRows < a.order; ++step) {
        if (warp == step) {
#pragma unroll
            for (int j = 0; j < kRows; ++j) {
                T x[Sides];
#pragma unroll
                for (int s = 0; s < Sides; ++s)
                    x[s] = values[s][j] = own.pivots[j].divide(values[s][j]);
                subtract(own.diagonal, j, j + 1, x);
            }
#pragma unroll
            for (int j = 0; j < kRows; ++j) {
#pragma unroll
                for (int s = 0; s < Sides; ++s) solved[step % 2][j][s][lane] = values[s][j];
            }
        } else if (warp > step) {
            __syncwarp();
            beside.store(own.beside);
            beside.load_next();
        }
        __syncthreads();
        if (warp <= step || first_row >= a.order) continue;
#pragma unroll
        for (int j = 0; j < kRows; ++j) {
            T x[Sides];
#pragma unroll
            for (int s = 0; s < Sides; ++s) x[s] = solved[step % 2][j][s][lane];
            subtract(own.beside, j, 0, x);
        }
    }
    turn(false);
    for_each_in_memory([](T value, bool exists, T *place) { store_if(exists, place, value); });
}

template <class T, int Sides>
void solve_with(Pass &pass, const Operation &operation, bool finds_gpu_empty) {
    const int64_t sides = operation.c.cols();
    const Divisor each(ceil_div(sides, 32 * Sides));
    const Grid grid{each.value() * operation.c.matrix.count,
                    32 * int(ceil_div(operation.a.rows(), kRows)), Sides == 1 && !finds_gpu_empty};
    const LowerTriangle<T> a(operation.a);
    const Stored<T> b(operation.c);
    const Factor<T> alpha(operation.alpha);
    if (a.a.row_major)
        launch<solve_block<T, Sides, true>>(pass, grid, a, b, sides, alpha, each);
    else
        launch<solve_block<T, Sides, false>>(pass, grid, a, b, sides, alpha, each);
}

} // namespace

void queue_block_solve(Pass &pass, const Operation &operation, bool finds_gpu_empty) {
    with_blas_type(operation.type, [&](auto value) {
        using T = decltype(value);
        // One side for each lane finishes sooner, and two share the reads of the triangle.
        if (operation.c.cols() <= 32 * pass.gpu.multiprocessors)
            solve_with<T, 1>(pass, operation, finds_gpu_empty);
        else
            solve_with<T, sizeof(T) <= 8 ? 2 : 1>(pass, operation, finds_gpu_empty);
    });
    pass.outcome.method = "substitution";
}

} // namespace blasgpu::cuda
