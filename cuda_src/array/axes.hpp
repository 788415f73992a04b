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
    // Puts them in the order in which that array lies in memory, as few and as long as can be.
    void simplify(int array = 0);

    constexpr int count() const { return count_; }
    // Beyond the last, there are axes of length 1.
    constexpr Axis operator[](int index) const {
        return index < count_ ? axes_[index] : Axis{1, {}};
    }
    int longest(int first = 0) const;
    // These two are of the axes from `first` on, of which the earliest goes fastest.
    int64_t elements(int first = 0) const;
    constexpr Offsets offsets(int64_t index, int first = 0, int end = kMostAxes) const {
        Offsets offsets{};
        end = std::min(end, count_);
        for (int i = first; i < end; ++i) {
            const int64_t rest = i + 1 < end ? index / axes_[i].length : 0;
            for (int array = 0; array < kMostArrays; ++array)
                offsets[array] += (index - rest * axes_[i].length) * axes_[i].strides[array];
            index = rest;
        }
        return offsets;
    }

private:
    int count_ = 0;
    Axis axes_[kMostAxes];
};

// Some of one array's elements, as a column-major batch.
Matrix matrix_of(const View &view, int array, const Axis &down, const Axis &along,
                 const Axis &items = {1, {}});

} // namespace blasgpu
