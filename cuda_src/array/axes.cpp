#include "array/axes.hpp"

#include <algorithm>

namespace blasgpu {
namespace {

bool continues(const Axis &outer, const Axis &inner) {
    for (int array = 0; array < kMostArrays; ++array)
        if (outer.strides[array] != __int128(inner.length) * inner.strides[array]) return false;
    return true;
}

int rank_of(const Views &views) {
    int rank = 0;
    for (const View *view : views)
        if (view) rank = std::max(rank, view->rank);
    return rank;
}

} // namespace

Axis Axis::of(const Views &views, int back) {
    Axis axis{1, {}};
    for (int array = 0; array < kMostArrays; ++array)
        if (const View *view = views[array]; view && view->length(back) != 1)
            axis.length = view->length(back), axis.strides[array] = view->stride(back);
    return axis;
}

bool Axis::absorb(const Axis &other) {
    if (length == 1 || continues(*this, other))
        strides = other.strides;
    else if (!continues(other, *this))
        return false;
    length *= other.length;
    return true;
}

Axes::Axes(const Views &views, int skipped) {
    for (int back = skipped, rank = rank_of(views); back < rank; ++back) add(Axis::of(views, back));
    if (count_ > 1) simplify();
}

Axes Axes::beside(const Views &views, int back) {
    Axes others;
    for (int other = 0, rank = rank_of(views); other < rank; ++other)
        if (other != back) others.add(Axis::of(views, other));
    others.simplify();
    return others;
}

void Axes::add(const Axis &axis) {
    if (axis.length != 1) axes_[count_++] = axis;
}

Axis Axes::remove(int index) {
    const Axis removed = (*this)[index];
    if (index >= count_) return removed;
    for (--count_; index < count_; ++index) axes_[index] = axes_[index + 1];
    return removed;
}

void Axes::simplify(int array) {
    // Axes along which it stands still come last.
    const auto pace = [&](int index) { return pace_of(axes_[index].strides[array]) - 1; };
    for (int i = 1; i < count_; ++i)
        for (int j = i; j > 0 && pace(j) < pace(j - 1); --j) std::swap(axes_[j], axes_[j - 1]);
    for (int i = count_ - 1; i > 0; --i)
        if (axes_[i - 1].absorb(axes_[i])) remove(i);
}

int Axes::longest(int first) const {
    int best = first;
    for (int i = first + 1; i < count_; ++i)
        if (axes_[i].length > axes_[best].length) best = i;
    return best;
}

int64_t Axes::elements(int first) const {
    int64_t product = 1;
    for (int i = first; i < count_; ++i) product *= axes_[i].length;
    return product;
}

Matrix matrix_of(const View &view, int array, const Axis &down, const Axis &along,
                 const Axis &items) {
    if (!view.data) return {};
    Matrix x{view.data, view.type, down.length, along.length, along.strides[array]};
    x.step = down.strides[array], x.device = view.device, x.conjugated = view.conjugated;
    if (items.strides[array] != 0) x.count = items.length, x.stride = items.strides[array];
    return x.tidied();
}

} // namespace blasgpu
