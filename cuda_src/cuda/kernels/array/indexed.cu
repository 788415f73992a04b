// Take and put. Of equal indices in a put the last must win, whichever thread runs last. So each
// first claims its target in a hash table, whose size follows the indices and not the array.
#include "cuda/kernels/array/each_element.cuh"
#include "cuda/kernels/array/launches.hpp"

namespace blasgpu::cuda {
namespace {

struct Claim {
    unsigned long long target; // from 1, or 0 in a free slot
    unsigned long long ticket; // the highest so far
};

// An index's offsets are its ticket, which grows along the axis, its line, and its own place.
struct ClaimStep {
    const int64_t *indices;
    int64_t length;
    Claim *table;
    int table_bits;
    int64_t *winners; // NULL while the claims are made. Then each loser gets an index out of range

    __device__ Claim &slot_of(unsigned long long target) const {
        constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15;
        const uint64_t mask = (uint64_t(1) << table_bits) - 1;
        for (uint64_t slot = target * golden_ratio >> (64 - table_bits);;
             slot = (slot + 1) & mask) {
            unsigned long long *owner = &table[slot].target;
            const unsigned long long found = winners ? *owner : atomicCAS(owner, 0, target);
            if (found == 0 || found == target) return table[slot];
        }
    }
    __device__ void operator()(const Offsets &at) const {
        const unsigned long long ticket = at[0];
        const int64_t index = index_within(indices[at[2]], length);
        Claim *claim = index < 0 ? nullptr : &slot_of(at[1] * length + index + 1);
        if (winners)
            winners[ticket] = claim && claim->ticket == ticket ? index : length;
        else if (claim)
            atomicMax(&claim->ticket, ticket);
    }
};

// Makes `winners` a copy of the indices, in which only the last of equal ones is in range.
void find_winners(Pass &pass, const Indexed &problem, OwnedView &winners) {
    const View &indices = problem.y;
    Axes axes;
    int64_t lines = 1;
    for (int back = 0; back < indices.rank; ++back) {
        if (back == problem.back) continue;
        const int64_t length = indices.stride(back) == 0 ? 1 : indices.length(back);
        axes.add({length, {lines, lines, indices.stride(back)}});
        winners.set_axis(back, length, lines), lines *= length;
    }
    const int64_t length = indices.length(problem.back);
    axes.add({length, {lines, 0, indices.stride(problem.back)}});
    axes.simplify(2);
    winners.set_axis(problem.back, length, lines);
    winners.data = pass.take(lines * length * sizeof(int64_t));

    const int table_bits = ceil_log2(lines * length) + 1;
    const int64_t words = int64_t(2) << table_bits, adjacent = 1;
    auto *table = static_cast<Claim *>(pass.take(words * sizeof(double)));
    queue_map(pass, Map::filling({table, BLASGPU_TYPE_F64, false, 1, &words, &adjacent}, 0));
    for (void *found : {static_cast<void *>(nullptr), winners.data})
        queue_for_each(pass, axes,
                       ClaimStep{static_cast<const int64_t *>(indices.data),
                                 problem.out.length(problem.back), table, table_bits,
                                 static_cast<int64_t *>(found)});
}

} // namespace

void queue_verb(Pass &pass, const Indexed &given) {
    Indexed problem = given;
    OwnedView winners(given.y, given.y.rank);
    // Threads that would write the same value may race.
    if (given.is_put && !given.is_distinct && given.x.stride(given.back) != 0)
        find_winners(pass, given, winners), problem.y = winners;
    with_bits(problem.out.type, [&](auto bits) {
        queue_for_each(pass, problem.axes(), IndexedStep<decltype(bits)>(problem));
    });
}

} // namespace blasgpu::cuda
