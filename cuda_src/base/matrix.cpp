#include "base/matrix.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "base/arithmetic.hpp"

namespace blasgpu {
namespace {

// One direction in which a copy goes through memory, with its stride on each side.
struct Axis {
    int64_t length, from, to;

    bool is_continued_by(const Axis &outer) const {
        return outer.from == __int128(length) * from && outer.to == __int128(length) * to;
    }
};

struct PartSides {
    PartSides(const Matrix &whole, int64_t most_elements)
        : rows(std::min(whole.rows, most_elements)),
          cols(std::min(whole.cols, most_elements / rows)), items(most_elements / (rows * cols)),
          per_run(ceil_div(whole.rows, rows)), per_item(per_run * ceil_div(whole.cols, cols)) {}

    int64_t rows, cols, items;
    int64_t per_run, per_item; // numbers of parts
};

// Evenly spaced stretches of memory.
struct Repeats {
    int64_t count, pitch;

    // The indices of those that reach into [from, to), if each has `bytes` and the first is at 0.
    std::pair<__int128, __int128> within(__int128 from, __int128 to, int64_t bytes) const {
        return {from < bytes ? 0 : (from - bytes) / pitch + 1,
                to <= 0 ? 0 : std::min<__int128>(count, (to - 1) / pitch + 1)};
    }
};

// The runs of a plain batch, in bytes, from the lowest address up.
struct RunGrid {
    explicit RunGrid(const Matrix &x)
        : begin(x.span().begin), run_bytes(x.run_length() * size_of(x.type)),
          inner{x.run_count(), x.run_count() == 1 ? 1 : x.ld * size_of(x.type)},
          outer{x.count, x.count == 1 ? 1 : std::abs(x.stride) * size_of(x.type)} {
        if (outer.pitch < inner.pitch) std::swap(inner, outer);
    }

    bool meets(__int128 from, __int128 to) const {
        from -= begin, to -= begin;
        const auto [first, end] =
            outer.within(from, to, (inner.count - 1) * inner.pitch + run_bytes);
        for (__int128 i = first; i < end; ++i) {
            const __int128 start = i * outer.pitch;
            const auto [run, last] = inner.within(from - start, to - start, run_bytes);
            if (run < last) return true;
        }
        return false;
    }

    __int128 begin;
    int64_t run_bytes;
    Repeats inner, outer;
};

} // namespace

int64_t Matrix::stretch() const {
    if (step != 1) return 1;
    if (ld != run_length() && run_count() > 1) return run_length();
    return dense() ? elements() : rows * cols;
}

AddressRange Matrix::span() const {
    if (empty()) return {};
    AddressRange range{address(), address() + size_of(type)};
    for (const int64_t reach :
         {(run_length() - 1) * step, (run_count() - 1) * ld, (count - 1) * stride})
        (reach < 0 ? range.begin : range.end) += reach * size_of(type);
    return range;
}

Matrix Matrix::with_shortest_steps() const {
    if (rows > 1 && cols > 1 && step > 1 && ld == 1) return across(); // C order, found quickly
    const auto distance = [](int64_t length, int64_t stride) {
        return length == 1 || stride == 0 ? INFINITY : std::abs(double(stride));
    };
    const Matrix best = distance(run_count(), ld) < distance(run_length(), step) ? across() : *this;
    // BLAS sees a vector with gaps as runs of one element.
    return (best.run_count() == 1 && best.step > 1 ? best.across() : best).tidied();
}

Matrix Matrix::block(int64_t row, int64_t col, int64_t max_rows, int64_t max_cols) const {
    if (empty()) return *this;
    Matrix part = *this;
    const int64_t offset = row_major ? row * ld + col * step : col * ld + row * step;
    part.data = static_cast<char *>(data) + offset * size_of(type);
    part.rows = std::min(max_rows, rows - row);
    part.cols = std::min(max_cols, cols - col);
    return part;
}

Matrix Matrix::items(int64_t first, int64_t max_count) const {
    if (empty() || count == 1) return *this;
    Matrix part = *this;
    part.data = static_cast<char *>(data) + first * stride * size_of(type);
    part.count = std::min(max_count, count - first);
    if (part.count == 1) part.stride = 0;
    return part;
}

Matrix Matrix::dense_at(void *memory, blasgpu_type new_type, int new_device) const {
    return {memory,     new_type, rows,  cols,       run_length(), row_major,
            new_device, 1,        false, conjugated, count,        count == 1 ? 0 : rows * cols};
}

bool same_elements(const Matrix &x, const Matrix &y) {
    return x.data == y.data && x.type == y.type && x.ld == y.ld && x.step == y.step &&
           x.row_major == y.row_major && x.stride == y.stride;
}

bool same_view(const Matrix &x, const Matrix &y) {
    return same_elements(x, y) && x.rows == y.rows && x.cols == y.cols && x.count == y.count;
}

bool may_overlap(const Matrix &x, const Matrix &y) {
    const AddressRange first = x.span(), second = y.span();
    if (first.end <= second.begin || second.end <= first.begin) return false;
    if (second.begin < first.begin) return may_overlap(y, x);

    const auto pitch = [](const Matrix &m) { return uint64_t(m.ld) * size_of(m.type); };
    const auto run_bytes = [](const Matrix &m) {
        return uint64_t(m.run_length()) * size_of(m.type);
    };
    if (!x.plain() || !y.plain() || pitch(x) != pitch(y)) return true;
    if (x.stride % x.ld != 0 || y.stride % y.ld != 0) return true;
    // Blocked algorithms pass blocks of one array, whose runs interleave without touching.
    const uint64_t phase = (second.begin - first.begin) % pitch(x);
    return phase < run_bytes(x) || phase + run_bytes(y) > pitch(x);
}

bool share_bytes(const Matrix &x, const Matrix &y) {
    if (!may_overlap(x, y)) return false;
    const RunGrid first(x), second(y);
    for (int64_t i = 0; i < first.outer.count; ++i)
        for (int64_t j = 0; j < first.inner.count; ++j) {
            const __int128 begin = first.begin + i * first.outer.pitch + j * first.inner.pitch;
            if (second.meets(begin, begin + first.run_bytes)) return true;
        }
    return false;
}

bool may_overlap_other_items(const Matrix &output, const Matrix &input) {
    if (output.count == 1 || !may_overlap(output, input) || same_view(output, input)) return false;
    const auto stride_bytes = [](const Matrix &x) { return x.stride * size_of(x.type); };
    const AddressRange x = output.items(0, 1).span(), y = input.items(0, 1).span();
    const AddressRange both{std::min(x.begin, y.begin), std::max(x.end, y.end)};
    return stride_bytes(output) != stride_bytes(input) ||
           both.bytes() > uintptr_t(std::abs(stride_bytes(output)));
}

Copy::Copy(const Matrix &source, const Matrix &target)
    : from(source.runs_as_columns()), to(target.runs_as_columns()) {
    if (to.empty()) return;
    Axis axes[3] = {{1, 1, 1}, {1, 0, 0}, {1, 0, 0}};
    int used = 0;
    for (const Axis &axis : {Axis{to.rows, from.step, to.step}, Axis{to.cols, from.ld, to.ld},
                             Axis{to.count, from.stride, to.stride}}) {
        if (axis.length == 1) continue;
        if (used > 0 && axes[used - 1].is_continued_by(axis))
            axes[used - 1].length *= axis.length;
        else
            axes[used++] = axis;
    }
    for (const auto &[side, stride] : {std::pair{&from, &Axis::from}, std::pair{&to, &Axis::to}}) {
        side->rows = axes[0].length, side->step = axes[0].*stride;
        side->cols = axes[1].length, side->ld = used > 1 ? axes[1].*stride : side->rows;
        side->count = axes[2].length, side->stride = axes[2].*stride;
    }
}

int64_t Copy::part_count(int64_t most_elements) const {
    if (from.empty()) return 0;
    const PartSides sides(from, most_elements);
    return sides.per_item * ceil_div(from.count, sides.items);
}

Copy Copy::part(int64_t index, int64_t most_elements) const {
    const PartSides sides(from, most_elements);
    const int64_t item = index / sides.per_item * sides.items, within = index % sides.per_item;
    const int64_t row = within % sides.per_run * sides.rows,
                  col = within / sides.per_run * sides.cols;
    const auto cut = [&](const Matrix &x) {
        return x.items(item, sides.items).block(row, col, sides.rows, sides.cols);
    };
    return {cut(from), cut(to)};
}

} // namespace blasgpu
