// The guard's decisions: how many moduli each tile needs, how many all get, and which tiles are
// left to the FP64 kernel.
#include "cuda/kernels/gemm/int8/format.cuh"
#include "cuda/kernels/gemm/keep_tiles.cuh"
#include "cuda/kernels/launch.cuh"

namespace blasgpu::cuda::int8 {
namespace {

constexpr int kJudgeThreads = 128;
constexpr uint8_t kRefused = kLevels, kUnwanted = kLevels + 1;
// In u, of the estimated |A||B|: for an error's standard deviation, of which the worst of many
// errors is about 6 times, and for the most that values which round one way can add.
constexpr float kMostDeviation = 5, kMostLeaningError = 32;
// More than what the floats of the survey and of the samples' product can be off by.
constexpr float kMargin = 1.02f;
// As in Pieces::tile.
constexpr unsigned kBandTiles = 8;

struct Judging {
    Guard guard;
    Int8Plan plan;
    Triangle triangle;
    int k;
    float most_norm[kLevels];

    __device__ unsigned tiles() const { return plan.down * plan.across; }
    __device__ uint8_t &level(unsigned row, unsigned col) const {
        return guard.levels[col * plan.down + row];
    }

    // It leaves out the blocks in which a triangular factor has only zeros.
    __device__ ListedTile tile(int row, int col) const {
        if (!triangle.is_in_factor()) return {row, col, 0, k};
        const bool is_in_a = triangle.place == Triangle::kInA;
        const int line = (is_in_a ? row : col) * kTileLines;
        return triangle.is_lower == is_in_a ? ListedTile{row, col, 0, min(k, line + kTileLines)}
                                            : ListedTile{row, col, line, k - line};
    }
};

__device__ Traits traits_of_tile(const Survey &survey, int tile) {
    Traits worst{};
    for (int i = 0; i < kBundlesInTile; ++i)
        worst = worst | survey.traits[tile * kBundlesInTile + i];
    return worst;
}

// What the rounding of some lines adds to their products with others. Each line counts as having a
// 2-norm of 1, and a value moves by at most 1 / most_norm, which is the unit here.
struct Error {
    float bound = 0, variance = 0, leaning = 0;
    bool is_unacceptable = false;

    __device__ void add(const Traits &rounded, const Traits &other) {
        if (!rounded.is(Traits::kInexact)) return;
        bound += other.sum;
        if (other.sum > 0) variance += 1.f / 3;
        if (rounded.is(Traits::kLeaning)) leaning += other.sum;
        // Copies must be exact, and a tiny imaginary part may be all that the caller is after.
        is_unacceptable |= other.is(Traits::kOneHot) ||
                           (rounded.is(Traits::kLosesPart) && other.is(Traits::kLopsided));
    }
};

__device__ uint8_t lowest_level(const Judging &judging, int row, int col) {
    if (!judging.triangle.holds(row, col)) return kUnwanted;
    const Guard &guard = judging.guard;
    const Traits a = traits_of_tile(guard.a, row), b = traits_of_tile(guard.b, col);
    Error error;
    error.add(a, b), error.add(b, a);
    if ((a | b).is(Traits::kOutOfRange) || error.is_unacceptable) return kRefused;

    // No element of |A||B| is less than this. Over the sample's share, it is an estimate.
    float least = INFINITY;
    for (const float sum : guard.least_sums[col * judging.plan.down + row].of_warp)
        least = fminf(least, sum);
    const float samples = guard.a.sample.k_blocks * kBlockDepth / 2;
    const float share = fmaxf(fminf(samples / judging.k, 1), (a | b).sampled_share);
    const int shortest_sum = judging.triangle.is_in_factor()
                                 ? max(1, judging.tile(row, col).depth - kTileLines)
                                 : judging.k;
    const float likely = sqrtf(error.variance) / kMostDeviation + error.leaning / kMostLeaningError;
    const float needed = fmaxf(error.bound / shortest_sum, likely * share) * kMargin *
                         sqrtf(judging.plan.reals) * 0x1p53f;
    uint8_t level = judging.plan.least_level;
    while (level < kRefused &&
           !(judging.most_norm[level] > 0 && needed <= least * judging.most_norm[level]))
        ++level;
    return level;
}

__global__ void __launch_bounds__(kJudgeThreads)
    judge_tiles(const BLASGPU_GRID_CONSTANT Judging judging) {
    const unsigned index = blockIdx.x * kJudgeThreads + threadIdx.x, down = judging.plan.down;
    wait_for_previous_kernel();
    let_next_kernel_start();
    if (index < judging.tiles())
        judging.guard.levels[index] = lowest_level(judging, index % down, index / down);
}

struct Sharing {
    Judging judging;
    Int8Plan::Times times[kLevels];
    float fp64_each_block, fp64_last_wave;
    Pieces fp64; // as they would be without the guard
    ListedTile *fp64_list;
    bool continues_count;
};

struct Choice {
    int level = -1; // for none
    unsigned refused_tiles;
};

// By a whole block. More moduli slow every tile, and let more of them pass.
__device__ Choice fastest_choice(const Sharing &sharing) {
    const Judging &judging = sharing.judging;
    __shared__ unsigned tiles[kUnwanted + 1], blocks[kUnwanted + 1];
    if (threadIdx.x <= kUnwanted) tiles[threadIdx.x] = blocks[threadIdx.x] = 0;
    __syncthreads();
    const unsigned down = judging.plan.down;
    for (unsigned i = threadIdx.x; i < judging.tiles(); i += kListingThreads) {
        const uint8_t level = judging.guard.levels[i];
        atomicAdd(&tiles[level], 1);
        atomicAdd(&blocks[level], ceil_div(judging.tile(i % down, i / down).depth, kBlockDepth));
    }
    __syncthreads();

    unsigned all_tiles = 0, all_blocks = 0, served_tiles = 0, served_blocks = 0;
    for (int i = 0; i <= kRefused; ++i) all_tiles += tiles[i], all_blocks += blocks[i];
    Choice best{-1, all_tiles};
    float least_seconds = all_blocks * sharing.fp64_each_block;
    for (int level = 0; level < kLevels; ++level) {
        served_tiles += tiles[level], served_blocks += blocks[level];
        const Int8Plan::Times &times = sharing.times[level];
        const unsigned left = all_blocks - served_blocks;
        const float seconds = times.packing + served_tiles * times.each_tile +
                              served_blocks * times.each_block + left * sharing.fp64_each_block +
                              (left ? sharing.fp64_last_wave : 0);
        // The planner has found that this pays.
        const bool is_as_planned = level == judging.plan.least_level && left == 0;
        if (tiles[level] > 0 && (seconds < least_seconds || is_as_planned))
            best = {level, all_tiles - served_tiles}, least_seconds = seconds;
    }
    return best;
}

__device__ void list_panel(const Judging &judging, int level, int panel) {
    const Int8Plan &plan = judging.plan;
    const unsigned first = panel * plan.panel_tiles, length = plan.short_tiles();
    const unsigned width = min(plan.panel_tiles, plan.long_tiles() - first);
    const unsigned listed =
        keep_tiles(width * length, judging.guard.lists + first * length, [&](unsigned index) {
            const unsigned band = index / (kBandTiles * width) * kBandTiles;
            const unsigned in_band = index - band * width, height = min(kBandTiles, length - band);
            const unsigned along = band + in_band % height, across = first + in_band / height;
            const unsigned row = plan.has_panels_of_a() ? across : along,
                           col = plan.has_panels_of_a() ? along : across;
            return judging.level(row, col) <= level ? judging.tile(row, col) : ListedTile{};
        });
    if (threadIdx.x == 0) judging.guard.verdict->listed[panel] = listed;
}

// Its whole tiles move up, so that they spread over the GPU. Cut ones keep their places.
__device__ void list_for_fp64(const Sharing &sharing, int level) {
    const Pieces &pieces = sharing.fp64;
    const auto unless_served = [&](unsigned index) {
        const Piece tile = pieces.tile(index);
        const bool is_served =
            sharing.judging.level(tile.row * pieces.tile_rows / kTileLines,
                                  tile.col * pieces.tile_cols / kTileLines) <= level;
        return ListedTile{tile.row, tile.col, int(tile.first_k), is_served ? 0 : int(tile.depth)};
    };
    const unsigned kept = keep_tiles(pieces.whole_tiles, sharing.fp64_list, unless_served);
    for (unsigned i = kept + threadIdx.x; i < pieces.whole_tiles + pieces.cut_tiles.value();
         i += kListingThreads)
        sharing.fp64_list[i] = i < pieces.whole_tiles ? ListedTile{} : unless_served(i);
}

// A block for each list. They all come to the same choice.
__global__ void __launch_bounds__(kListingThreads)
    share_tiles(const BLASGPU_GRID_CONSTANT Sharing sharing) {
    wait_for_previous_kernel();
    let_next_kernel_start();
    const Choice choice = fastest_choice(sharing);
    if (blockIdx.x > 0) return list_panel(sharing.judging, choice.level, blockIdx.x - 1);
    list_for_fp64(sharing, choice.level);
    if (threadIdx.x > 0) return;
    Verdict &verdict = *sharing.judging.guard.verdict;
    verdict.level = choice.level;
    verdict.moduli = choice.level < 0 ? 0 : sharing.judging.plan.moduli(choice.level);
    verdict.refused_tiles =
        choice.refused_tiles + (sharing.continues_count ? verdict.refused_tiles : 0);
}

} // namespace

void launch_judge(const KernelCall &call, const Int8Plan &plan, const Guard &guard) {
    const Triangle &triangle = call.choice.triangle;
    const float *most_norm = tables_for(plan).most_norm;
    const Judging judging{
        guard, plan, triangle, int(call.gemm.k()), {most_norm[0], most_norm[1], most_norm[2]}};
    Launch::following(call, ceil_div(plan.down * plan.across, kJudgeThreads),
                      kJudgeThreads)(kPortable<judge_tiles>, judging);

    const Kernel &fp64 = *call.choice.kernel;
    const DeviceProperties &gpu = *call.choice.gpu;
    const double block_seconds = 1e-9 * fp64.family->slowdown(fp64, gpu, call.choice.type) *
                                 fp64.shared.each_step * kBlockDepth / fp64.step;
    const int tiles_in_tile = kTileLines * kTileLines / (fp64.rows * fp64.cols);
    KernelCall unguarded = call;
    if (!triangle) unguarded.tile_list = nullptr;
    const Sharing sharing{
        judging,
        {plan.times(0, triangle, gpu), plan.times(1, triangle, gpu), plan.times(2, triangle, gpu)},
        float(block_seconds * tiles_in_tile / gpu.multiprocessors),
        float(block_seconds * double(plan.k_blocks) / 2),
        Pieces(unguarded),
        static_cast<ListedTile *>(call.tile_list),
        call.reuse.fallback_count};
    Launch::following(call, 1 + plan.panels(), kListingThreads)(kPortable<share_tiles>, sharing);
}

} // namespace blasgpu::cuda::int8
