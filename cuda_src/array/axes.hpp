// The axes along which a few arrays are walked together. Every operator, reduction and batch of
// products broadcasts and merges its axes here. What is constexpr serves kernels too.
#pragma once

#include <algorithm>
#include <array>

#include "array/view.hpp"

namespace blasgpu {

// Whatever has one entry for each array has the output's first.
constexpr int kMostArrays = 4;
using Offsets = std::array<int64_t, kMostArrays>;
using Views = std::array<const View *, kMostArrays>; // those that are not needed are NULL

constexpr Offsets moved(Offsets offsets, const Offsets &by, int64_t times = 1) {
    for (int array = 0; array < kMostArrays; ++array) offsets[array] += by[array] * times;
    return offsets;
}

struct Axis {
    int64_t length;
    Offsets strides;

    // The axis that is `back` from the last, along which the views broadcast.
    static Axis of(const Views &views, int back);
    // Becomes one axis that runs through both, if either steps exactly over the other.
    bool absorb(const Axis &other);
};

class Axes {
public:
    Axes() {} // which spares small calls the zeroing of all the room
    // All but the last `skipped` axes of the views, simplified.
    explicit Axes(const Views &views, int skipped = 0);

    // All but the one that is `back` from the last, simplified.
    static Axes beside(const Views &views, int back);

    // An axis of length 1 is dropped.
    void add(const Axis &axis);
    Axis remove(int index);
    Axis remove_slowest() { return remove(std::max(count_ - 1, 0)); }
    // Puts them in the order in which that array lies in memory, as few and as long as can be.
    void simplify(int array = 0);

    constexpr int count() const { return count_; }
    // Beyond the last, there are axes of length 1.
    constexpr Axis operator[](int index) const {
        return index < count_ ? axes_[index] : Axis{1, {}};
    }
    int longest(int first = 0) const;
    // Of the axes from `first` on.
    int64_t elements(int first = 0) const;
    // Likewise, where the earliest goes fastest.
    constexpr Offsets offsets(int64_t index, int first = 0) const {
        if (first >= count_) return {};
        return offsets(index, first, count_ - 1, axes_[count_ - 1].strides);
    }
    // The same, of those from `first` to before `end`, and then one with the `slowest` strides.
    constexpr Offsets offsets(int64_t index, int first, int end, const Offsets &slowest) const {
        Offsets offsets{};
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
        for (int i = first; i < end; ++i) {
            const int64_t rest = index / axes_[i].length;
            offsets = moved(offsets, axes_[i].strides, index - rest * axes_[i].length);
            index = rest;
        }
        return moved(offsets, slowest, index);
    }

private:
    int count_ = 0;
    Axis axes_[kMostAxes];
};

// Some of one array's elements, as a column-major batch.
Matrix matrix_of(const View &view, int array, const Axis &down, const Axis &along,
                 const Axis &items = {1, {}});

} // namespace blasgpu
