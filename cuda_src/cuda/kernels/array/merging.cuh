// What the launches of a sort share: its items, and the merge of two runs in shared memory.
#pragma once

#include "array/order.hpp"
#include "cuda/kernels/views.cuh"

namespace blasgpu::cuda::sorting {

constexpr int kEachBits = 3, kEach = 1 << kEachBits;
constexpr int kTileBits = kBlockBits + kEachBits, kTile = 1 << kTileBits;

// A key and an index of 32 bits each, which take half the time of a SortItem.
using NarrowItem = uint64_t;

template <class Item>
__device__ Item item_of(uint64_t key, int64_t index) {
    if constexpr (std::is_same_v<Item, NarrowItem>)
        return key << 32 | index;
    else
        return {key, index};
}

__device__ inline int64_t index_of(NarrowItem item) { return uint32_t(item); }
__device__ inline int64_t index_of(SortItem item) { return item.index; }

// A block's items, of which each thread owns kEach adjacent ones.
template <class Item>
class Tile {
public:
    __device__ Item &operator[](unsigned slot) { return padded_[slot + slot / kEach]; }

    __device__ void put_own(const Item (&own)[kEach]) {
        __syncthreads();
#pragma unroll
        for (int e = 0; e < kEach; ++e) (*this)[threadIdx.x * kEach + e] = own[e];
        __syncthreads();
    }

    // Of the runs from a to b and from b to `end`, gives the items that follow the `skipped` least.
    __device__ void merge(int a, int b, int end, int skipped, Item (&merged)[kEach]) {
        Tile &tile = *this;
        int low = max(0, skipped - (end - b)), high = min(skipped, b - a);
        while (low < high) {
            const int middle = (low + high) / 2;
            if (tile[a + middle] < tile[b + skipped - 1 - middle])
                low = middle + 1;
            else
                high = middle;
        }
        const auto at = [&](int slot) { return tile[min(slot, kTile - 1)]; };
        int i = a + low, j = b + skipped - low;
        Item x = at(i), y = at(j);
#pragma unroll
        for (Item &item : merged) {
            const bool takes_x = j >= end || (i < b && x < y);
            item = takes_x ? Item(x) : Item(y);
            const Item next = at(takes_x ? ++i : ++j);
            if (takes_x) x = next;
            if (!takes_x) y = next;
        }
    }

private:
    Item padded_[kTile + kTile / kEach];
};

} // namespace blasgpu::cuda::sorting
