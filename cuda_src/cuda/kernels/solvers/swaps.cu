// Row swaps. Done in turn, each would wait for the last. So a run of them is first traced. Its own
// rows then go to slots in shared memory, each other row that takes part trades places with one
// slot, and the slots go back in order.
#include "cuda/kernels/solvers/items.cuh"

namespace blasgpu::cuda {
namespace {

constexpr int kThreads = 512, kInFlight = 8, kMostSlotBytes = 128 << 10;
constexpr int kTraceThreads = 128, kChunk = 2048, kStretch = 16;

struct alignas(8) Trade {
    int row, slot; // the latter is negative if there is no trade
};

struct Run {
    Items<int64_t> pivots;
    int first, length;
    int least_row, rows; // that a pivot may name
    bool is_reversed;
    // Trades in the order of rows make memory be read in order, but are worth that only if many
    // rows have one. Otherwise they are in the order of slots.
    bool is_by_rows = false;
    int *slots = nullptr; // for each of its own rows. Each item has its own slots and trades
    Trade *trades = nullptr;

    __host__ __device__ int trade_count() const {
        return is_by_rows || rows == length ? rows - length : length;
    }

    __device__ bool owns(int row) const { return unsigned(row - first) < unsigned(length); }

    // For a whole block: where the swaps take the content of each thread's row.
    __device__ int trace(int64_t item, int row) const {
        __shared__ alignas(16) int partners[kChunk];
        const int step = is_reversed ? -1 : 1, start = first + (is_reversed ? length - 1 : 0);
        for (int done = 0; done < length; done += kChunk) {
            const int count = min(kChunk, int(round_up(length - done, kStretch)));
            __syncthreads();
#pragma unroll 4
            for (int i = threadIdx.x; i < count; i += kTraceThreads) {
                const int own = start + step * (done + i);
                const int64_t pivot = load_if(done + i < length, pivots.item(item).at(own));
                partners[i] = pivot > least_row && pivot <= least_row + rows ? pivot - 1 : own;
            }
            __syncthreads();
            // Few stretches touch a given row, and to find that out takes no chain of steps.
            for (int i = 0; i < count; i += kStretch) {
                const int own = start + step * (done + i);
                bool is_touched = unsigned(step * (row - own)) < kStretch;
#pragma unroll
                for (int e = 0; e < kStretch; ++e) is_touched |= partners[i + e] == row;
                if (!is_touched) continue;
#pragma unroll
                for (int e = 0; e < kStretch; ++e)
                    row = before_swap(row, own + step * e, partners[i + e]);
            }
        }
        return row;
    }
};

// Another row either stays or becomes one of the run's own. An own row that leaves takes the slot
// of the row that it replaces. The threads take the own rows first.
__global__ void __launch_bounds__(kTraceThreads)
    trace_swaps(const BLASGPU_GRID_CONSTANT Run run, unsigned blocks_each) {
    follow_previous_kernel();
    const int64_t item = blockIdx.x / blocks_each;
    const int index = blockIdx.x % blocks_each * kTraceThreads + threadIdx.x;
    const int other = index - run.length, before = run.first - run.least_row;
    const int row =
        other < 0 ? run.first + index : run.least_row + (other < before ? other : index);
    const int end = run.trace(item, row);
    const bool leaves = other < 0 && !run.owns(end);
    const int replaced = __syncthreads_or(leaves) ? run.trace(item, end) : 0;
    Trade *const trades = run.trades + item * run.trade_count();
    if (other < 0) {
        const int slot = run.slots[item * run.length + index] =
            (leaves ? replaced : end) - run.first;
        if (!run.is_by_rows && run.trade_count() > 0) trades[slot] = {end, leaves ? slot : -1};
    } else if (run.is_by_rows && index < run.rows) {
        trades[other] = {row, run.owns(end) ? end - run.first : -1};
    }
}

extern __shared__ uint4 slot_memory[];

// A block takes 2^bits columns, and a thread keeps to one of them.
template <class Word>
__global__ void __launch_bounds__(kThreads, sizeof(Word) > 8 ? 1 : 2)
    swap_rows(const BLASGPU_GRID_CONSTANT Run run, const BLASGPU_GRID_CONSTANT Items<Word> batch,
              int bits, unsigned blocks_each) {
    follow_previous_kernel();
    const int64_t item = blockIdx.x / blocks_each;
    const int width = 1 << bits, height = kThreads >> bits;
    // Neighbouring threads take what lies side by side in memory.
    const int lane = batch.row_major ? threadIdx.x >> bits : threadIdx.x & (height - 1);
    const int own = batch.row_major ? threadIdx.x & (width - 1) : threadIdx.x / height;
    const int64_t col = int64_t(blockIdx.x % blocks_each) * width + own;
    Word *const column = batch.item(item).at(0, col);
    const auto in_row = [&](int row) { return column + row * batch.row_step; };
    const auto in_slot = [&](int slot) -> Word & {
        return reinterpret_cast<Word *>(
            slot_memory)[batch.row_major ? slot * width + own : own * run.length + slot];
    };
    // Loads some rows, and then hands each to `body`.
    const auto for_each = [&](int count, auto trade_at, auto body) {
#pragma unroll 1
        for (int first = lane; first < count && col < batch.cols; first += kInFlight * height) {
            Trade trades[kInFlight];
            Word values[kInFlight];
#pragma unroll
            for (int e = 0; e < kInFlight; ++e)
                trades[e] =
                    first + e * height < count ? trade_at(first + e * height) : Trade{0, -1};
#pragma unroll
            for (int e = 0; e < kInFlight; ++e)
                values[e] = load_if(trades[e].slot >= 0, in_row(trades[e].row));
#pragma unroll
            for (int e = 0; e < kInFlight; ++e)
                if (trades[e].slot >= 0) body(trades[e], values[e]);
        }
        __syncthreads();
    };

    const int *slots = run.slots + item * run.length;
    const Trade *trades = run.trades + item * run.trade_count();
    for_each(
        run.length, [&](int index) { return Trade{run.first + index, slots[index]}; },
        [&](Trade trade, Word value) { in_slot(trade.slot) = value; });
    for_each(
        run.trade_count(), [&](int index) { return trades[index]; },
        [&](Trade trade, Word value) {
            store_if(true, in_row(trade.row), in_slot(trade.slot));
            in_slot(trade.slot) = value;
        });
#pragma unroll 4
    for (int slot = lane; slot < run.length; slot += height)
        store_if(col < batch.cols, in_row(run.first + slot), in_slot(slot));
}

void queue_run(Pass &pass, Run run, const Matrix &b, int least_bits, int64_t room) {
    const int64_t element = size_of(b.type);
    run.is_by_rows = !b.row_major && run.rows <= 16 * int64_t(run.length);
    run.slots = static_cast<int *>(pass.take(b.count * run.length * sizeof(int)));
    run.trades = static_cast<Trade *>(pass.take(b.count * run.trade_count() * sizeof(Trade)));
    const int64_t tracers = ceil_div(run.is_by_rows ? run.rows : run.length, kTraceThreads);
    launch<trace_swaps>(pass, {b.count * tracers, kTraceThreads, true}, run, unsigned(tracers));

    // Short runs share a block, as long as there are blocks enough.
    const int64_t sharing = std::min({b.cols * b.count / pass.gpu.multiprocessors, b.cols,
                                      int64_t(kThreads * kInFlight / run.length),
                                      room / (run.length * element), int64_t(kThreads)});
    const int bits = std::max(least_bits, floor_log2(sharing));
    const int64_t blocks_each = ceil_div(b.cols, 1 << bits);
    const Launch launch{
        pass.queue.stream(), b.count * blocks_each, kThreads, int(run.length * element) << bits, 1,
        pass.gpu.is_hopper()};
    const auto swap = [&](auto word) {
        using Word = decltype(word);
        launch(kPortable<swap_rows<Word>, kMostSlotBytes>, run, Items<Word>(b), bits,
               unsigned(blocks_each));
    };
    if (pass.is_rehearsal) return;
    element == 4 ? swap(float{}) : element == 8 ? swap(double{}) : swap(ComplexDouble{});
}

} // namespace

void queue_swaps(Pass &pass, const Swaps &swaps, const Matrix &b) {
    // The rows of a row-major matrix are worth taking 64 bytes at a time.
    const int64_t element = size_of(b.type), room = std::min(pass.gpu.shared_bytes, kMostSlotBytes);
    const int least_bits = b.row_major ? ceil_log2(std::min(64 / element, b.cols)) : 0;
    const int64_t length = room / element >> least_bits, runs = ceil_div(swaps.count, length);
    for (int64_t turn = 0; turn < runs; ++turn) {
        const int64_t done = length * (swaps.is_reversed ? runs - 1 - turn : turn);
        const int first = int(swaps.first + done);
        const Run run{Items<int64_t>(swaps.pivots),
                      first,
                      int(std::min(length, swaps.count - done)),
                      int(swaps.first),
                      int(b.rows - swaps.first),
                      swaps.is_reversed};
        pass.in_scope([&] { queue_run(pass, run, b, least_bits, room); });
    }
}

} // namespace blasgpu::cuda
