// How one step of A or B lies in shared memory, on its way to the FP64 tensor cores.
//
// It keeps its operand's runs. To spread a warp's reads over all the banks, each run is swizzled
// within 128 bytes. Padding would do that too, but makes the copies much slower.
#pragma once

#include <algorithm>
#include <cstdint>

namespace blasgpu::cuda::fp64 {

// A warp reads 8 lines x 4 values of k at once, one element in each lane.
constexpr int kAtomLines = 8, kAtomDepth = 4;

template <class I, int Lines, bool KMajor>
class SlabLayout {
    static constexpr uint32_t kElement = sizeof(typename I::Element), kBankBytes = 128;

public:
    static constexpr int kRuns = KMajor ? Lines : I::kStep, kRunLength = KMajor ? I::kStep : Lines;
    // TMA cuts runs to this length, and puts each piece in a box of its own.
    static constexpr int kBoxLength = kBankBytes / kElement;

    // In bytes.
    __device__ static constexpr uint32_t offset_in_runs(int run, int in_run) {
        if (I::kSuitsTma)
            return (in_run / kBoxLength * kRuns + run) * kBankBytes +
                   ((in_run % kBoxLength * kElement) ^ (run % 8 * 16));
        constexpr uint32_t span = std::min(kRunLength * kElement, kBankBytes);
        constexpr uint32_t unit = KMajor ? kAtomDepth * kElement : 32;
        return ((run * kRunLength + in_run) * kElement) ^ (run / (kBankBytes / span) * unit % span);
    }

    // Of element `k` of a line, counted in the order in which the atoms take them. Any order serves
    // that A and B share, and with TMA's swizzle these keep an atom off equal banks.
    __device__ static constexpr uint32_t offset(int line, int k) {
        const int lane = k % kAtomDepth, atom = k % kBoxLength / kAtomDepth;
        const int in_box =
            kElement == 8 ? (lane % 2 * 3 + lane / 2 * 12) ^ (2 * atom) : 2 * lane + atom;
        if (I::kSuitsTma) k = k / kBoxLength * kBoxLength + in_box;
        return KMajor ? offset_in_runs(line, k) : offset_in_runs(k, line);
    }

    // The offset for a sum of arguments that have no bits in common, from theirs. Most of a
    // constant `by` becomes a free addition.
    __device__ static constexpr uint32_t moved(uint32_t offset, uint32_t by) {
        constexpr uint32_t mixed = I::kSuitsTma ? 8 * kBankBytes : kBankBytes;
        return (offset ^ by % mixed) + by / mixed * mixed;
    }
};

} // namespace blasgpu::cuda::fp64
