// Taking, putting and finding by indices: the problems that back ends get.
#pragma once

#include "array/axes.hpp"
#include "array/raw.hpp"

namespace blasgpu {

// Elements go from x to `out`. The indices in y choose along one axis: of x for a take, and of
// `out` for a put.
struct Indexed : Operands {
    static constexpr const char *kName = "index";
    int back; // that axis, counted from the last
    bool is_put, is_distinct;

    const View &chosen() const { return is_put ? out : x; }
    Axis along() const {
        return Axis::of({is_put ? nullptr : &out, is_put ? &x : nullptr, &y}, back);
    }
    // Of the elements that move. Along the axis, the array that is chosen from stands still.
    Axes axes() const {
        Axes all = Axes::beside({&out, &x, &y}, back);
        all.add(along());
        all.simplify(is_put ? 1 : 0);
        return all;
    }
};

// From 0, or -1 if it is out of range.
constexpr int64_t index_within(int64_t index, int64_t length) {
    if (index < 0) index += length;
    return index >= 0 && index < length ? index : -1;
}

// What a take or a put does for one element, whose bits are a T.
template <class T>
class IndexedStep {
public:
    explicit IndexedStep(const Indexed &problem)
        : out_(problem.out.data), x_(problem.x.data), indices_(problem.y.data),
          length_(problem.chosen().length(problem.back)),
          stride_(problem.chosen().stride(problem.back)), is_put_(problem.is_put) {}

    constexpr void operator()(const Offsets &at) const {
        const int64_t index = index_within(element_at<int64_t>(indices_, at[2]), length_);
        if (!is_put_)
            set_element(out_, at[0], index < 0 ? T{} : element_at<T>(x_, at[1] + index * stride_));
        else if (index >= 0)
            set_element(out_, at[0] + index * stride_, element_at<T>(x_, at[1]));
    }

private:
    void *out_;
    const void *x_, *indices_;
    int64_t length_, stride_;
    bool is_put_;
};

// x is a vector of bools with no gaps. `out` gets the places of those that are set, and then -1.
struct Find : Operands {
    static constexpr const char *kName = "find";
};

} // namespace blasgpu
