// Sorting and searching: the problems that back ends get, and the order that they share.
#pragma once

#include "array/axes.hpp"
#include "array/raw.hpp"

namespace blasgpu {

// Gives each real element an integer, so that one comparison serves every type. Both zeros have
// one key, and every NaN has the largest.
class Keys {
public:
    explicit Keys(const View &x, bool descending = false)
        : data_(x.data), size_(size_of(x.type)), flip_(-uint64_t(descending)) {
        const int fraction_bits = x.type == BLASGPU_TYPE_F64   ? 52
                                  : x.type == BLASGPU_TYPE_F32 ? 23
                                  : x.type == BLASGPU_TYPE_F16 ? 10
                                                               : 7;
        if (!is_integer(x.type) || is_signed_integer(x.type))
            sign_ = uint64_t(1) << (8 * size_ - 1);
        if (!is_integer(x.type)) infinity_ = sign_ - (uint64_t(1) << fraction_bits);
    }

    constexpr uint64_t at(int64_t offset) const {
        const uint64_t bits = size_ == 8   ? element_at<uint64_t>(data_, offset)
                              : size_ == 4 ? element_at<uint32_t>(data_, offset)
                              : size_ == 2 ? element_at<uint16_t>(data_, offset)
                                           : element_at<uint8_t>(data_, offset);
        if (!infinity_) return bits ^ sign_ ^ flip_;
        const uint64_t magnitude = bits & ~sign_;
        if (magnitude > infinity_) return ~flip_;
        return (bits & sign_ ? sign_ - magnitude : sign_ + magnitude) ^ flip_;
    }

private:
    const void *data_;
    int size_;
    uint64_t flip_, sign_ = 0, infinity_ = 0;
};

// No two of a line are equal, so any method of sorting them is stable.
struct alignas(16) SortItem {
    uint64_t key;
    int64_t index;

    constexpr bool operator<(const SortItem &other) const {
        return key != other.key ? key < other.key : index < other.index;
    }
};

// `out` gets the indices that sort x.
struct Sort : Operands {
    static constexpr const char *kName = "sort";
    int back; // its axis, counted from the last
    bool descending;
};

// `out` gets the place of each element of x in the sorted y.
struct Search : Operands {
    static constexpr const char *kName = "search";
    bool after;

    Axes axes() const { return Axes({&out, &x}); }
};

// What a search does for one element.
class SearchStep {
public:
    explicit SearchStep(const Search &problem)
        : out_(problem.out.data), wanted_(problem.x), sorted_(problem.y),
          length_(problem.y.length(0)), stride_(problem.y.stride(0)), after_(problem.after) {}

    constexpr void operator()(const Offsets &at) const {
        const uint64_t key = wanted_.at(at[1]);
        int64_t low = 0, high = length_;
        while (low < high) {
            const int64_t middle = low + (high - low) / 2;
            const uint64_t found = sorted_.at(middle * stride_);
            if (found < key || (after_ && found == key))
                low = middle + 1;
            else
                high = middle;
        }
        set_element(out_, at[0], low);
    }

private:
    void *out_;
    Keys wanted_, sorted_;
    int64_t length_, stride_;
    bool after_;
};

} // namespace blasgpu
