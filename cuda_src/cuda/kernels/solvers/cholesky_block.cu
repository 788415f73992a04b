// Cholesky of a block on the diagonal. Each thread keeps a tile of 4 x 4 in registers, so that one
// barrier of the block serves four columns.
#include "cuda/kernels/solvers/root.cuh"
#include "cuda/kernels/solvers/slab.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kSide = 4;

constexpr int threads_for(int order) {
    const int tiles = ceil_div(order, kSide);
    return round_up(tiles * (tiles + 1) / 2, 32);
}

template <class T>
struct Tile {
    Four<T> columns[kSide];

    __device__ T &operator()(int row, int col) { return columns[col].at[row]; }

    // Subtracts l m^H, from this column on.
    __device__ void subtract(const Four<T> &l, const Four<T> &m, int first_col) {
#pragma unroll
        for (int col = first_col; col < kSide; ++col) {
#pragma unroll
            for (int row = 0; row < kSide; ++row)
                (*this)(row, col) =
                    multiply_add(l.at[row], negate(conjugate(m.at[col])), (*this)(row, col));
        }
    }
};

// A finished column, in pieces of 16 bytes that neighbouring threads find side by side.
template <class T>
class Column {
public:
    __device__ void put(int tile, const Four<T> &values) {
#pragma unroll
        for (int i = 0; i < kSide; ++i)
            pieces_[i / Pack<T>::kLength][tile].at[i % Pack<T>::kLength] = values.at[i];
    }
    __device__ Four<T> get(int tile) const {
        Four<T> values;
#pragma unroll
        for (int i = 0; i < kSide; ++i)
            values.at[i] = pieces_[i / Pack<T>::kLength][tile].at[i % Pack<T>::kLength];
        return values;
    }

private:
    static constexpr int kPieces = kSide / Pack<T>::kLength;
    Pack<T> pieces_[kPieces][most_block_order(sizeof(T)) / kSide];
};

// Each thread factors the diagonal's tile for itself, which saves a barrier. Returns the first
// column that failed, counting from 1, or 0.
template <class T>
__device__ int finish(Tile<T> &own, Tile<T> diagonal, bool is_diagonal) {
    int failed = 0;
#pragma unroll
    for (int j = 0; j < kSide; ++j) {
        const Root<PartOf<T>> root(real_part(diagonal(j, j)));
        if (root.has_failed && !failed) failed = j + 1;
#pragma unroll
        for (int row = 0; row < kSide; ++row) {
            diagonal(row, j) = times_real(root.reciprocal, diagonal(row, j));
            own(row, j) = times_real(root.reciprocal, own(row, j));
        }
        diagonal.subtract(diagonal.columns[j], diagonal.columns[j], j + 1);
        own.subtract(own.columns[j], diagonal.columns[j], j + 1);
        if (is_diagonal) own(j, j) = number<T>(root.value);
    }
    return failed;
}

template <class T>
__global__ void __launch_bounds__(threads_for(most_block_order(sizeof(T))), 1)
    cholesky_block(const BLASGPU_GRID_CONSTANT Items<T> batch, Items<int64_t> info, int64_t first) {
    __shared__ Tile<T> diagonals[2];
    __shared__ Column<T> finished[2][kSide];
    __shared__ int failed;
    const Items<T> a = batch.item(blockIdx.x);
    // Tiles are dealt out by columns, so that whole warps come to rest.
    const int tiles = ceil_div(a.rows, kSide);
    int tile_col = 0, tile_row = threadIdx.x;
    while (tile_row >= tiles && tile_col < tiles) tile_row -= tiles - ++tile_col;
    const bool has_tile = tile_col < tiles, is_diagonal = tile_row == tile_col;
    const auto for_each_element = [&](auto body) {
#pragma unroll
        for (int e = 0; e < kSide * kSide; ++e) {
            const int row = kSide * tile_row + e % kSide, col = kSide * tile_col + e / kSide;
            body(e % kSide, e / kSide, row < a.rows && col <= row, a.at(row, col));
        }
    };

    Tile<T> own;
    if (threadIdx.x == 0) failed = 0;
    follow_previous_kernel();
    for_each_element([&](int row, int col, bool exists, const T *place) {
        own(row, col) = load_if(exists, place);
    });
    if (threadIdx.x == 0) diagonals[0] = own;
    __syncthreads();
    // A column is finished while the later ones still subtract the one before. So its threads get
    // the diagonal's tile a step early, and two buffers of each kind take turns.
#pragma unroll 1
    for (int step = 0; step < tiles; ++step) {
        const int turn = step % 2;
        const auto subtract_last = [&](Tile<T> &tile, int row) {
#pragma unroll
            for (const Column<T> &column : finished[1 - turn])
                tile.subtract(column.get(row), column.get(tile_col), 0);
        };
        if (step > 0 && tile_col >= step && has_tile) subtract_last(own, tile_row);
        if (tile_col == step + 1 && is_diagonal) diagonals[1 - turn] = own;
        if (tile_col == step) {
            Tile<T> diagonal = diagonals[turn];
            if (step > 0) subtract_last(diagonal, tile_col);
            const int column = finish(own, diagonal, is_diagonal);
#pragma unroll
            for (int j = 0; j < kSide; ++j) finished[turn][j].put(tile_row, own.columns[j]);
            if (is_diagonal && column && !failed) failed = kSide * step + column;
        }
        __syncthreads();
    }
    for_each_element(
        [&](int row, int col, bool exists, T *place) { store_if(exists, place, own(row, col)); });
    // The zeros that fill the last tile fail too.
    if (threadIdx.x == 0) report(info.item(blockIdx.x).data, first, failed <= a.rows ? failed : 0);
}

} // namespace

void queue_cholesky_block(Pass &pass, const Matrix &block, const Matrix &info, int64_t first) {
    with_blas_type(block.type, [&](auto value) {
        using T = decltype(value);
        launch<cholesky_block<T>>(pass, {block.count, threads_for(block.rows)}, Items<T>(block),
                                  Items<int64_t>(info), first);
    });
}

} // namespace blasgpu::cuda
