// A merge sort of keys with their indices. A block first sorts a tile in shared memory: many short
// lines, or one piece of a long one. Each further launch merges pairs of sorted runs.
#include "cuda/kernels/array/each_element.cuh"
#include "cuda/kernels/array/launches.hpp"
#include "cuda/kernels/array/merging.cuh"

namespace blasgpu::cuda {
namespace {

using namespace sorting;

// Where a launch leaves its items: in `items`, or if that is NULL, their indices in the output.
template <class Item>
struct Target {
    Item *items;
    int64_t *out;
    Axis along;

    __device__ void put(int64_t line, int64_t line_start, int64_t place, Item item) const {
        if (items)
            items[line * along.length + place] = item;
        else
            out[line_start + place * along.strides[0]] = index_of(item);
    }
};

// Each line has `pieces` of 2^piece_bits places, and those beyond its end hold items that sort
// last.
template <class Item>
__global__ void __launch_bounds__(kBlockThreads)
    sort_tiles(Keys keys, Target<Item> target, int piece_bits, int64_t pieces, int64_t line_count,
               const BLASGPU_GRID_CONSTANT Axes lines) {
    __shared__ Tile<Item> tile;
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
    for_each_place([&](Item &item, bool exists, int64_t line, int64_t place) {
        const int64_t offset = lines.offsets(line)[1] + place * target.along.strides[1];
        item = item_of<Item>(exists ? keys.at(offset) : UINT64_MAX, place);
    });
    __syncthreads();
    const int first = threadIdx.x * kEach;
    Item own[kEach];
#pragma unroll
    for (int e = 0; e < kEach; ++e) {
        own[e] = tile[first + e];
#pragma unroll
        for (int i = kEach - 1; i > 0; --i)
            if (i <= e && (i & (piece_length - 1)) && own[i] < own[i - 1]) {
                const Item larger = own[i - 1];
                own[i - 1] = own[i], own[i] = larger;
            }
    }
#pragma unroll 1
    for (int run = kEach;; run *= 2) {
        tile.put_own(own);
        if (run >= piece_length) break;
        const int base = first & -(2 * run);
        tile.merge(base, base + run, base + 2 * run, first - base, own);
    }
    for_each_place([&](Item &item, bool exists, int64_t line, int64_t place) {
        if (exists) target.put(line, lines.offsets(line)[0], place, item);
    });
}

// The first index from `low` to `high` at which `is_before` no longer holds. A warp's lanes probe
// together, since each probe waits for memory.
template <class IsBefore>
__device__ int64_t boundary(int64_t low, int64_t high, IsBefore is_before) {
    while (low < high) {
        const int64_t step = (high - low + 31) / 32;
        const int64_t probe = low + (threadIdx.x % 32 + 1) * step - 1;
        low += step * __popc(__ballot_sync(~0u, probe < high && is_before(probe)));
        high = min(high, low + step - 1);
    }
    return low;
}

// A block makes one tile of the merge of two runs, a and b. It first finds which of their items
// belong there.
template <class Item>
__global__ void __launch_bounds__(kBlockThreads)
    merge_runs(const Item *source, Target<Item> target, int64_t run, unsigned tiles_in_line,
               const BLASGPU_GRID_CONSTANT Axes lines) {
    __shared__ Tile<Item> tile;
    __shared__ int64_t taken_of_a[2]; // before the tile, and by its end
    const int64_t line = blockIdx.x / tiles_in_line, length = target.along.length;
    const int64_t first = int64_t(blockIdx.x % tiles_in_line) * kTile, base = first & -(2 * run);
    const int64_t a_length = min(run, length - base), b_length = min(run, length - base - a_length);
    const Item *a = source + line * length + base, *b = a + a_length;
    const int count = within(length - first, kTile);
    follow_previous_kernel();
    if (const int warp = threadIdx.x / 32; warp < 2) {
        const int64_t merged = first - base + warp * count;
        const int64_t taken = boundary(max(int64_t(0), merged - b_length), min(merged, a_length),
                                       [&](int64_t i) { return a[i] < b[merged - 1 - i]; });
        if (threadIdx.x % 32 == 0) taken_of_a[warp] = taken;
    }
    __syncthreads();
    const int of_a = taken_of_a[1] - taken_of_a[0];
    a += taken_of_a[0], b += first - base - taken_of_a[0] - of_a;
    Item own[kEach];
#pragma unroll
    for (int e = 0; e < kEach; ++e) {
        const int slot = threadIdx.x + e * kBlockThreads;
        own[e] = load_if(slot < count, (slot < of_a ? a : b) + slot);
    }
#pragma unroll
    for (int e = 0; e < kEach; ++e) tile[threadIdx.x + e * kBlockThreads] = own[e];
    __syncthreads();
    tile.merge(0, of_a, count, min(int(threadIdx.x) * kEach, count), own);
    tile.put_own(own);
    const int64_t line_start = lines.offsets(line)[0];
    for (int slot = threadIdx.x; slot < count; slot += kBlockThreads)
        target.put(line, line_start, first + slot, tile[slot]);
}

template <class Item>
void queue_sort(Pass &pass, const Sort &problem) {
    const Views views{&problem.out, &problem.x};
    const Axes lines = Axes::beside(views, problem.back);
    const Axis along = Axis::of(views, problem.back);
    const int piece_bits = std::min(ceil_log2(along.length), kTileBits);
    const int64_t pieces = ceil_div(along.length, int64_t(1) << piece_bits);
    const int64_t tiles = ceil_div(lines.elements() * pieces, kTile >> piece_bits);
    const int merges = ceil_log2(pieces);
    Item *buffers[2] = {};
    for (int i = 0; i < std::min(merges, 2); ++i)
        buffers[i] = static_cast<Item *>(pass.take(problem.x.elements() * sizeof(Item)));
    const auto target_after = [&](int done) {
        return Target<Item>{done < merges ? buffers[done % 2] : nullptr,
                            static_cast<int64_t *>(problem.out.data), along};
    };
    launch<sort_tiles<Item>>(pass, tiles, Keys(problem.x, problem.descending), target_after(0),
                             piece_bits, pieces, lines.elements(), lines);
    for (int done = 0; done < merges; ++done)
        launch<merge_runs<Item>>(pass, tiles, static_cast<const Item *>(buffers[done % 2]),
                                 target_after(done + 1), int64_t(kTile) << done, unsigned(pieces),
                                 lines);
}

} // namespace

void queue_verb(Pass &pass, const Sort &problem) {
    if (size_of(problem.x.type) <= 4 && problem.x.length(problem.back) <= INT32_MAX)
        return queue_sort<NarrowItem>(pass, problem);
    queue_sort<SortItem>(pass, problem);
}

void queue_verb(Pass &pass, const Search &problem) {
    queue_for_each(pass, problem.axes(), SearchStep(problem));
}

} // namespace blasgpu::cuda
