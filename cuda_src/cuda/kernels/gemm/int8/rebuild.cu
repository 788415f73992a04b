// Finds each sum from its residues, and writes the result.
#include "cuda/kernels/gemm/int8/format.cuh"
#include "cuda/kernels/gemm/int8/residues.cuh"
#include "cuda/kernels/gemm/target.cuh"
#include "cuda/kernels/launch.cuh"

namespace blasgpu::cuda::int8 {
namespace {

// A warp takes one square of TileResidues.
constexpr int kThreads = 256, kSquaresDown = kTileLines / 16;
constexpr int kBlocksInTile = kSquaresDown * kSquaresDown * 32 / kThreads;

template <class T>
struct Rebuilding {
    DeviceGemm<T> gemm; // as one tile
    Triangle triangle;
    Survey a, b;
    Panel panel;
    Remainders remainders[kLevels];
};

// Of a lane's sums, as TileResidues says.
constexpr int kSumsEach = 8;
__device__ int row_offset(int i) { return i / 2 % 2 * 8; }
__device__ int col_offset(int i) { return i / 4 * 8 + i % 2; }

template <int Parts>
__device__ void add_pair(Rebuilt (&rebuilt)[Parts], const Remainders::Pair &pair,
                         const uint2 (&one)[Parts], const uint2 (&other)[Parts], int i) {
#pragma unroll
    for (int part = 0; part < Parts; ++part) {
        uint32_t term = 0;
#pragma unroll
        for (int plane = 0; plane < Parts; ++plane) {
            const auto word = [&](const uint2 &words) { return i < 4 ? words.x : words.y; };
            const uint32_t bytes =
                __byte_perm(word(one[plane]), word(other[plane]), i % 4 < 2 ? 0x5140 : 0x7362);
            term = dot_halves(pair.weights[part][plane], bytes, i % 2, term);
        }
        rebuilt[part].add(term, pair.cofactor);
    }
}

// Each level has its own code, in which the table's constants take no registers.
template <int Level, class T>
__device__ void find_sums(T (&sums)[kSumsEach], const Rebuilding<T> &all, int level,
                          const uint2 *first_word, int row, int col) {
    constexpr int parts = kParts<T>, moduli = Int8Plan::fewest_moduli(parts) + Level;
    if constexpr (moduli < kMostModuli) {
        if (level > Level) return find_sums<Level + 1>(sums, all, level, first_word, row, col);
    }
    uint2 words[kMostModuli][parts] = {};
#pragma unroll
    for (int plane = 0; plane < moduli * parts; ++plane)
        words[plane / parts][plane % parts] =
            __ldcs(first_word + plane * (sizeof(TileResidues) / sizeof(uint2)));

    const Remainders &table = all.remainders[Level];
    const int *row_shifts = &all.a.shift(Level, row), *col_shifts = &all.b.shift(Level, col);
    int shifts[kSumsEach];
#pragma unroll
    for (int i = 0; i < kSumsEach; ++i)
        shifts[i] = row_shifts[row_offset(i)] + col_shifts[col_offset(i)];
    // Some sums share each use of the constants.
    constexpr int at_once = 4 / parts;
#pragma unroll
    for (int i = 0; i < kSumsEach; i += at_once) {
        Rebuilt rebuilt[at_once][parts];
#pragma unroll
        for (int first = 0; first < moduli; first += 2)
#pragma unroll
            for (int j = 0; j < at_once; ++j)
                add_pair(rebuilt[j], table.pairs[first / 2], words[first], words[first + 1], i + j);
#pragma unroll
        for (int j = 0; j < at_once * parts; ++j)
            reinterpret_cast<double *>(&sums[i])[j] =
                rebuilt[j / parts][j % parts].finish(table, shifts[i + j / parts]);
    }
}

template <class T>
__global__ void __launch_bounds__(kThreads, kIsComplex<T> ? 2 : 3)
    rebuild_sums(const BLASGPU_GRID_CONSTANT Rebuilding<T> all) {
    const Panel &panel = all.panel;
    const unsigned place = blockIdx.x / kBlocksInTile, lane = threadIdx.x % 32;
    const unsigned square = blockIdx.x % kBlocksInTile * (kThreads / 32) + threadIdx.x / 32;
    const unsigned across = square / kSquaresDown, down = square % kSquaresDown;
    wait_for_previous_kernel();
    let_next_kernel_start();
    const int level = panel.verdict->level;
    if (place >= panel.tiles()) return;

    const ListedTile tile = panel.list[place];
    const int row = tile.row * kTileLines + down * 16 + lane / 4;
    const int col = tile.col * kTileLines + across * 16 + lane % 4 * 2;
    T sums[kSumsEach];
    find_sums<0>(sums, all, level, &panel.residues_of(place, 0).squares[across][down][lane], row,
                 col);

    const Triangle &triangle = all.triangle;
    with_target(all.gemm, {0, 0, 0, 0, 0, Piece::kWhole}, [&](const Target<T> &whole) {
        const Target<T> target = whole.from(row, col);
        const auto place_of = [&](int i) { return target.place(row_offset(i), col_offset(i)); };
        const auto sum_of = [&](int i) { return sums[i]; };
        if (triangle.place != Triangle::kInResult)
            return target.template write<kSumsEach>(place_of, sum_of);
        target.template write_triangle<kSumsEach>(triangle, row, col, place_of, sum_of);
    });
}

template <class T>
void launch(const KernelCall &call, const Int8Plan &plan, const Guard &guard, const Panel &panel) {
    const Remainders *tables = tables_for(plan).remainders;
    Rebuilding<T> all{DeviceGemm<T>(call),
                      call.choice.triangle,
                      guard.a,
                      guard.b,
                      panel,
                      {tables[0], tables[1], tables[2]}};
    all.gemm.pieces.tile_rows = call.gemm.m(), all.gemm.pieces.tile_cols = call.gemm.n();
    Launch::following(call, int64_t(panel.most_tiles) * kBlocksInTile,
                      kThreads)(kPortable<rebuild_sums<T>>, all);
}

} // namespace

void launch_rebuild(const KernelCall &call, const Int8Plan &plan, const Guard &guard,
                    const Panel &panel) {
    (plan.reals == 1 ? launch<double> : launch<ComplexDouble>)(call, plan, guard, panel);
}

} // namespace blasgpu::cuda::int8
