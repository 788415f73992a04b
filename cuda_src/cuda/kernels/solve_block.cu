// The triangular solve for a small triangle and many right-hand sides.
//
// A warp keeps 8 rows in registers, with a lane for each side. Warp after warp solves for its rows
// and shows them to the later ones, which subtract their share.
#include "cuda/kernels/substitution.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kRows = 8;

template <class T>
constexpr int kWarps = most_block_order(sizeof(T)) / kRows;

// -A(i, j) is at[j][i]. A warp moves it as two elements for each lane, along the runs.
template <class T>
struct alignas(16) Tile {
    T at[kRows][kRows];
};

// Walks along a warp's rows, from tile to tile.
template <class T>
class TileReader {
public:
    __device__ TileReader(const LowerTriangle<T> &a, int first_row, int first_col) : a_(a) {
#pragma unroll
        for (int e = 0; e < 2; ++e) {
            const int own_row = first_row + row(e), own_col = first_col + col(e);
            next_[e] = a.a.at(a.index(own_row), a.index(own_col));
            left_[e] = own_row < a.order ? own_row - own_col : 0;
        }
    }

    __device__ void load_next() {
        const int64_t step =
            (a_.is_reversed ? -kRows : kRows) * (a_.a.row_major ? 1 : a_.a.runs.pitch);
#pragma unroll
        for (int e = 0; e < 2; ++e) {
            loaded_[e] = load_if(left_[e] > 0, next_[e]);
            next_[e] += step, left_[e] -= kRows;
        }
    }
    __device__ void store(Tile<T> &to) const {
#pragma unroll
        for (int e = 0; e < 2; ++e) to.at[col(e)][row(e)] = a_.negated(loaded_[e]);
    }

private:
    __device__ static int place() { return threadIdx.x % kRows; }
    __device__ static int run(int e) { return threadIdx.x % 32 / kRows + 4 * e; }
    __device__ int row(int e) const { return a_.a.row_major ? run(e) : place(); }
    __device__ int col(int e) const { return a_.a.row_major ? place() : run(e); }

    const LowerTriangle<T> &a_;
    const T *next_[2];
    int left_[2]; // elements up to the diagonal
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

template <class T, int Sides>
__global__ void __launch_bounds__(32 * kWarps<T>)
    solve_block(const __grid_constant__ LowerTriangle<T> a, const __grid_constant__ Stored<T> b,
                int64_t sides, Factor<T> given_alpha) {
    __shared__ WarpMemory<T> of_warps[kWarps<T>];
    __shared__ T solved[2][kRows][Sides][32];
    follow_previous_kernel();
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32, first_row = warp * kRows;
    WarpMemory<T> &own = of_warps[warp];

    // Memory is met along its runs, so with sides for columns the values are turned on the way.
    T values[Sides][kRows];
    const auto row_in_memory = [&](int e) { return b.row_major ? e : lane % kRows; };
    const auto side_in_memory = [&](int e) { return b.row_major ? lane : lane / kRows + 4 * e; };
    const auto for_each_in_memory = [&](auto body) {
#pragma unroll
        for (int s = 0; s < Sides; ++s) {
#pragma unroll
            for (int e = 0; e < kRows; ++e) {
                const int row = first_row + row_in_memory(e);
                const int64_t side = (int64_t(blockIdx.x) * Sides + s) * 32 + side_in_memory(e);
                const int64_t index = a.index(row);
                body(values[s][e], row < a.order && side < sides,
                     b.data +
                         (b.row_major ? index * b.runs.pitch + side : side * b.runs.pitch + index));
            }
        }
    };
    const auto turn = [&](bool inward) {
        if (b.row_major) return;
        const auto cell = [&](bool as_in_memory, int e) -> T & {
            return as_in_memory ? own.turning[row_in_memory(e)][side_in_memory(e)]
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

    TileReader<T> diagonal(a, first_row, first_row), beside(a, first_row, 0);
    for_each_in_memory([](T &value, bool exists, T *place) { value = load_if(exists, place); });
    diagonal.load_next();
    beside.load_next();
    const Pivot<T> pivot = a.pivot(first_row + lane % kRows);
    const T alpha = given_alpha.get();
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
void solve_with(Pass &pass, const Operation &operation) {
    const int64_t sides = operation.c.cols();
    launch<solve_block<T, Sides>>(pass, {ceil_div(sides, 32 * Sides), 32 * kWarps<T>, Sides == 1},
                                  LowerTriangle<T>(operation.a), Stored<T>(operation.c), sides,
                                  Factor<T>(operation.alpha));
}

} // namespace

void queue_block_solve(Pass &pass, const Operation &operation) {
    with_blas_type(operation.type, [&](auto value) {
        using T = decltype(value);
        // One side for each lane finishes sooner, and two share the reads of the triangle.
        if (operation.c.cols() <= 32 * pass.gpu.multiprocessors)
            solve_with<T, 1>(pass, operation);
        else
            solve_with<T, sizeof(T) <= 8 ? 2 : 1>(pass, operation);
    });
    pass.outcome.method = "substitution";
}

} // namespace blasgpu::cuda
