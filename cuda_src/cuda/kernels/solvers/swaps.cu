// Row swaps. Done in turn, each would wait for the last. So a run of them is first turned into
// moves, which say where each row's content comes from. A block then loads all, and stores all.
#include "cuda/kernels/solvers/items.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kThreads = 512, kEach = 8, kSlots = kThreads * kEach;
// A swap makes two moves. Runs up to the first length are traced by the blocks that move them.
constexpr int kMostShortRun = 128, kMostRun = kSlots / 2;

struct alignas(8) Move {
    int to, from;
};

struct RunsOfSwaps {
    Items<int64_t> pivots;
    int first, end, length, count;
    int rows;
    bool is_reversed;

    __device__ int start(int run) const { return first + run * length; }
    __device__ int length_of(int run) const { return min(length, end - start(run)); }

    // For a whole block.
    __device__ void load(int64_t item, int run, int *partners) const {
        for (int i = threadIdx.x; i < length_of(run); i += blockDim.x) {
            const int64_t pivot = *pivots.item(item).at(start(run) + i);
            partners[i] = pivot >= 1 && pivot <= rows ? pivot - 1 : start(run) + i;
        }
        __syncthreads();
    }

    // Follows a row back through the swaps. Two moves may be the same, which does no harm.
    __device__ Move trace(int run, const int *partners, int index) const {
        const int top = start(run), swaps = length_of(run);
        if (index >= 2 * swaps) return {};
        const int to = index < swaps ? top + index : partners[index - swaps];
        const int step = is_reversed ? 1 : -1;
        int from = to;
#pragma unroll 8
        for (int left = swaps, i = is_reversed ? 0 : swaps - 1; left > 0; --left, i += step)
            from = before_swap(from, top + i, partners[i]);
        return {to, from};
    }
};

constexpr int kListThreads = 128;

__global__ void __launch_bounds__(kListThreads)
    list_moves(const BLASGPU_GRID_CONSTANT RunsOfSwaps runs, unsigned blocks_each, Move *listed) {
    __shared__ int partners[kMostRun];
    follow_previous_kernel();
    const unsigned list = blockIdx.x / blocks_each, run = list % runs.count;
    runs.load(list / runs.count, run, partners);
    const int index = blockIdx.x % blocks_each * kListThreads + threadIdx.x;
    if (index < 2 * runs.length)
        listed[int64_t(list) * 2 * runs.length + index] = runs.trace(run, partners, index);
}

struct Columns {
    int bits; // a block takes 2^bits of them
    unsigned blocks_each;
};

template <class Word>
__global__ void __launch_bounds__(kThreads, sizeof(Word) > 8 ? 1 : 2)
    move_rows(const BLASGPU_GRID_CONSTANT RunsOfSwaps runs, const Move *listed,
              const BLASGPU_GRID_CONSTANT Items<Word> batch, Columns columns) {
    __shared__ int partners[kMostShortRun];
    __shared__ Move traced[2 * kMostShortRun];
    follow_previous_kernel();
    const unsigned item = blockIdx.x / columns.blocks_each;
    const Items<Word> b = batch.item(item);
    if (!listed) {
        runs.load(item, 0, partners);
        if (threadIdx.x < 2 * runs.length)
            traced[threadIdx.x] = runs.trace(0, partners, threadIdx.x);
    }
    // A thread keeps to one column. Its neighbours take what lies beside it in memory.
    const int width = 1 << columns.bits, height = kThreads >> columns.bits;
    const int first = b.row_major ? threadIdx.x / width : threadIdx.x % height;
    const int64_t col = int64_t(blockIdx.x % columns.blocks_each) * width +
                        (b.row_major ? threadIdx.x % width : threadIdx.x / height);
    const int end = col < b.cols ? 2 * runs.length : 0;
    Word *const column = b.at(0, col);
#pragma unroll 1
    for (int turn = 0; turn < runs.count; ++turn) {
        const int run = runs.is_reversed ? runs.count - 1 - turn : turn;
        const Move *moves =
            listed ? listed + (int64_t(item) * runs.count + run) * 2 * runs.length : traced;
        __syncthreads();
        Move own[kEach];
        Word values[kEach];
#pragma unroll
        for (int e = 0; e < kEach; ++e)
            own[e] = first + e * height < end ? moves[first + e * height] : Move{};
#pragma unroll
        for (int e = 0; e < kEach; ++e)
            values[e] = load_if(own[e].from != own[e].to, column + own[e].from * b.row_step);
        __syncthreads();
#pragma unroll
        for (int e = 0; e < kEach; ++e)
            store_if(own[e].from != own[e].to, column + own[e].to * b.row_step, values[e]);
    }
}

} // namespace

void queue_swaps(Pass &pass, const Swaps &swaps, const Matrix &b) {
    // A column's moves should come close together, while its rows are in the cache. But the runs of
    // a row-major matrix are worth taking 64 bytes at a time.
    const int least_bits = b.row_major ? ceil_log2(std::min(64 / size_of(b.type), b.cols)) : 0;
    const int length = int(std::min<int64_t>(swaps.count, kMostRun >> least_bits));
    const RunsOfSwaps runs{Items<int64_t>(swaps.pivots),
                           int(swaps.first),
                           int(swaps.first + swaps.count),
                           length,
                           int(ceil_div(swaps.count, length)),
                           int(b.rows),
                           swaps.is_reversed};
    const int filling_bits = floor_log2(b.cols * b.count / pass.gpu.multiprocessors);
    const int most_bits = floor_log2(std::min(kSlots / (2 * length), kThreads));
    const int bits = std::min(std::max(least_bits, filling_bits), most_bits);
    const Columns columns{bits, unsigned(ceil_div(b.cols, 1 << bits))};

    Move *listed = nullptr;
    if (swaps.count > kMostShortRun) {
        const int64_t lists = b.count * runs.count,
                      blocks_each = ceil_div(2 * length, kListThreads);
        listed = reinterpret_cast<Move *>(pass.borrow(lists * 2 * length * sizeof(Move)));
        launch<list_moves>(pass, {lists * blocks_each, kListThreads, true}, runs,
                           unsigned(blocks_each), listed);
    }
    const auto move = [&](auto word) {
        using Word = decltype(word);
        launch<move_rows<Word>>(pass, {b.count * columns.blocks_each, kThreads}, runs,
                                static_cast<const Move *>(listed), Items<Word>(b), columns);
    };
    const int64_t element = size_of(b.type);
    element == 4 ? move(float{}) : element == 8 ? move(double{}) : move(ComplexDouble{});
}

} // namespace blasgpu::cuda
