// The constants were measured on an H100.
#include "cuda/plan/line_plan.hpp"

#include "base/arithmetic.hpp"

namespace blasgpu::cuda {
namespace {

// A matrix of this size waits for latency, not for memory, and so gains from a single kernel.
constexpr double kSmallBytes = 16 << 20;
constexpr int kLeastBatchesInPart = 4;
// Blocks of unequal length need this many to even out.
constexpr int kWaves = 8;
constexpr int kSectorBytes = 32; // the least that a load takes from memory

// So many that each has `terms_each` terms, within a limit.
int slice_bits_for(int64_t terms, int terms_each, int most_bits) {
    return std::min(floor_log2(terms / terms_each), most_bits);
}

// More slices read longer stretches of memory, and fewer have less to add up at the end.
int slice_bits_across(const Runs &runs, int64_t terms, int element_bytes) {
    // Threads that each walk a run of their own would all meet in the same banks of the cache.
    const bool runs_collide = runs.width() == runs.length && runs.pitch * element_bytes % 64 == 0;
    const int batch = batch_of(false, element_bytes);
    return std::max({runs_collide ? slice_bits_for(terms, 8, 2) : 0, slice_bits_for(terms, 16, 5),
                     slice_bits_for(terms, kLeastBatchesInPart * batch, 7)});
}

// With few outputs, the rest of a block's threads form more slices.
Sharing with_slices(int bits, int64_t outputs) {
    return {std::max(bits, Sharing::kBlockBits - ceil_log2(outputs))};
}

} // namespace

Sharing share_product(const Runs &runs, Directions goes, int element_bytes, int multiprocessors) {
    const int64_t outputs = goes.down ? runs.length : runs.count;
    const int64_t others = goes.down ? runs.count : runs.length;
    const int64_t band = runs.before + runs.after + 1, terms = std::min(others, band);
    const int batch = batch_of(false, element_bytes);
    Sharing sharing = with_slices(goes.down ? slice_bits_for(terms, 32, 2)
                                            : slice_bits_across(runs, terms, element_bytes),
                                  outputs);
    if (double(terms) * double(outputs) * element_bytes <= kSmallBytes) {
        const int least_outputs = goes.down ? kSectorBytes / element_bytes : 1;
        while (sharing.outputs() > least_outputs && terms > batch * sharing.slices() &&
               outputs < 2 * multiprocessors * sharing.outputs())
            ++sharing.slice_bits;
    }
    sharing.groups = ceil_div(outputs, sharing.outputs());
    // That lengthens each walk, by at most a quarter.
    if (goes.down)
        sharing.abreast = std::min(sharing.outputs(), 1 << std::min(floor_log2(band / 4), 8));

    const int64_t turns = ceil_div(std::min(terms + sharing.abreast - 1, others), sharing.slices());
    const int64_t wanted_blocks = kWaves * multiprocessors * blocks_of(false, element_bytes);
    const int64_t wanted_parts = std::max<int64_t>(
        std::min(wanted_blocks / sharing.groups, turns / (kLeastBatchesInPart * batch)), 1);
    sharing.turns = std::clamp<int64_t>(round_up(ceil_div(turns, wanted_parts), batch), 1, 1 << 30);
    sharing.parts = std::max<int64_t>(ceil_div(turns, sharing.turns), 1);
    sharing.is_short = turns <= batch_of(true, element_bytes);
    return sharing;
}

Sharing share_parts(int64_t outputs, int64_t parts) {
    Sharing sharing = with_slices(slice_bits_for(parts, 4, 3), outputs);
    sharing.groups = ceil_div(outputs, sharing.outputs());
    sharing.parts = parts;
    return sharing;
}

} // namespace blasgpu::cuda
