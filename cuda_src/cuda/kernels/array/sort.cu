// A merge sort of keys with their indices. A block first sorts a tile in shared memory: many short
// lines, or one piece of a long one. Each further launch merges pairs of sorted runs.
#include "cuda/kernels/array/each_element.cuh"
#include "cuda/kernels/array/launches.hpp"

namespace blasgpu::cuda {
namespace {

constexpr int kTileBits = 11, kTile = 1 << kTileBits;

// Where a launch leaves its items: in `items`, or if that is NULL, their indices in the output.
struct Target {
    SortItem *items;
    int64_t *out;
    Axis along;

    __device__ void put(int64_t line, int64_t line_start, int64_t place, SortItem item) const {
        if (items)
            items[line * along.length + place] = item;
        else
            out[line_start + place * along.strides[0]] = item.index;
    }
};

// Each line has `pieces` of 2^piece_bits places, and those beyond its end hold items that sort
// last.
__global__ void __launch_bounds__(kBlockThreads)
    sort_tiles(Keys keys, Target target, int piece_bits, int64_t pieces, int64_t line_count,
               const BLASGPU_GRID_CONSTANT Axes lines) {
    __shared__ SortItem tile[kTile];
    const int piece_length = 1 << piece_bits;
    const auto for_each_place = [&](auto visit) {
#pragma unroll 1
        for (int slot = threadIdx.x; slot < kTile; slot += kBlockThreads) {
            const int64_t piece = (int64_t(blockIdx.x) * kTile + slot) >> piece_bits;
            const int64_t line = piece / pieces;
            const int64_t place = (piece % pieces << piece_bits) + (slot & (piece_length - 1));
            visit(tile[slot], line < line_count && place < target.along.length, line, place);
        }
    };
    follow_previous_kernel();
    for_each_place([&](SortItem &item, bool exists, int64_t line, int64_t place) {
        const int64_t offset = lines.offsets(line)[1] + place * target.along.strides[1];
        item = {exists ? keys.at(offset) : UINT64_MAX, place};
    });
    // A bitonic network, in the form whose every exchange puts the smaller item first.
    for (int run = 2; run <= piece_length; run *= 2)
        for (int gap = run / 2; gap > 0; gap /= 2) {
            __syncthreads();
            for (int pair = threadIdx.x; pair < kTile / 2; pair += kBlockThreads) {
                const int low = 2 * pair - (pair & (gap - 1));
                const int high = low ^ (gap == run / 2 ? run - 1 : gap);
                const SortItem first = tile[low], second = tile[high];
                if (second < first) tile[low] = second, tile[high] = first;
            }
        }
    __syncthreads();
    for_each_place([&](SortItem &item, bool exists, int64_t line, int64_t place) {
        if (exists) target.put(line, lines.offsets(line)[0], place, item);
    });
}

// The first index from `low` to `high` at which `is_before` no longer holds.
template <class Index, class IsBefore>
__device__ Index boundary(Index low, Index high, IsBefore is_before) {
    while (low < high) {
        const Index middle = low + (high - low) / 2;
        if (is_before(middle))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// A block makes one tile of the merge of two runs, a and b. It finds which of their items belong
// there, and each of those then counts the other run's that come before it.
__global__ void __launch_bounds__(kBlockThreads)
    merge_runs(const SortItem *source, Target target, int64_t run, unsigned tiles_in_line,
               const BLASGPU_GRID_CONSTANT Axes lines) {
    __shared__ SortItem tile[kTile];
    __shared__ int64_t taken_of_a[2]; // before the tile, and by its end
    const int64_t line = blockIdx.x / tiles_in_line, length = target.along.length;
    const int64_t first = int64_t(blockIdx.x % tiles_in_line) * kTile, base = first & -(2 * run);
    const int64_t a_length = min(run, length - base), b_length = min(run, length - base - a_length);
    const SortItem *a = source + line * length + base, *b = a + a_length;
    const int count = within(length - first, kTile);
    follow_previous_kernel();
    if (threadIdx.x < 2) {
        const int64_t merged = first - base + threadIdx.x * count;
        taken_of_a[threadIdx.x] =
            boundary(max(int64_t(0), merged - b_length), min(merged, a_length),
                     [&](int64_t i) { return a[i] < b[merged - 1 - i]; });
    }
    __syncthreads();
    const int of_a = taken_of_a[1] - taken_of_a[0];
    a += taken_of_a[0], b += first - base - taken_of_a[0];
    for (int slot = threadIdx.x; slot < count; slot += kBlockThreads)
        tile[slot] = slot < of_a ? a[slot] : b[slot - of_a];
    __syncthreads();
    const int64_t line_start = lines.offsets(line)[0];
    for (int slot = threadIdx.x; slot < count; slot += kBlockThreads) {
        const SortItem item = tile[slot];
        const int other = boundary(slot < of_a ? of_a : 0, slot < of_a ? count : of_a,
                                   [&](int i) { return tile[i] < item; });
        target.put(line, line_start, first + slot + other - of_a, item);
    }
}

} // namespace

void queue_verb(Pass &pass, const Sort &problem) {
    const Views views{&problem.out, &problem.x};
    const Axes lines = Axes::beside(views, problem.back);
    const Axis along = Axis::of(views, problem.back);
    const int piece_bits = std::min(ceil_log2(along.length), kTileBits);
    const int64_t pieces = ceil_div(along.length, int64_t(1) << piece_bits);
    const int64_t tiles = ceil_div(lines.elements() * pieces, kTile >> piece_bits);
    const int merges = ceil_log2(pieces);
    SortItem *buffers[2] = {};
    for (int i = 0; i < std::min(merges, 2); ++i)
        buffers[i] = static_cast<SortItem *>(pass.take(problem.x.elements() * sizeof(SortItem)));
    const auto target_after = [&](int done) {
        return Target{done < merges ? buffers[done % 2] : nullptr,
                      static_cast<int64_t *>(problem.out.data), along};
    };
    launch<sort_tiles>(pass, tiles, Keys(problem.x, problem.descending), target_after(0),
                       piece_bits, pieces, lines.elements(), lines);
    for (int done = 0; done < merges; ++done)
        launch<merge_runs>(pass, tiles, static_cast<const SortItem *>(buffers[done % 2]),
                           target_after(done + 1), int64_t(kTile) << done, unsigned(pieces), lines);
}

void queue_verb(Pass &pass, const Search &problem) {
    queue_for_each(pass, problem.axes(), SearchStep(problem));
}

} // namespace blasgpu::cuda
