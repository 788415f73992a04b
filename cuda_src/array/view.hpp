// An array of any rank, with checked arguments.
#pragma once

#include "base/matrix.hpp"

namespace blasgpu {

constexpr int kMostAxes = BLASGPU_MAX_RANK;

// It borrows its shape and strides. One with no data stands for an operand that is absent.
struct View {
    void *data = nullptr;
    blasgpu_type type = BLASGPU_TYPE_F32;
    bool conjugated = false;
    int rank = 0;
    const int64_t *shape = nullptr, *strides = nullptr;
    int device = kHost;

    // These two count axes from the last, as broadcasting pairs them, and go on beyond the rank.
    int64_t length(int back) const { return back < rank ? shape[rank - 1 - back] : 1; }
    int64_t stride(int back) const { return length(back) > 1 ? strides[rank - 1 - back] : 0; }

    bool on_host() const { return device == kHost; }
    bool empty() const {
        for (int i = 0; i < rank; ++i)
            if (shape[i] == 0) return true;
        return false;
    }
    int64_t elements() const;
    AddressRange span() const;
    char *at(int64_t offset) const { return static_cast<char *>(data) + offset * size_of(type); }
    // Whether its elements can be counted, and their offsets in bytes be told apart.
    bool is_addressable() const;
    // Whether each stride steps over all that the smaller ones reach, so that no two elements meet.
    // An element counts as `width` elements wide.
    bool is_nested(uint64_t width = 1) const;
    // Whether it lies in C order, with no gaps.
    bool is_packed() const;
};

// A view with room for its own shape and strides.
struct OwnedView : View {
    OwnedView(const View &elements, int new_rank) : View(elements) {
        rank = new_rank, shape = lengths, strides = steps;
    }
    OwnedView(const OwnedView &) = delete;

    void set_axis(int back, int64_t length, int64_t stride) {
        lengths[rank - 1 - back] = length, steps[rank - 1 - back] = stride;
    }

    int64_t lengths[kMostAxes], steps[kMostAxes];
};

// The arrays of a verb, of which the inputs may be absent.
struct Operands {
    View out, x{}, y{};
};

constexpr uint64_t pace_of(int64_t stride) { return stride < 0 ? -uint64_t(stride) : stride; }

// Never misses shared bytes.
bool may_overlap(const View &x, const View &y);
// Whether each element of the output is the input's at the same indices.
bool same_elements(const View &output, const View &input);

} // namespace blasgpu
