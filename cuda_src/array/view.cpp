#include "array/view.hpp"

#include <algorithm>

namespace blasgpu {

int64_t View::elements() const {
    uint64_t count = 1; // which may wrap before a length of 0
    for (int i = 0; i < rank; ++i) count *= shape[i];
    return count;
}

AddressRange View::span() const {
    if (!data || empty()) return {};
    const auto address = reinterpret_cast<uintptr_t>(data);
    AddressRange range{address, address + size_of(type)};
    for (int i = 0; i < rank; ++i)
        (strides[i] < 0 ? range.begin : range.end) += (shape[i] - 1) * strides[i] * size_of(type);
    return range;
}

bool View::is_addressable() const {
    int64_t count = size_of(type), reach = count, each;
    for (int i = 0; i < rank; ++i)
        if (__builtin_mul_overflow(count, shape[i], &count) ||
            __builtin_mul_overflow((shape[i] - 1) * size_of(type), pace_of(strides[i]), &each) ||
            __builtin_add_overflow(reach, each, &reach))
            return false;
    return true;
}

bool View::is_nested(uint64_t width) const {
    for (int i = 0; i < rank; ++i) {
        if (shape[i] == 1) continue;
        uint64_t reach = width;
        for (int j = 0; j < rank; ++j)
            if (j != i && pace_of(strides[j]) <= pace_of(strides[i]))
                reach += (shape[j] - 1) * pace_of(strides[j]);
        if (pace_of(strides[i]) < reach) return false;
    }
    return true;
}

bool View::is_packed() const {
    int64_t next = 1;
    for (int back = 0; back < rank; next *= length(back++))
        if (length(back) > 1 && stride(back) != next) return false;
    return true;
}

bool may_overlap(const View &x, const View &y) {
    const AddressRange first = x.span(), second = y.span();
    return first.begin < second.end && second.begin < first.end;
}

bool same_elements(const View &output, const View &input) {
    if (output.data != input.data || output.type != input.type) return false;
    if (output.rank == input.rank && output.shape == input.shape && output.strides == input.strides)
        return true;
    for (int back = 0; back < std::max(output.rank, input.rank); ++back)
        if (output.stride(back) != input.stride(back)) return false;
    return true;
}

} // namespace blasgpu
