// Values of any type, passed between the lanes of a warp.
#pragma once

#include <cstring>

namespace blasgpu::cuda {

template <class T, class Shuffle>
__device__ T by_words(T value, Shuffle shuffle) {
    unsigned words[sizeof(T) / 4];
    memcpy(words, &value, sizeof value);
#pragma unroll
    for (unsigned &word : words) word = shuffle(word);
    memcpy(&value, words, sizeof value);
    return value;
}

template <class T>
__device__ T of_lane(int lane, T value) {
    return by_words(value, [&](unsigned word) { return __shfl_sync(~0u, word, lane); });
}

// Gives every lane the join of all their values.
template <class T, class Join>
__device__ T join_lanes(T value, Join join) {
#pragma unroll
    for (int gap = 16; gap > 0; gap /= 2)
        value = join(
            value, by_words(value, [&](unsigned word) { return __shfl_xor_sync(~0u, word, gap); }));
    return value;
}

} // namespace blasgpu::cuda
